//! The lazy sequence of tokens that the bulk API gives.

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;

use pylex::{Kind, Lexer, Position};
use pyo3::PyTypeInfo;
use pyo3::exceptions::{PyIndexError, PyOverflowError, PySyntaxWarning, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyMemoryView, PySlice, PyString};

use crate::errors::{os_error, syntax_errors};
use crate::options::{Options, strip_choice};

/// A `str` or a `bytes`. Both are immutable, so they can be read without the GIL.
#[derive(Clone, Copy)]
enum Source<'a> {
    Text(&'a str),
    Bytes(&'a [u8]),
}

impl<'a> Source<'a> {
    fn of(object: &'a Bound<PyAny>) -> PyResult<Self> {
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

    fn bytes(self) -> &'a [u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    fn lex(self, lexer: Lexer) -> pylex::Tokens<'a> {
        match self {
            Self::Text(text) => lexer.lex(text),
            Self::Bytes(bytes) => lexer.lex_bytes(bytes),
        }
    }
}

/// Lexes `source`. If `strict`, an error is raised unless the options recover from it.
#[pyfunction]
pub fn lex(source: &Bound<PyAny>, options: Options, strict: bool) -> PyResult<Tokens> {
    let (py, source) = (source.py(), Source::of(source)?);
    let tokens = py.detach(|| source.lex(options.lexer).into_owned());
    if strict && !options.recovers {
        raise_first(py, &tokens)?;
    }
    Ok(Tokens { tokens, path: None, failure: None })
}

#[pyfunction]
pub fn strip<'py>(
    source: &Bound<'py, PyAny>,
    options: Options,
    docstrings: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, source) = (source.py(), Source::of(source)?);
    let tokens = py.detach(|| source.lex(options.lexer));
    if !options.recovers {
        raise_first(py, &tokens)?;
    }
    let stripped = py.detach(|| tokens.stripped_bytes(source.bytes(), strip_choice(docstrings)));
    match source {
        Source::Text(_) => PyString::from_bytes(py, &stripped).map(Bound::into_any),
        Source::Bytes(_) => Ok(PyBytes::new(py, &stripped).into_any()),
    }
}

fn raise_first(py: Python, tokens: &pylex::Tokens) -> PyResult<()> {
    match tokens.errors() {
        [] => Ok(()),
        _ => Err(PyErr::from_value(syntax_errors(py, tokens, None)?.swap_remove(0))),
    }
}

/// The tokens of one source: a sequence that makes an object only for the token asked for.
#[pyclass(frozen, sequence, module = "pylex")]
pub struct Tokens {
    pub tokens: pylex::Tokens<'static>,
    pub path: Option<PathBuf>,
    /// Why the file could not be read.
    pub failure: Option<io::Error>,
}

#[pymethods]
impl Tokens {
    fn __len__(&self) -> usize {
        self.tokens.len()
    }

    fn __getitem__<'py>(
        this: &Bound<'py, Self>,
        index: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, len) = (this.py(), this.get().tokens.len() as isize);
        let at = |index: isize| {
            let token = usize::try_from(index).ok().and_then(|index| this.get().tokens.get(index));
            let token = token.ok_or_else(|| PyIndexError::new_err("token index out of range"))?;
            Bound::new(py, Token { owner: this.clone().unbind(), token })
        };
        if let Ok(slice) = index.cast::<PySlice>() {
            let range = slice.indices(len)?;
            let tokens =
                (0..range.slicelength as isize).map(|step| at(range.start + step * range.step));
            return Ok(PyList::new(py, tokens.collect::<PyResult<Vec<_>>>()?)?.into_any());
        }
        let index = match index.extract::<isize>() {
            Err(error) if error.is_instance_of::<PyOverflowError>(py) => isize::MAX,
            index => index?,
        };
        at(if index < 0 { index + len } else { index }).map(Bound::into_any)
    }

    fn __iter__(this: Py<Self>) -> TokensIterator {
        TokensIterator { owner: this, next: 0 }
    }

    fn __repr__(&self) -> String {
        let errors = self.tokens.errors().len() + usize::from(self.failure.is_some());
        format!("<pylex.Tokens: {} tokens, {errors} errors>", self.tokens.len())
    }

    /// The exact type of each token, as the `token` module of the target numbers them.
    #[getter]
    fn kinds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut numbers = [0; 256];
        for &kind in Kind::ALL {
            numbers[kind as usize] = kind.number(self.tokens.target()).unwrap_or_default();
        }
        let kinds: Vec<u8> =
            self.tokens.columns().0.iter().map(|&code| numbers[usize::from(code)]).collect();
        buffer(py, &kinds, "B")
    }

    /// The offset of each token's first byte in `utf8`.
    #[getter]
    fn starts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        buffer(py, bytemuck::cast_slice(self.tokens.columns().1), "I")
    }

    /// The offset past each token's last byte in `utf8`.
    #[getter]
    fn ends<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        buffer(py, bytemuck::cast_slice(self.tokens.columns().2), "I")
    }

    /// The source as UTF-8.
    #[getter]
    fn utf8(&self) -> &[u8] {
        self.tokens.source().as_bytes()
    }

    /// The encoding, for `bytes` and files.
    #[getter]
    fn encoding(&self) -> Option<&str> {
        self.tokens.encoding().map(pylex::Encoding::name)
    }

    /// The file, for the results of `lex_paths`.
    #[getter]
    fn path(&self) -> Option<&OsStr> {
        self.path.as_ref().map(|path| path.as_os_str())
    }

    /// A `SyntaxError` for each lexical error, or the `OSError` of a file that was not read.
    #[getter]
    fn errors<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        match (&self.failure, &self.path) {
            (Some(cause), Some(path)) => Ok(vec![os_error(py, cause, path)?]),
            _ => syntax_errors(py, &self.tokens, self.path.as_deref()),
        }
    }

    /// A `SyntaxWarning`, with `lineno` and `offset`, for each lexical warning.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let object = |warning: &pylex::Warning| {
            let object = PySyntaxWarning::type_object(py).call1((warning.kind.to_string(),))?;
            object.setattr("lineno", warning.line)?;
            object.setattr("offset", warning.offset).map(|()| object)
        };
        self.tokens.warnings().iter().map(object).collect()
    }

    fn _line_counts(&self, py: Python) -> (usize, usize, usize, usize) {
        let counts = py.detach(|| self.tokens.line_counts());
        (counts.code, counts.comment, counts.docstring, counts.blank)
    }
}

fn buffer<'py>(py: Python<'py>, bytes: &[u8], format: &str) -> PyResult<Bound<'py, PyAny>> {
    PyMemoryView::from(&PyBytes::new(py, bytes))?.call_method1("cast", (format,))
}

#[pyclass(module = "pylex._native")]
struct TokensIterator {
    owner: Py<Tokens>,
    next: usize,
}

#[pymethods]
impl TokensIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> Option<Token> {
        let token = self.owner.get().tokens.get(self.next)?;
        self.next += 1;
        Some(Token { owner: self.owner.clone_ref(py), token })
    }
}

/// One token. Its fields are worked out when they are read.
#[pyclass(frozen, module = "pylex")]
pub struct Token {
    owner: Py<Tokens>,
    token: pylex::Token,
}

impl Token {
    fn tokens(&self) -> &pylex::Tokens<'static> {
        &self.owner.get().tokens
    }
}

#[pymethods]
impl Token {
    /// The name of the type, with `OP` for every operator.
    #[getter]
    fn r#type(&self) -> &'static str {
        self.token.kind.generic().name()
    }

    /// The name of the exact type, such as `LPAR`.
    #[getter]
    fn exact_type(&self) -> &'static str {
        self.token.kind.name()
    }

    #[getter]
    fn text(&self) -> &str {
        self.tokens().text(self.token)
    }

    /// The row, from 1, and the column in code points, from 0.
    #[getter]
    fn start(&self) -> (usize, usize) {
        pair(self.tokens().locate(self.token).start)
    }

    #[getter]
    fn end(&self) -> (usize, usize) {
        pair(self.tokens().locate(self.token).end)
    }

    /// The start and end in `Tokens.utf8`.
    #[getter]
    fn span(&self) -> (u32, u32) {
        (self.token.start, self.token.end)
    }

    /// The physical lines that the token lies on.
    #[getter]
    fn line(&self) -> &str {
        self.tokens().line(self.token)
    }

    /// `"hard"`, `"soft"` or `None`.
    #[getter]
    fn keyword(&self) -> Option<&'static str> {
        self.tokens().keyword(self.token).map(pylex::Keyword::name)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.token == other.token && self.text() == other.text()
    }

    fn __hash__(&self) -> u64 {
        u64::from(self.token.start) << 8 | self.token.kind as u64
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let text = PyString::new(py, self.text()).repr()?;
        Ok(format!("Token({}, {text}, {:?}, {:?})", self.r#type(), self.start(), self.end()))
    }
}

fn pair(position: Position) -> (usize, usize) {
    (position.row, position.column)
}
