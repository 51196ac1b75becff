//! Reads a column of sources of any string or binary type, and cuts it into pieces of work.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryArray, LargeBinaryArray};
use arrow_schema::DataType;
use pylex::Tokens;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::options::Options;

/// The most bytes of one source. Its text and its tokens then fit Arrow's 32-bit offsets.
const MAX_SOURCE_LEN: usize = 1 << 30;
/// The most errors that one source reports, for the same reason.
pub const MAX_ERRORS: usize = 1 << 20;

/// A piece ends once it has this many bytes or rows. Each becomes one chunk of the result, which
/// keeps offsets far from overflowing, however large the column.
pub const PIECE_BYTES: usize = 1 << 20;
const PIECE_ROWS: usize = 1 << 16;

/// A null is `None`.
pub type Piece<'a> = Vec<Option<&'a [u8]>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Binary,
}

/// Strings are held as bytes too: nothing has checked that they are UTF-8, and Spark's need not be.
pub struct Sources {
    pub form: Form,
    chunks: Vec<ArrayRef>,
}

impl Sources {
    pub fn new(chunks: &[ArrayRef], data_type: &DataType) -> PyResult<Self> {
        let form = match data_type {
            DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View | DataType::Null => {
                Form::Text
            }
            DataType::Binary | DataType::LargeBinary | DataType::BinaryView => Form::Binary,
            other => {
                let message = format!("sources must be a string or binary column, not {other}");
                return Err(PyTypeError::new_err(message));
            }
        };
        Ok(Self { form, chunks: chunks.iter().map(as_binary).collect() })
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> + Send {
        let mut rows = self
            .chunks
            .iter()
            .flat_map(|chunk| (0..chunk.len()).map(move |index| row(chunk, index)));
        std::iter::from_fn(move || {
            let (mut piece, mut bytes) = (Vec::new(), 0);
            while bytes < PIECE_BYTES
                && piece.len() < PIECE_ROWS
                && let Some(row) = rows.next()
            {
                bytes += row.map_or(0, <[u8]>::len);
                piece.push(row);
            }
            (!piece.is_empty()).then_some(piece)
        })
    }
}

fn as_binary(chunk: &ArrayRef) -> ArrayRef {
    match chunk.data_type() {
        DataType::Utf8 => Arc::new(BinaryArray::from(chunk.as_string::<i32>().clone())),
        DataType::LargeUtf8 => Arc::new(LargeBinaryArray::from(chunk.as_string::<i64>().clone())),
        DataType::Utf8View => Arc::new(chunk.as_string_view().clone().to_binary_view()),
        _ => chunk.clone(),
    }
}

fn row(chunk: &ArrayRef, index: usize) -> Option<&[u8]> {
    match chunk.data_type() {
        _ if chunk.is_null(index) => None,
        DataType::Binary => Some(chunk.as_binary::<i32>().value(index)),
        DataType::LargeBinary => Some(chunk.as_binary::<i64>().value(index)),
        DataType::BinaryView => Some(chunk.as_binary_view().value(index)),
        _ => None,
    }
}

/// Fails with a message if the source is a string that is not UTF-8, or is too long for a row.
pub fn lex_row(source: &[u8], form: Form, options: Options) -> Result<Tokens<'_>, String> {
    let within_limit = |len| match len {
        ..=MAX_SOURCE_LEN => Ok(()),
        _ => Err(format!("source is larger than the limit of {MAX_SOURCE_LEN} bytes for Arrow")),
    };
    within_limit(source.len())?;
    let tokens = match form {
        Form::Binary => options.lexer.lex_bytes(source),
        Form::Text => options
            .lexer
            .lex(simdutf8::compat::from_utf8(source).map_err(|error| error.to_string())?),
    };
    within_limit(tokens.source().len()).map(|()| tokens)
}
