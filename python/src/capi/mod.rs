//! What only CPython's C API offers. This is the crate's only `unsafe` code.
#![allow(unsafe_code)]

pub mod buffers;
pub mod instances;
pub mod objects;
pub mod pending;
pub mod tuples;
