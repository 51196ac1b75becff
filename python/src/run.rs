//! A parallel run that heeds Ctrl-C and knows about `fork`.

use std::sync::{Mutex, PoisonError};
use std::task::Poll;
use std::time::Duration;
use std::{io, mem, process};

use pylex::batch::InOrder;
use pyo3::prelude::*;

/// The longest wait between two looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);

type Start<R> = Box<dyn FnOnce() -> io::Result<InOrder<R>> + Send>;

/// It starts when the first result is asked for, since some readers want only a schema.
pub struct Run<R>(
    /// Locked only without the GIL, so that threads which share a run cannot deadlock.
    Mutex<State<R>>,
);

struct State<R> {
    start: Option<Start<R>>,
    /// With the process that has the threads.
    results: Option<(InOrder<R>, u32)>,
}

impl<R: Send> Run<R> {
    pub fn new(start: impl FnOnce() -> io::Result<InOrder<R>> + Send + 'static) -> Self {
        Self(Mutex::new(State { start: Some(Box::new(start)), results: None }))
    }

    /// Waits without the GIL. If a signal handler raises, the run can still go on later.
    pub fn next(&self, py: Python) -> PyResult<Option<R>> {
        loop {
            py.check_signals()?;
            if let Poll::Ready(next) = py.detach(|| self.poll())? {
                return Ok(next);
            }
        }
    }

    /// Waits a short while for the next result.
    pub fn poll(&self) -> io::Result<Poll<Option<R>>> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(start) = state.start.take() {
            state.results = Some((start()?, process::id()));
        }
        match &mut state.results {
            Some((results, owner)) if *owner == process::id() => Ok(results.next_within(PATIENCE)),
            Some(_) => Err(io::Error::other("a run over files cannot go on after a fork")),
            None => Err(io::Error::other("the run could not be started")),
        }
    }
}

impl<R> Drop for State<R> {
    fn drop(&mut self) {
        // After a fork, a thread that is gone may hold the run's lock.
        mem::forget(self.results.take_if(|(_, owner)| *owner != process::id()));
    }
}
