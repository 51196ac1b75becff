//! Lends memory that Rust owns to Python, without a copy.

use std::ffi::c_int;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyMemoryView;

#[pyclass(frozen, module = "pylex._native")]
struct Lender(Box<dyn AsRef<[u8]> + Send + Sync>);

/// A read-only view of bytes, which keeps their owner alive.
pub fn lend(
    py: Python<'_>,
    owner: impl AsRef<[u8]> + Send + Sync + 'static,
) -> PyResult<Bound<'_, PyMemoryView>> {
    PyMemoryView::from(Bound::new(py, Lender(Box::new(owner)))?.as_any())
}

#[pymethods]
impl Lender {
    unsafe fn __getbuffer__(
        this: &Bound<Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        const READ_ONLY: c_int = 1;
        let bytes = (*this.get().0).as_ref();
        let (data, len) = (bytes.as_ptr().cast_mut().cast(), bytes.len() as ffi::Py_ssize_t);
        // SAFETY: Python passes a view to fill. That takes a reference to `this`, which is frozen,
        // so the bytes stay borrowed for as long as the view lives.
        match unsafe { ffi::PyBuffer_FillInfo(view, this.as_ptr(), data, len, READ_ONLY, flags) } {
            0 => Ok(()),
            _ => Err(PyErr::fetch(this.py())),
        }
    }
}
