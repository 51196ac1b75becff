//! Makes plain objects. PyO3's constructors for them panic if there is no memory.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyList;

type Made<'py> = PyResult<Bound<'py, PyAny>>;

#[inline]
pub fn integer(py: Python<'_>, value: u64) -> Made<'_> {
    // SAFETY: it gives a new reference, or null with an error set. So do the calls below.
    unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyLong_FromUnsignedLongLong(value)) }
}

pub fn signed(py: Python<'_>, value: i64) -> Made<'_> {
    // SAFETY: as above.
    unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyLong_FromLongLong(value)) }
}

pub fn float(py: Python<'_>, value: f64) -> Made<'_> {
    // SAFETY: as above.
    unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyFloat_FromDouble(value)) }
}

pub fn imaginary(py: Python<'_>, value: f64) -> Made<'_> {
    // SAFETY: as above.
    unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyComplex_FromDoubles(0.0, value)) }
}

#[inline]
pub fn empty_list(py: Python<'_>) -> PyResult<Bound<'_, PyList>> {
    // SAFETY: as above, and the object is a list.
    unsafe { Ok(Bound::from_owned_ptr_or_err(py, ffi::PyList_New(0))?.cast_into_unchecked()) }
}

#[inline]
pub fn pair<'py>([first, second]: [Bound<'py, PyAny>; 2]) -> Made<'py> {
    // SAFETY: as above. The tuple takes references of its own to the two live objects.
    unsafe {
        Bound::from_owned_ptr_or_err(
            first.py(),
            ffi::PyTuple_Pack(2, first.as_ptr(), second.as_ptr()),
        )
    }
}
