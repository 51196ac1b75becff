//! Raises an exception past a caller that can only be given a message.

use std::ffi::{c_int, c_void};

use pyo3::ffi;
use pyo3::prelude::*;

/// Has the main thread raise `error` as soon as it runs Python code again.
pub fn raise_later(error: PyErr) {
    extern "C" fn raise(error: *mut c_void) -> c_int {
        // SAFETY: this is the box from below, and a pending call runs once.
        let error = unsafe { Box::from_raw(error.cast::<PyErr>()) };
        Python::attach(|py| error.restore(py));
        -1
    }
    // SAFETY: any thread may call this. If the queue is full, the box is leaked.
    unsafe { ffi::Py_AddPendingCall(Some(raise), Box::into_raw(Box::new(error)).cast()) };
}
