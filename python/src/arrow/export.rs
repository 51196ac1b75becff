//! Hands arrays to a reader as a C stream.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::Poll;
use std::thread;

use arrow_array::{ArrayIterator, ArrayRef, new_empty_array};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use pyo3_arrow::PyField;
use pyo3_arrow::ffi::{to_schema_pycapsule, to_stream_pycapsule};

use super::request::conform;
use crate::capi::pending::raise_later;
use crate::run::Run;

pub type Chunk = Result<ArrayRef, ArrowError>;

/// The result of a column function, in chunks.
#[pyclass(frozen, module = "pylex.arrow")]
pub struct Column {
    pub(super) chunks: Vec<ArrayRef>,
    pub(super) data_type: DataType,
}

#[pymethods]
impl Column {
    fn __len__(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        Ok(to_schema_pycapsule(py, self.field())?)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyCapsule>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let chunks = self.chunks.clone().into_iter().map(Ok);
        stream(py, chunks, self.field(), requested(requested_schema)?)
    }
}

impl Column {
    fn field(&self) -> Field {
        Field::new("", self.data_type.clone(), true)
    }
}

pub fn requested(schema: Option<Bound<PyCapsule>>) -> PyResult<Option<FieldRef>> {
    schema.map(|schema| PyField::from_arrow_pycapsule(&schema).map(PyField::into_inner)).transpose()
}

/// A stream of chunks that are of the type `own`, as the type that was `requested`.
pub fn stream(
    py: Python<'_>,
    chunks: impl Iterator<Item = Chunk> + Send + 'static,
    own: Field,
    requested: Option<FieldRef>,
) -> PyResult<Bound<'_, PyCapsule>> {
    let empty = new_empty_array(own.data_type());
    let field = requested.unwrap_or_else(|| Arc::new(own));
    let wanted = field.data_type().clone();
    conform(&empty, &wanted)
        .map_err(|error| PyValueError::new_err(format!("cannot give that schema: {error}")))?;
    let chunks = chunks.map(move |chunk| conform(&chunk?, &wanted));
    Ok(to_stream_pycapsule(py, Box::new(ArrayIterator::new(chunks, field)), None)?)
}

/// The chunks of a run, for a reader that runs no Python code until it has them all.
pub fn interruptible(run: Run<Chunk>) -> impl Iterator<Item = Chunk> + Send {
    // The reader's own threads must not wait for the GIL, and have no signals to handle.
    let opener = thread::current().id();
    let wait = move || loop {
        if thread::current().id() == opener {
            Python::try_attach(check_signals).transpose()?;
        }
        if let Poll::Ready(next) = run.poll()? {
            return next.transpose();
        }
    };
    // A panic must not unwind into the reader, nor pass for the end.
    std::iter::from_fn(move || match catch_unwind(AssertUnwindSafe(&wait)) {
        Ok(next) => next.transpose(),
        Err(_) => Some(Err(failure("the scan's thread has failed"))),
    })
}

/// The stream must fail, or a reader that writes would take its part for the whole.
fn check_signals(py: Python) -> Result<(), ArrowError> {
    py.check_signals().map_err(|error| {
        raise_later(error);
        failure("the scan was interrupted")
    })
}

pub fn failure(message: &str) -> ArrowError {
    ArrowError::ExternalError(message.into())
}
