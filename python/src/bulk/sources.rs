//! The functions that take one source.

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::tokens::Tokens;
use crate::errors::{exceptions, no_memory, stopping_error};
use crate::options::{CheckOptions, Options, strip_choice};
use crate::source::{Source, bytes_of};

#[pyfunction]
pub fn lex(source: &Bound<PyAny>, options: Options) -> PyResult<Tokens> {
    let (py, source, lexer) = (source.py(), Source::of(source)?, options.0);
    // A source that fails is not copied.
    let lexed = source.without_gil(py, || match source.lex(lexer) {
        tokens if tokens.is_cut_short() => Err(Box::new(tokens)),
        tokens => Ok(tokens.try_into_owned()),
    });
    match lexed {
        Ok(tokens) => Ok(Tokens::of_source(tokens.map_err(no_memory)?)),
        Err(tokens) => Err(stopping_error(py, &tokens, None)),
    }
}

#[pyfunction]
pub fn check<'py>(
    source: &Bound<'py, PyAny>,
    options: CheckOptions,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, source) = (source.py(), Source::of(source)?);
    let tokens = source.without_gil(py, || source.check(options.0));
    match tokens.refusal() {
        Some(_) => Err(stopping_error(py, &tokens, None)),
        None => exceptions(py, &tokens, None),
    }
}

#[pyfunction]
pub fn strip<'py>(
    source: &Bound<'py, PyAny>,
    options: Options,
    docstrings: bool,
    compact: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, source) = (source.py(), Source::of(source)?);
    let tokens = source.without_gil(py, || source.lex(options.0));
    if tokens.is_cut_short() {
        return Err(stopping_error(py, &tokens, None));
    }
    let what = strip_choice(docstrings, compact);
    let stripped = source
        .without_gil(py, || tokens.try_stripped_bytes(source.bytes(), what))
        .map_err(no_memory)?;
    match source {
        Source::Text(_) => PyString::from_bytes(py, &stripped).map(Bound::into_any),
        Source::Bytes(_) => bytes_of(py, &stripped).map(Bound::into_any),
    }
}
