//! Builds instances of a named tuple class without running its Python-level `__new__`.
//!
//! This is the crate's only `unsafe` code. Calling the class would cost more than all else that
//! goes into a token.
#![allow(unsafe_code)]

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use pyo3::{PyTypeInfo, ffi};

pub struct TupleClass {
    class: Py<PyType>,
    /// From 3.14, a tuple keeps its hash right after its length, where -1 means "not yet known".
    caches_hash: bool,
}

impl TupleClass {
    /// Fails unless `class` is a subclass of `tuple`, with a header of a size that we know.
    pub fn new(class: Bound<'_, PyType>) -> PyResult<Self> {
        let header: usize = PyTuple::type_object(class.py()).getattr("__basicsize__")?.extract()?;
        let caches_hash = header == size_of::<ffi::PyVarObject>() + size_of::<ffi::Py_hash_t>();
        if !class.is_subclass_of::<PyTuple>()?
            || !(caches_hash || header == size_of::<ffi::PyVarObject>())
        {
            return Err(PyTypeError::new_err(format!("cannot build instances of {class}")));
        }
        Ok(Self { class: class.unbind(), caches_hash })
    }

    #[inline]
    pub fn instance<'py, const N: usize>(
        &self,
        py: Python<'py>,
        items: [Bound<'py, PyAny>; N],
    ) -> PyResult<Bound<'py, PyAny>> {
        // SAFETY: the class is a subclass of tuple, so the new object is a tuple of `N` null items
        // that no one else refers to, with the header that `new` has checked. `PyTuple_SetItem`
        // takes over each reference, and cannot fail on such a tuple.
        unsafe {
            let tuple = ffi::PyType_GenericAlloc(self.class.as_ptr().cast(), N as ffi::Py_ssize_t);
            let instance = Bound::from_owned_ptr_or_err(py, tuple)?;
            if self.caches_hash {
                tuple.cast::<ffi::PyVarObject>().add(1).cast::<ffi::Py_hash_t>().write(-1);
            }
            for (index, item) in items.into_iter().enumerate() {
                ffi::PyTuple_SetItem(tuple, index as ffi::Py_ssize_t, item.into_ptr());
            }
            Ok(instance)
        }
    }
}
