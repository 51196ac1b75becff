//! Errors as Python's own exception classes.

use std::path::Path;

use pylex::{ErrorClass, Tokens};
use pyo3::PyTypeInfo;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyString;

/// `SyntaxError` or the subclass that CPython raises.
pub fn syntax_error_class(py: Python<'_>, class: ErrorClass) -> PyResult<Bound<'_, PyAny>> {
    let class = if class == ErrorClass::TokenError { ErrorClass::SyntaxError } else { class };
    py.import("builtins")?.getattr(class.name())
}

/// The errors of a whole source as `SyntaxError` objects.
pub fn syntax_errors<'py>(
    py: Python<'py>,
    tokens: &Tokens,
    path: Option<&Path>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let filename = path.map_or("<string>".as_ref(), Path::as_os_str).into_pyobject(py)?;
    // The errors of a line share its text, or a long line of them would take quadratic memory.
    let (mut row, mut text) = (0, PyString::new(py, ""));
    let mut errors = Vec::new();
    for error in tokens.errors() {
        if error.line != row {
            (row, text) = (error.line, PyString::new(py, tokens.row(error.line)));
        }
        let details = (&filename, error.line, error.offset, &text);
        errors.push(syntax_error_class(py, error.class)?.call1((error.kind.to_string(), details))?);
    }
    Ok(errors)
}

/// An `OSError` with its `filename`, and of the subclass that its number calls for.
pub fn os_error<'py>(
    py: Python<'py>,
    cause: &std::io::Error,
    path: &Path,
) -> PyResult<Bound<'py, PyAny>> {
    PyOSError::type_object(py).call1((cause.raw_os_error(), cause.to_string(), path.as_os_str()))
}
