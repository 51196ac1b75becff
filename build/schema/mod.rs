//! `Grammar/Python.asdl`: the kinds of node, their fields and their typed views.

pub mod read;
pub mod write;
