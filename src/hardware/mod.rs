//! What the other layers need of the CPU and of memory, which has nothing to do with Python.

pub(crate) mod memory;
pub(crate) mod offsets;
pub(crate) mod ranks;
pub(crate) mod vector;
