//! The iterator behind `pylex.tokenize`, which behaves as the standard module's generators do.

mod infos;
mod input;
mod standard;
mod strings;

use std::ffi::CString;
use std::ops::Range;

use pylex::{Lines, Located};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};

use self::infos::{Infos, encoding_token};
use self::input::Input;
use self::standard::Standard;

/// The most tokens that are located ahead, which bounds the memory for a very long line.
const MAX_LOCATED: usize = 1024;

/// Yields `TokenInfo` tuples. Like a generator, it is over after an exception.
#[pyclass(module = "pylex._native", weakref)]
pub struct TokenIterator {
    running: Option<Box<Running>>,
}

struct Running {
    standard: &'static Standard,
    input: Input,
    /// Is called for the first token, if that is to be ENCODING.
    detect_encoding: Option<Py<PyAny>>,
    lines: Lines,
    infos: Infos,
    /// The next tokens of the current batch, and how many of them have been given out.
    located: Vec<Located>,
    given: usize,
    /// The batch's tokens after those.
    unlocated: Range<usize>,
    /// To be raised after the batch.
    error: Option<PyErr>,
}

/// Yields the tokens of the bytes that `readline` gives, starting with ENCODING.
#[pyfunction]
pub fn tokenize(py: Python, readline: Py<PyAny>, detect: Py<PyAny>) -> PyResult<TokenIterator> {
    TokenIterator::new(py, Input::new(readline, None), Some(detect))
}

/// Yields the tokens of the text that `readline` gives, or of its bytes in a known encoding.
#[pyfunction]
pub fn generate_tokens(
    py: Python,
    readline: Py<PyAny>,
    encoding: Option<CString>,
) -> PyResult<TokenIterator> {
    TokenIterator::new(py, Input::new(readline, encoding), None)
}

impl TokenIterator {
    fn new(py: Python, input: Input, detect_encoding: Option<Py<PyAny>>) -> PyResult<Self> {
        let standard = Standard::get(py)?;
        let (lines, infos, located) =
            (standard.lexer.lines(), Infos::default(), Vec::with_capacity(16));
        let running = Running {
            standard,
            input,
            detect_encoding,
            lines,
            infos,
            located,
            given: 0,
            unlocated: 0..0,
            error: None,
        };
        Ok(Self { running: Some(Box::new(running)) })
    }

    #[inline]
    fn exclusive<'a>(this: &'a Bound<Self>) -> PyResult<PyClassGuardMut<'a, Self>> {
        this.extract().map_err(|_| PyValueError::new_err("generator already executing"))
    }
}

#[pymethods]
impl TokenIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(this: &Bound<Self>) -> PyResult<Option<Py<PyAny>>> {
        let mut iterator = Self::exclusive(this)?;
        let Some(running) = &mut iterator.running else { return Ok(None) };
        match running.next(this.py()) {
            Ok(Some(info)) => Ok(Some(info)),
            last => {
                iterator.running = None;
                last
            }
        }
    }

    /// Ends the iteration and lets go of `readline`.
    fn close(this: &Bound<Self>) -> PyResult<()> {
        Self::exclusive(this).map(|mut iterator| iterator.__clear__())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        let Some(running) = &self.running else { return Ok(()) };
        visit.call(&running.input.readline)?;
        visit.call(&running.detect_encoding)?;
        running.infos.recent.iter().try_for_each(|info| visit.call(info))
    }

    fn __clear__(&mut self) {
        self.running = None;
    }
}

impl Running {
    #[inline]
    fn next(&mut self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        if self.given == self.located.len() {
            if let Some(detect) = self.detect_encoding.take() {
                let name = self.input.detect_encoding(detect.bind(py))?;
                return encoding_token(self.standard, name).map(Some);
            }
            self.locate_more(py)?;
        }
        let Some(&located) = self.located.get(self.given) else { return Ok(None) };
        self.given += 1;
        self.infos.make(py, self.standard, self.lines.batch(), located).map(Some)
    }

    /// Refills `located`, reading lines only while there is no token. It stays empty at the end.
    #[inline(never)]
    fn locate_more(&mut self, py: Python) -> PyResult<()> {
        self.located.clear();
        self.given = 0;
        if !self.unlocated.is_empty() {
            let batch = self.lines.batch();
            let tokens =
                self.unlocated.by_ref().take(MAX_LOCATED).filter_map(|index| batch.get(index));
            self.located.extend(tokens.map(|token| batch.locate(token)));
        }
        while self.located.is_empty() {
            if let Some(error) = self.error.take() {
                return Err(error);
            } else if self.lines.is_done() {
                break;
            }
            let line = self.input.read(py, self.standard)?;
            self.lex(line)?;
        }
        Ok(())
    }

    #[inline]
    fn lex(&mut self, line: Bound<PyString>) -> PyResult<()> {
        let (py, text) = (line.py(), line.to_str()?);
        let batch = self.lines.push(text);
        let mut count = batch.len();
        self.error = batch.errors().first().map(|error| self.standard.error(py, batch, error));
        for warning in batch.warnings() {
            if let Err(error) = self.standard.warn(py, warning) {
                let precedes =
                    |token: &pylex::Token| batch.origin() + token.span().end <= warning.span.start;
                (count, self.error) = (batch.iter().take_while(precedes).count(), Some(error));
                break;
            }
        }
        self.unlocated = count.min(MAX_LOCATED)..count;
        self.located.extend(batch.located().take(self.unlocated.start));

        // Usually the batch is just this line, and it is one row.
        if let Some(first) = self.located.first()
            && batch.source().len() == text.len()
            && batch.row(first.start.row).len() == text.len()
            && line.is_exact_instance_of::<PyString>()
        {
            self.infos.share_line(first.start.row, line);
        }
        Ok(())
    }
}
