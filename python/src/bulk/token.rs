//! One token of the bulk API.

use std::sync::Arc;

use pylex::{Kind, Position};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use super::lexed::{Lexed, in_source};

/// One token. Its fields are worked out when they are read.
#[pyclass(frozen, module = "pylex")]
pub struct Token {
    pub(super) lexed: Arc<Lexed>,
    pub(super) token: pylex::Token,
}

#[pymethods]
impl Token {
    /// The `TokenType`, with `OP` for every operator.
    #[getter]
    fn r#type(&self, py: Python) -> PyResult<&'static Py<PyAny>> {
        token_type(py, self.token.kind.generic())
    }

    /// The exact `TokenType`, such as `LPAR`.
    #[getter]
    fn exact_type(&self, py: Python) -> PyResult<&'static Py<PyAny>> {
        token_type(py, self.token.kind)
    }

    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, self.as_str().as_bytes())
    }

    /// The row, from 1, and the column in code points, from 0.
    #[getter]
    fn start(&self) -> PyResult<(usize, usize)> {
        self.lexed.locate(self.token).map(|it| pair(it.start))
    }

    #[getter]
    fn end(&self) -> PyResult<(usize, usize)> {
        self.lexed.locate(self.token).map(|it| pair(it.end))
    }

    /// The start and end in the `str` or `bytes` that was lexed, or in the bytes of the file.
    #[getter]
    fn span(&self) -> PyResult<(usize, usize)> {
        in_source(&self.lexed.tokens, self.token.span())
    }

    /// The physical lines that the token lies on.
    #[getter]
    fn line<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.lexed.line(py, self.token)
    }

    /// `"hard"`, `"soft"` or `None`.
    #[getter]
    fn keyword(&self) -> Option<&'static str> {
        self.lexed.tokens.keyword(self.token).map(pylex::Keyword::name)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.token == other.token && self.as_str() == other.as_str()
    }

    fn __hash__(&self) -> u64 {
        u64::from(self.token.start) << 8 | self.token.kind as u64
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let (kind, text) = (self.token.kind.generic(), self.text(py)?.repr()?);
        Ok(format!("Token({kind}, {text}, {:?}, {:?})", self.start()?, self.end()?))
    }
}

impl Token {
    fn as_str(&self) -> &str {
        self.lexed.tokens.text(self.token)
    }
}

fn pair(position: Position) -> (usize, usize) {
    (position.row, position.column)
}

fn token_type(py: Python, kind: Kind) -> PyResult<&'static Py<PyAny>> {
    static MEMBERS: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
    let members = MEMBERS.get_or_try_init(py, || {
        let class = py.import("pylex._types")?.getattr("TokenType")?;
        Kind::ALL.iter().map(|kind| class.getattr(kind.name()).map(Bound::unbind)).collect()
    })?;
    Ok(&members[kind as usize])
}
