//! The source that a caller has passed.

use pylex::{Checker, Lexer, ParseResult, Parser};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// A `str` or a `bytes`. Both are immutable, so they can be read without the GIL.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Text(&'a str),
    Bytes(&'a [u8]),
}

impl<'a> Source<'a> {
    pub fn of(object: &'a Bound<PyAny>) -> PyResult<Self> {
        if let Ok(text) = object.cast::<PyString>() {
            return text.to_str().map(Self::Text);
        }
        match object.cast::<PyBytes>() {
            Ok(bytes) => Ok(Self::Bytes(bytes.as_bytes())),
            Err(_) => Err(PyTypeError::new_err(format!(
                "source must be str or bytes, not {}",
                object.get_type().name()?
            ))),
        }
    }

    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    /// A short source keeps the GIL, since getting it back can take far longer than the work.
    pub fn without_gil<T: Send>(self, py: Python, work: impl FnOnce() -> T + Send) -> T {
        if self.bytes().len() < 1 << 12 { work() } else { py.detach(work) }
    }

    pub fn lex(self, lexer: Lexer) -> pylex::Tokens<'a> {
        match self {
            Self::Text(text) => lexer.lex(text),
            Self::Bytes(bytes) => lexer.lex_bytes(bytes),
        }
    }

    pub fn check(self, checker: Checker) -> pylex::Tokens<'a> {
        match self {
            Self::Text(text) => checker.check(text),
            Self::Bytes(bytes) => checker.check_bytes(bytes),
        }
    }

    pub fn parse(self, parser: Parser) -> ParseResult<'a> {
        match self {
            Self::Text(text) => parser.parse_or_tokens(text),
            Self::Bytes(bytes) => parser.parse_bytes_or_tokens(bytes),
        }
    }
}

/// As `PyBytes::new`, which panics if there is no memory.
pub fn bytes_of<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(bytes);
        Ok(())
    })
}
