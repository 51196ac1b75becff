//! Calls `readline` as the standard module does, and decodes what it gives.

use std::collections::VecDeque;
use std::ffi::CString;

use pyo3::exceptions::{PyStopIteration, PySyntaxError, PyTypeError, PyUnicodeDecodeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use super::standard::Standard;

pub struct Input {
    pub readline: Py<PyAny>,
    /// `None` if `readline` gives text.
    codec: Option<CString>,
    /// The lines that finding the encoding has read.
    consumed: VecDeque<Py<PyBytes>>,
    lines_read: usize,
}

impl Input {
    pub fn new(readline: Py<PyAny>, codec: Option<CString>) -> Self {
        Self { readline, codec, consumed: VecDeque::new(), lines_read: 0 }
    }

    /// Reads the first line or two for the encoding, and returns its name.
    pub fn detect_encoding<'py>(
        &mut self,
        detect: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyString>> {
        let (py, found) = (detect.py(), detect.call1((&self.readline,))?);
        let (name, consumed): (String, Vec<Py<PyBytes>>) = found.extract()?;
        // The BOM is already off the first line.
        let name = if name == "utf-8-sig" { "utf-8" } else { &name };
        (self.codec, self.consumed) = (Some(CString::new(name)?), consumed.into());
        Ok(PyString::new(py, name))
    }

    /// The next line, which is empty at the end.
    #[inline]
    pub fn read<'py>(
        &mut self,
        py: Python<'py>,
        standard: &Standard,
    ) -> PyResult<Bound<'py, PyString>> {
        let line = match self.consumed.pop_front() {
            Some(line) => line.into_bound(py).into_any(),
            None => match self.readline.bind(py).call0() {
                Err(error) if error.is_instance_of::<PyStopIteration>(py) => {
                    return Ok(PyString::new(py, ""));
                }
                line => line.map_err(|error| standard.readline_error(py, error))?,
            },
        };
        self.lines_read += 1;
        if self.lines_read.is_multiple_of(1024) {
            // `list(tokens)` may run no Python code that would notice Ctrl-C.
            py.check_signals()?;
        }
        let wrong_type =
            |name| PyTypeError::new_err(format!("readline() returned a non-{name} object"));
        let Some(codec) = &self.codec else {
            return line.cast_into().map_err(|_| wrong_type("string"));
        };
        let bytes = line.cast::<PyBytes>().map_err(|_| wrong_type("bytes"))?;
        let decoded = match codec.as_bytes() {
            b"utf-8" => PyString::from_bytes(py, bytes.as_bytes()),
            _ => PyString::from_encoded_object(bytes, Some(codec), None),
        };
        decoded.map_err(|error| self.undecodable(py, error))
    }

    /// The standard module would put U+FFFD in the token, and the compiler would refuse the file.
    #[cold]
    fn undecodable(&self, py: Python, cause: PyErr) -> PyErr {
        if !cause.is_instance_of::<PyUnicodeDecodeError>(py) {
            return cause;
        }
        let error = PySyntaxError::new_err((
            cause.value(py).to_string(),
            ("<string>", self.lines_read, 0, py.None()),
        ));
        error.set_cause(py, Some(cause));
        error
    }
}
