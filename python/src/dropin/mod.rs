//! The iterator behind `pylex.tokenize`, which behaves as the standard module's generators do.

mod infos;
mod input;
mod standard;
mod strings;

use std::collections::VecDeque;
use std::ffi::CString;

use pylex::Lines;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};

use self::input::Input;
use self::standard::Standard;

/// The most objects that are made ahead, which bounds the memory for a very long line.
const MAX_READY: usize = 1024;

/// Yields `TokenInfo` tuples. Like a generator, it is over after an exception.
#[pyclass(module = "pylex._native", weakref)]
pub struct TokenIterator {
    ready: VecDeque<Py<PyAny>>,
    running: Option<Box<Running>>,
}

struct Running {
    input: Input,
    needs_encoding: bool,
    lines: Lines,
    /// The tokens of the current batch that have not been made yet.
    unmade: std::ops::Range<usize>,
    /// To be raised after them.
    error: Option<PyErr>,
}

/// Yields the tokens of the bytes that `readline` gives, starting with ENCODING.
#[pyfunction]
pub fn tokenize(py: Python, readline: Py<PyAny>) -> PyResult<TokenIterator> {
    TokenIterator::new(py, Input::new(readline, None), true)
}

/// Yields the tokens of the text that `readline` gives.
#[pyfunction]
pub fn generate_tokens(py: Python, readline: Py<PyAny>) -> PyResult<TokenIterator> {
    TokenIterator::new(py, Input::new(readline, None), false)
}

/// Yields the tokens of the bytes that `readline` gives, in a known encoding.
#[pyfunction]
pub fn tokenize_decoded(
    py: Python,
    readline: Py<PyAny>,
    encoding: CString,
) -> PyResult<TokenIterator> {
    TokenIterator::new(py, Input::new(readline, Some(encoding)), false)
}

impl TokenIterator {
    fn new(py: Python, input: Input, needs_encoding: bool) -> PyResult<Self> {
        let lines = Standard::get(py)?.lexer.lines();
        let running = Running { input, needs_encoding, lines, unmade: 0..0, error: None };
        Ok(Self { ready: VecDeque::with_capacity(32), running: Some(Box::new(running)) })
    }

    fn exclusive<'py>(this: &Bound<'py, Self>) -> PyResult<PyRefMut<'py, Self>> {
        this.try_borrow_mut().map_err(|_| PyValueError::new_err("generator already executing"))
    }

    #[inline(never)]
    fn refill(&mut self, py: Python) -> PyResult<()> {
        while self.ready.is_empty()
            && let Some(mut running) = self.running.take()
        {
            if running.advance(py, &mut self.ready)? {
                self.running = Some(running);
            }
        }
        Ok(())
    }
}

#[pymethods]
impl TokenIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(this: &Bound<Self>) -> PyResult<Option<Py<PyAny>>> {
        let mut iterator = Self::exclusive(this)?;
        if iterator.ready.is_empty() {
            iterator.refill(this.py())?;
        }
        Ok(iterator.ready.pop_front())
    }

    /// Ends the iteration and lets go of `readline`.
    fn close(this: &Bound<Self>) -> PyResult<()> {
        Self::exclusive(this).map(|mut iterator| iterator.__clear__())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(self.running.as_ref().map(|running| &running.input.readline))
    }

    fn __clear__(&mut self) {
        self.ready.clear();
        self.running = None;
    }
}

impl Running {
    /// Makes some more tokens, reading a line only if it has none. Returns whether there is more.
    fn advance(&mut self, py: Python, ready: &mut VecDeque<Py<PyAny>>) -> PyResult<bool> {
        let standard = Standard::get(py)?;
        if std::mem::take(&mut self.needs_encoding) {
            let name = self.input.detect_encoding(py, standard)?;
            ready.push_back(infos::encoding_token(standard, name)?.unbind());
        } else if !self.unmade.is_empty() {
            let batch = self.lines.batch();
            let tokens = self.unmade.by_ref().take(MAX_READY).filter_map(|index| batch.get(index));
            infos::build(
                py,
                standard,
                batch,
                None,
                tokens.map(|token| batch.locate(token)),
                ready,
            )?;
        } else if let Some(error) = self.error.take() {
            return Err(error);
        } else if self.lines.is_done() {
            return Ok(false);
        } else {
            // `list(tokens)` runs no Python code that would notice Ctrl-C.
            py.check_signals()?;
            let line = self.input.read(py)?;
            self.lex(standard, &line, ready)?;
        }
        Ok(true)
    }

    fn lex(
        &mut self,
        standard: &Standard,
        line: &Bound<PyString>,
        ready: &mut VecDeque<Py<PyAny>>,
    ) -> PyResult<()> {
        let (py, batch) = (line.py(), self.lines.push(line.to_str()?));
        let mut count = batch.len();
        self.error = batch.errors().first().map(|error| standard.error(py, batch, error));
        for warning in batch.warnings() {
            if let Err(error) = standard.warn(py, warning) {
                let precedes =
                    |token: &pylex::Token| batch.origin() + token.span().end <= warning.span.start;
                (count, self.error) = (batch.iter().take_while(precedes).count(), Some(error));
                break;
            }
        }
        self.unmade = count.min(MAX_READY)..count;
        infos::build(
            py,
            standard,
            batch,
            Some(line),
            batch.located().take(self.unmade.start),
            ready,
        )
    }
}
