//! The parallel run as an iterator.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::Poll;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fmt, io, mem, panic};

use super::feed::lock;
use super::ordered::{Outbox, run_weighed};

/// Results that are ready may weigh this much before the workers wait for the consumer.
const MAX_READY_BYTES: usize = 2 << 20;
/// A consumer that has caught up lets results gather this long. Waking it for each small file
/// would cost as much as lexing the file.
const GATHERING: Duration = Duration::from_millis(1);

/// The results of jobs that run on other threads, in the order of the jobs. Made by [`in_order`].
///
/// The threads stay a bounded way ahead, and begin no job once this is dropped. A panic in a job
/// goes on in the thread that iterates.
pub struct InOrder<R> {
    taken: VecDeque<R>,
    shared: Arc<Shared<R>>,
    producer: Option<JoinHandle<()>>,
}

struct Shared<R> {
    shelf: Mutex<Shelf<R>>,
    has_changed: Condvar,
}

struct Shelf<R> {
    ready: VecDeque<R>,
    weight: usize,
    wants_any: bool,
    /// Set once either side has left.
    is_closed: bool,
}

/// Calls `work` for each job on `threads` threads (by default, one for each core), and yields what
/// it sends. Each thread has one `S` to reuse.
///
/// # Errors
///
/// If the system gives no thread.
pub fn in_order<J: Send, S: Default, R: Send + 'static>(
    jobs: impl Iterator<Item = J> + Send + 'static,
    threads: Option<NonZeroUsize>,
    work: impl Fn(&mut S, J, &mut Outbox<R>) + Send + Sync + 'static,
) -> io::Result<InOrder<R>> {
    let shelf = Shelf { ready: VecDeque::new(), weight: 0, wants_any: false, is_closed: false };
    let shared = Arc::new(Shared { shelf: Mutex::new(shelf), has_changed: Condvar::new() });
    let closer = Closer(shared.clone());
    let producer = thread::Builder::new().spawn(move || {
        _ = run_weighed(jobs, threads, work, |result, weight| closer.0.put(result, weight));
        drop(closer);
    })?;
    Ok(InOrder { taken: VecDeque::new(), shared, producer: Some(producer) })
}

impl<R> InOrder<R> {
    /// As [`Iterator::next`], but it gives up after about `timeout`, so that the caller can look
    /// for Ctrl-C.
    pub fn next_within(&mut self, timeout: Duration) -> Poll<Option<R>> {
        if self.taken.is_empty() && !self.shared.take(&mut self.taken, timeout) {
            if let Some(Err(payload)) = self.producer.take().map(JoinHandle::join) {
                panic::resume_unwind(payload);
            }
            return Poll::Ready(None);
        }
        self.taken.pop_front().map_or(Poll::Pending, |result| Poll::Ready(Some(result)))
    }
}

impl<R> Iterator for InOrder<R> {
    type Item = R;

    fn next(&mut self) -> Option<R> {
        loop {
            if let Poll::Ready(next) = self.next_within(Duration::from_secs(3600)) {
                return next;
            }
        }
    }
}

impl<R> fmt::Debug for InOrder<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("InOrder").finish_non_exhaustive()
    }
}

impl<R> Drop for InOrder<R> {
    fn drop(&mut self) {
        self.shared.close();
    }
}

/// Closes the shelf when the producer ends, even by a panic.
struct Closer<R>(Arc<Shared<R>>);

impl<R> Drop for Closer<R> {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl<R> Shared<R> {
    /// Fails if the consumer has left.
    fn put(&self, result: R, weight: usize) -> Result<(), ()> {
        let is_full = |shelf: &mut Shelf<R>| shelf.weight >= MAX_READY_BYTES && !shelf.is_closed;
        let shelf = self.has_changed.wait_while(lock(&self.shelf), is_full);
        let mut shelf = shelf.unwrap_or_else(PoisonError::into_inner);
        shelf.ready.push_back(result);
        shelf.weight += weight;
        if mem::take(&mut shelf.wants_any) || shelf.weight >= MAX_READY_BYTES / 2 {
            self.has_changed.notify_all();
        }
        if shelf.is_closed { Err(()) } else { Ok(()) }
    }

    /// Moves all that is ready to `taken`. Returns `false` if nothing is, nor ever will be.
    fn take(&self, taken: &mut VecDeque<R>, timeout: Duration) -> bool {
        let mut shelf = lock(&self.shelf);
        for (wants_any, time) in [(false, GATHERING.min(timeout)), (true, timeout)] {
            if shelf.ready.is_empty() && !shelf.is_closed {
                shelf.wants_any = wants_any;
                shelf = self
                    .has_changed
                    .wait_timeout(shelf, time)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
            }
        }
        mem::swap(taken, &mut shelf.ready);
        if mem::take(&mut shelf.weight) >= MAX_READY_BYTES {
            self.has_changed.notify_all();
        }
        !(taken.is_empty() && shelf.is_closed)
    }

    fn close(&self) {
        lock(&self.shelf).is_closed = true;
        self.has_changed.notify_all();
    }
}
