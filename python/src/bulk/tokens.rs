//! The lazy sequence of tokens that the bulk API gives.

use std::ffi::OsStr;
use std::sync::{Arc, OnceLock};

use pylex::Kind;
use pylex::batch::{FileError, FromFile, Origin};
use pyo3::exceptions::{PyIndexError, PyOverflowError, PySyntaxWarning, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyMapping, PyMemoryView, PySlice};
use pyo3::{PyTraverseError, PyTypeInfo, PyVisit};

use super::edit::replace;
use super::lexed::{Holder, Lexed, in_source};
use super::token::Token;
use crate::capi::buffers::lend;
use crate::errors::{exceptions, file_exception, stopping_error};
use crate::source::bytes_of;

/// The tokens of one source: a sequence that makes an object only for the token asked for.
#[pyclass(frozen, sequence, module = "pylex")]
pub struct Tokens {
    lexed: Arc<Lexed>,
    /// The file, or why it could not be read.
    file: Option<Result<Origin, FileError>>,
    kinds: Made<PyBytes>,
    utf8: Made<PyBytes>,
    errors: Made<PyList>,
    warnings: Made<PyList>,
}

/// An object that is made when it is first asked for, and shared from then on.
type Made<T> = OnceLock<Py<T>>;

fn made<'a, 'py, T>(
    slot: &'a Made<T>,
    make: impl FnOnce() -> PyResult<Bound<'py, T>>,
) -> PyResult<&'a Py<T>> {
    match slot.get() {
        Some(object) => Ok(object),
        None => make().map(|object| slot.get_or_init(|| object.unbind())),
    }
}

impl Tokens {
    fn new(holder: Holder, file: Option<Result<Origin, FileError>>) -> Self {
        let (kinds, utf8, errors, warnings) = Default::default();
        Self { lexed: Arc::new(Lexed::new(holder)), file, kinds, utf8, errors, warnings }
    }

    pub fn of_source(tokens: pylex::Tokens<'static>) -> Self {
        Self::new(Holder::Tokens(tokens), None)
    }

    pub fn of_file(file: FromFile<pylex::Tokens<'static>>) -> Self {
        match file {
            Ok((origin, tokens)) => Self::new(Holder::Tokens(tokens), Some(Ok(origin))),
            Err(error) => Self::new(Holder::Tokens(Default::default()), Some(Err(error))),
        }
    }

    pub fn of_tree(tree: Arc<pylex::Tree<'static>>, origin: Option<Origin>) -> Self {
        Self::new(Holder::Tree(tree), origin.map(Ok))
    }

    /// Raises what kept the file from being read, or from being read to its end.
    pub fn require_whole(&self, py: Python) -> PyResult<()> {
        match self.failure() {
            Some(failure) => Err(PyErr::from_value(file_exception(py, failure)?)),
            None if self.tokens().is_cut_short() => {
                Err(stopping_error(py, self.tokens(), self.origin()))
            }
            None => Ok(()),
        }
    }

    fn tokens(&self) -> &pylex::Tokens<'static> {
        &self.lexed.tokens
    }

    fn origin(&self) -> Option<&Origin> {
        self.file.as_ref()?.as_ref().ok()
    }

    fn failure(&self) -> Option<&FileError> {
        self.file.as_ref()?.as_ref().err()
    }

    fn offsets<'py>(&self, py: Python<'py>, column: Column) -> PyResult<Bound<'py, PyAny>> {
        lend(py, Offsets(self.lexed.clone(), column))?.call_method1(intern!(py, "cast"), ("I",))
    }
}

#[pymethods]
impl Tokens {
    fn __len__(&self) -> usize {
        self.tokens().len()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, len) = (index.py(), self.tokens().len() as isize);
        let at = |index: isize| {
            let token = usize::try_from(index).ok().and_then(|index| self.tokens().get(index));
            let token = token.ok_or_else(|| PyIndexError::new_err("token index out of range"))?;
            Bound::new(py, Token { lexed: self.lexed.clone(), token })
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

    fn __iter__(&self) -> TokensIterator {
        TokensIterator { lexed: self.lexed.clone(), next: 0 }
    }

    fn __repr__(&self) -> String {
        let errors = self.tokens().errors().len() + usize::from(self.failure().is_some());
        format!("<pylex.Tokens: {} tokens, {errors} errors>", self.tokens().len())
    }

    /// An error that has been raised refers to frames, which may refer to this.
    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(self.errors.get())?;
        visit.call(self.warnings.get())
    }

    /// The exact type of each token, as the `token` module of the target numbers them.
    #[getter]
    fn kinds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyMemoryView>> {
        let (codes, target) = (self.tokens().columns().0, self.tokens().target());
        let fill = |kinds: &mut [u8]| {
            let mut numbers = [0; 256];
            for &kind in Kind::ALL {
                numbers[kind as usize] = kind.number(target).unwrap_or_default();
            }
            kinds
                .iter_mut()
                .zip(codes)
                .for_each(|(kind, &code)| *kind = numbers[usize::from(code)]);
            Ok(())
        };
        PyMemoryView::from(made(&self.kinds, || PyBytes::new_with(py, codes.len(), fill))?.bind(py))
    }

    /// The offset of each token's first byte in `utf8`.
    #[getter]
    fn starts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.offsets(py, |tokens| tokens.columns().1)
    }

    /// The offset past each token's last byte in `utf8`.
    #[getter]
    fn ends<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.offsets(py, |tokens| tokens.columns().2)
    }

    /// The source as UTF-8.
    #[getter]
    fn utf8(&self, py: Python) -> PyResult<&Py<PyBytes>> {
        made(&self.utf8, || bytes_of(py, self.tokens().source().as_bytes()))
    }

    /// The encoding, for `bytes` and files.
    #[getter]
    fn encoding(&self) -> Option<&str> {
        self.tokens().encoding().map(pylex::Encoding::name)
    }

    /// The file, for the results of `lex_paths`.
    #[getter]
    pub fn path(&self) -> Option<&OsStr> {
        let file = self.file.as_ref()?.as_ref();
        Some(file.map_or_else(|error| &error.path, |origin| &origin.path).as_os_str())
    }

    /// In a notebook, the number of the cell among all its cells, from 1.
    #[getter]
    pub fn cell(&self) -> Option<usize> {
        self.origin()?.cell
    }

    /// A `SyntaxError` for each error, or why the file was not read.
    #[getter]
    pub fn errors(&self, py: Python) -> PyResult<&Py<PyList>> {
        made(&self.errors, || match self.failure() {
            Some(failure) => PyList::new(py, [file_exception(py, failure)?]),
            None => PyList::new(py, exceptions(py, self.tokens(), self.origin())?),
        })
    }

    /// A `SyntaxWarning`, with `lineno` and `offset`, for each warning.
    #[getter]
    fn warnings(&self, py: Python) -> PyResult<&Py<PyList>> {
        let object = |warning: &pylex::Warning| {
            let object = PySyntaxWarning::type_object(py).call1((warning.kind.to_string(),))?;
            object.setattr(intern!(py, "lineno"), warning.line)?;
            object.setattr(intern!(py, "offset"), warning.offset).map(|()| object)
        };
        let objects = self.tokens().warnings().iter().map(object);
        made(&self.warnings, || PyList::new(py, objects.collect::<PyResult<Vec<_>>>()?))
    }

    /// How many errors there were beyond those in `errors`.
    #[getter]
    fn omitted_errors(&self) -> usize {
        self.tokens().omitted_errors()
    }

    /// How many warnings there were beyond those in `warnings`.
    #[getter]
    fn omitted_warnings(&self) -> usize {
        self.tokens().omitted_warnings()
    }

    /// The span of each outermost f-string and t-string, counted as `Token.span` is.
    fn fstring_spans(&self) -> PyResult<Vec<(usize, usize)>> {
        self.tokens().fstring_spans().map(|span| in_source(self.tokens(), span)).collect()
    }

    /// The source, as it was given, with new text for the tokens at some indices.
    fn replace<'py>(&self, texts: &Bound<'py, PyMapping>) -> PyResult<Bound<'py, PyAny>> {
        self.require_whole(texts.py())?;
        match self.origin().filter(|origin| origin.cell.is_some()) {
            // The result would be written over the notebook.
            Some(origin) => {
                Err(PyValueError::new_err(format!("{origin}: a cell cannot be edited")))
            }
            None => replace(self.tokens(), texts),
        }
    }

    fn _line_counts(&self, py: Python) -> PyResult<[usize; 6]> {
        self.require_whole(py)?;
        Ok(py.detach(|| self.tokens().line_counts()).fields().map(|(_, count)| count))
    }
}

type Column = for<'a> fn(&'a pylex::Tokens<'static>) -> &'a [u32];

struct Offsets(Arc<Lexed>, Column);

impl AsRef<[u8]> for Offsets {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(self.1(&self.0.tokens))
    }
}

#[pyclass(module = "pylex._native")]
struct TokensIterator {
    lexed: Arc<Lexed>,
    next: usize,
}

#[pymethods]
impl TokensIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self) -> Option<Token> {
        let token = self.lexed.tokens.get(self.next)?;
        self.next += 1;
        Some(Token { lexed: self.lexed.clone(), token })
    }
}
