//! Makes named tuples without running their Python-level `__new__`, and refills those that no one
//! else can see, as CPython's own `zip` and `enumerate` do.
//!
//! Making and freeing tuples would otherwise cost more than all else that goes into a token.
//! Refilling alone makes a `for` loop 1.4 times as fast.

use std::ffi::{c_int, c_void};
use std::marker::PhantomData;

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

pub struct TupleClass {
    class: Py<PyType>,
    /// Whether [`Self::is_bare`] works on this interpreter, and a count of one means one owner.
    can_refill: bool,
}

/// A tuple with no reference but the one borrowed here, so that changing it cannot be observed.
/// No Python code may run while one exists, since the collector could hand the tuple out.
pub struct Unshared<'a> {
    tuple: *mut ffi::PyObject,
    borrow: PhantomData<&'a mut ()>,
}

impl TupleClass {
    pub fn new(class: Bound<'_, PyType>) -> PyResult<Self> {
        let py = class.py();
        if !class.is_subclass_of::<PyTuple>()? {
            return Err(PyTypeError::new_err(format!("{class} is not a tuple class")));
        }
        let mut this = Self { class: class.unbind(), can_refill: false };
        let probe = this.instance(py, [])?;
        this.can_refill = cfg!(not(Py_GIL_DISABLED))
            && this.is_bare(&probe)
            && probe.setattr("probe", 0).is_ok()
            && !this.is_bare(&probe);
        Ok(this)
    }

    #[inline]
    pub fn instance<'py, const N: usize>(
        &self,
        py: Python<'py>,
        items: [Bound<'py, PyAny>; N],
    ) -> PyResult<Bound<'py, PyAny>> {
        // SAFETY: the class is a subclass of tuple, so the new object is a tuple of `N` null items
        // that no one else refers to. `PyTuple_SET_ITEM` takes over each reference.
        unsafe {
            let tuple = ffi::PyType_GenericAlloc(self.class.as_ptr().cast(), N as ffi::Py_ssize_t);
            let instance = Bound::from_owned_ptr_or_err(py, tuple)?;
            Unshared::claim(tuple);
            for (index, item) in items.into_iter().enumerate() {
                ffi::PyTuple_SET_ITEM(tuple, index as ffi::Py_ssize_t, item.into_ptr());
            }
            Ok(instance)
        }
    }

    /// Opens an instance for refilling, unless someone holds it or has left a mark on it.
    #[inline]
    pub fn unshared<'a>(
        &self,
        py: Python<'a>,
        instance: &'a mut Py<PyAny>,
    ) -> Option<Unshared<'a>> {
        // SAFETY: `is_bare` checks that the object is of the class, and so a tuple.
        unsafe {
            let is_ours = ffi::Py_REFCNT(instance.as_ptr()) == 1 && self.can_refill;
            (is_ours && self.is_bare(instance.bind(py))).then(|| Unshared::claim(instance.as_ptr()))
        }
    }

    /// Whether `object` is of this very class and has no `__dict__` yet. Asking for that would make
    /// one, but the collector's walk shows it: it comes before the class.
    #[inline]
    fn is_bare(&self, object: &Bound<PyAny>) -> bool {
        const FOUND_CLASS: c_int = 1;
        extern "C" fn compare_and_stop(referent: *mut ffi::PyObject, class: *mut c_void) -> c_int {
            if referent == class.cast() { FOUND_CLASS } else { -1 }
        }
        let class = self.class.as_ptr();
        // SAFETY: a type's `tp_traverse` may be called on its instances, with the GIL held.
        object.get_type_ptr() == class.cast()
            && unsafe {
                let traverse = (*object.get_type_ptr()).tp_traverse;
                traverse.is_some_and(|traverse| {
                    traverse(object.as_ptr(), compare_and_stop, class.cast()) == FOUND_CLASS
                })
            }
    }
}

impl Unshared<'_> {
    /// # Safety
    ///
    /// `tuple` must be a tuple with one reference, which the caller has to itself.
    #[inline]
    unsafe fn claim(tuple: *mut ffi::PyObject) -> Self {
        #[cfg(Py_3_14)]
        // SAFETY: it is a tuple, and -1 means that its hash is not known.
        unsafe {
            (*tuple.cast::<ffi::PyTupleObject>()).ob_hash = -1;
        }
        Self { tuple, borrow: PhantomData }
    }

    /// Replaces an item. The collector may have stopped tracking the tuple, so neither the old item
    /// nor the new may be able to run code or to form a cycle: numbers, strings and their tuples.
    #[inline]
    pub fn set(&mut self, index: usize, item: Bound<PyAny>) {
        let old = self.item(index);
        // SAFETY: `item` has checked the index. The slot takes over one reference and gives up one.
        unsafe {
            ffi::PyTuple_SET_ITEM(self.tuple, index as ffi::Py_ssize_t, item.into_ptr());
            ffi::Py_DECREF(old);
        }
    }

    /// Opens an item, if it is a plain tuple that only this one holds.
    #[inline]
    pub fn inner(&mut self, index: usize) -> Option<Unshared<'_>> {
        let item = self.item(index);
        // SAFETY: the item is a live object, and its one reference is borrowed through `self`.
        unsafe {
            (ffi::PyTuple_CheckExact(item) != 0 && ffi::Py_REFCNT(item) == 1)
                .then(|| Self::claim(item))
        }
    }

    #[inline]
    fn item(&self, index: usize) -> *mut ffi::PyObject {
        // SAFETY: `tuple` is a live tuple, and the index is checked.
        unsafe {
            assert!(index < ffi::PyTuple_GET_SIZE(self.tuple) as usize);
            ffi::PyTuple_GET_ITEM(self.tuple, index as ffi::Py_ssize_t)
        }
    }
}
