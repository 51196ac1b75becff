//! Errors as Python's own exception classes.

use std::io::ErrorKind;

use pylex::batch::{FileError, Origin};
use pylex::{Error, ErrorClass, OutOfMemory, Tokens};
use pyo3::exceptions::{PyMemoryError, PyOSError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTypeInfo, intern};

/// An error in a longer line has no `text`, which would cost as much as the source.
const MAX_TEXT_LEN: usize = 1 << 20;

/// The built-in class that CPython's compiler raises.
pub fn error_class(py: Python<'_>, class: ErrorClass) -> PyResult<Bound<'_, PyAny>> {
    let class = if class == ErrorClass::TokenError { ErrorClass::SyntaxError } else { class };
    py.import("builtins")?.getattr(PyString::intern(py, class.name()))
}

pub fn no_memory(_: OutOfMemory) -> PyErr {
    PyMemoryError::new_err(OutOfMemory.to_string())
}

/// The error that kept the lexer from the end of a source that [is cut short](Tokens::is_cut_short).
pub fn stopping_error(py: Python, tokens: &Tokens, origin: Option<&Origin>) -> PyErr {
    let error = tokens.errors().last().expect("only an error cuts a source short");
    let made = text_of(py, tokens, error).and_then(|text| exception(py, error, &text, origin));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// The errors of a whole source. The last has a note of how many were omitted.
pub fn exceptions<'py>(
    py: Python<'py>,
    tokens: &Tokens,
    origin: Option<&Origin>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    // Without the index, each line is found by counting from the start.
    if tokens.errors().len() > 1 {
        tokens.index_rows().map_err(no_memory)?;
    }
    let mut exceptions = Vec::new();
    for on_one_line in tokens.errors().chunk_by(|a, b| a.line == b.line) {
        let text = text_of(py, tokens, &on_one_line[0])?;
        for error in on_one_line {
            exceptions.push(exception(py, error, &text, origin)?);
        }
    }
    if let (Some(last), Some(note)) = (exceptions.last(), omission(tokens)) {
        last.call_method1(intern!(py, "add_note"), (note,))?;
    }
    Ok(exceptions)
}

/// Says how many errors are past the cap, if any are.
pub fn omission(tokens: &Tokens) -> Option<String> {
    let count = tokens.omitted_errors();
    (count > 0).then(|| format!("{count} more errors are not listed"))
}

type Text<'py> = Option<Bound<'py, PyString>>;

fn text_of<'py>(py: Python<'py>, tokens: &Tokens, error: &Error) -> PyResult<Text<'py>> {
    let line = tokens.line_of(error).as_bytes();
    (line.len() <= MAX_TEXT_LEN).then(|| PyString::from_bytes(py, line)).transpose()
}

fn exception<'py>(
    py: Python<'py>,
    error: &Error,
    text: &Text<'py>,
    origin: Option<&Origin>,
) -> PyResult<Bound<'py, PyAny>> {
    let (class, message) = (error_class(py, error.class)?, error.kind.to_string());
    if matches!(error.class, ErrorClass::MemoryError | ErrorClass::LookupError) {
        return class.call1((message,));
    }
    let filename = origin.map_or("<string>".as_ref(), |it| it.path.as_os_str());
    let place = (filename, error.line, error.offset, text, error.end_line, error.end_offset);
    let exception = class.call1((message, place))?;
    if let Some(origin) = origin {
        exception.setattr(intern!(py, "cell"), origin.cell)?;
    }
    if let Some(cell) = origin.and_then(|it| it.cell) {
        exception.call_method1(intern!(py, "add_note"), (format!("in cell {cell}"),))?;
    }
    Ok(exception)
}

/// A `MemoryError`, or the `OSError` that the cause calls for. Each has its `filename`.
pub fn file_exception<'py>(py: Python<'py>, error: &FileError) -> PyResult<Bound<'py, PyAny>> {
    let FileError { path, cause, .. } = error;
    if cause.kind() == ErrorKind::OutOfMemory {
        let exception = PyMemoryError::type_object(py).call1((error.to_string(),))?;
        return exception.setattr(intern!(py, "filename"), path.as_os_str()).map(|()| exception);
    }
    let code = match cause.kind() {
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::FileTooLarge => "EFBIG",
        ErrorKind::Unsupported => "ENOTSUP",
        _ => "EINVAL",
    };
    let number = match cause.raw_os_error() {
        Some(number) => number,
        None => py.import("errno")?.getattr(PyString::intern(py, code))?.extract()?,
    };
    // On Windows the number is the system's own, from which Python works out `errno`.
    let windows_number = cause.raw_os_error().filter(|_| cfg!(windows));
    PyOSError::type_object(py).call1((number, error.reason(), path.as_os_str(), windows_number))
}
