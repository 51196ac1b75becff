//! What a `Tokens` shares with its `Token`s and buffers. It holds no object that can form a cycle.

use std::collections::HashMap;
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, PoisonError};

use pylex::{Located, Token};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::no_memory;

/// A longer line is made once, or the tokens of one long line would cost quadratic time and memory.
const MAX_COPIED_LINE: usize = 160;

pub struct Lexed {
    pub tokens: Holder,
    /// By their address and length in the source.
    long_lines: Mutex<HashMap<(usize, usize), Py<PyString>>>,
}

/// Tokens alone, or those that a tree has.
pub enum Holder {
    Tokens(pylex::Tokens<'static>),
    Tree(Arc<pylex::Tree<'static>>),
}

impl Deref for Holder {
    type Target = pylex::Tokens<'static>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Tokens(tokens) => tokens,
            Self::Tree(tree) => tree.tokens(),
        }
    }
}

impl Lexed {
    pub fn new(tokens: Holder) -> Self {
        Self { tokens, long_lines: Mutex::default() }
    }

    pub fn locate(&self, token: Token) -> PyResult<Located> {
        self.tokens.index_rows().map_err(no_memory)?;
        Ok(self.tokens.locate(token))
    }

    pub fn line<'py>(&self, py: Python<'py>, token: Token) -> PyResult<Bound<'py, PyString>> {
        self.tokens.index_rows().map_err(no_memory)?;
        let line = self.tokens.line(token).as_bytes();
        if line.len() <= MAX_COPIED_LINE {
            return PyString::from_bytes(py, line);
        }
        let key = (line.as_ptr().addr(), line.len());
        let lines = || self.long_lines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lines().get(&key) {
            return Ok(known.bind(py).clone());
        }
        let made = PyString::from_bytes(py, line)?;
        lines().insert(key, made.clone().unbind());
        Ok(made)
    }
}

/// A span as it indexes what the caller passed: a `str` by code points, and bytes as they were.
pub fn in_source(tokens: &pylex::Tokens, span: Range<usize>) -> PyResult<(usize, usize)> {
    if tokens.encoding().is_some() {
        return Ok((tokens.input_offset(span.start), tokens.input_offset(span.end)));
    }
    tokens.index_rows().map_err(no_memory)?;
    Ok((tokens.char_offset(span.start), tokens.char_offset(span.end)))
}
