//! Lexes many files in parallel, a round at a time.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use pylex::Lexer;
use pylex::batch::{FileError, Loader, run_in_order};
use pyo3::prelude::*;

use super::tokens::Tokens;
use crate::options::{Files, Found, Options, Threads};

/// A round ends after this many files or bytes, which bounds memory and the wait for Ctrl-C.
const ROUND_FILES: usize = 2048;
const ROUND_BYTES: u64 = 8 << 20;

/// Yields the `Tokens` of each file, in order.
#[pyclass(frozen, module = "pylex._native")]
pub struct PathIterator {
    lexer: Lexer,
    threads: Threads,
    /// Locked only without the GIL, so that threads which share the iterator cannot deadlock.
    state: Mutex<(Found, VecDeque<Tokens>)>,
}

#[pymethods]
impl PathIterator {
    #[new]
    fn new(files: &Files, options: Options, threads: Threads) -> PyResult<Self> {
        Ok(Self {
            lexer: options.lexer,
            threads,
            state: Mutex::new((files.find()?, VecDeque::new())),
        })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Tokens>> {
        py.check_signals()?;
        Ok(py.detach(|| {
            let (found, ready) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
            if ready.is_empty() {
                self.run_round(found, ready);
            }
            ready.pop_front()
        }))
    }
}

impl PathIterator {
    fn run_round(&self, found: &mut Found, ready: &mut VecDeque<Tokens>) {
        let mut bytes = 0;
        let files = std::iter::from_fn(|| {
            let file = (bytes < ROUND_BYTES).then(|| found.next())??;
            bytes += file.as_ref().map_or(0, |path| path.metadata().map_or(0, |it| it.len()));
            Some(file)
        });
        let Ok(()) = run_in_order(
            files.take(ROUND_FILES),
            self.threads,
            |loader: &mut Loader, file, outbox| {
                let lexed = match file.and_then(|path| Ok((loader.load(&path)?, path))) {
                    Ok((bytes, path)) => Tokens {
                        tokens: self.lexer.lex_bytes(bytes).into_owned(),
                        path: Some(path),
                        failure: None,
                    },
                    Err(FileError { path, cause }) => Tokens {
                        tokens: pylex::Tokens::default(),
                        path: Some(path),
                        failure: Some(cause),
                    },
                };
                outbox.send(lexed, 0);
            },
            |lexed| {
                ready.push_back(lexed);
                Ok::<_, Infallible>(())
            },
        );
    }
}
