//! Reads a column of sources of any string or binary type, and cuts it into pieces of work.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use pylex::Tokens;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::options::Options;
use crate::tokens::Source;

/// The most bytes of one source. Its text and its tokens then fit Arrow's 32-bit offsets.
const MAX_SOURCE_LEN: usize = 1 << 30;
/// The most errors that one source reports, for the same reason.
pub const MAX_ERRORS: usize = 1 << 20;

/// A piece ends once it has this many bytes or rows. Each becomes one chunk of the result, which
/// keeps offsets far from overflowing, however large the column.
pub const PIECE_BYTES: usize = 1 << 20;
const PIECE_ROWS: usize = 1 << 16;

/// A null is `None`.
pub type Piece<'a> = Vec<Option<Source<'a>>>;

/// Fails with a message if the source, or its decoded text, is too long for a row.
pub fn lex_within_limit<'a>(source: Source<'a>, options: Options) -> Result<Tokens<'a>, String> {
    let tokens = (source.bytes().len() <= MAX_SOURCE_LEN).then(|| source.lex(options.lexer));
    let tokens = tokens.filter(|tokens| tokens.source().len() <= MAX_SOURCE_LEN);
    tokens.ok_or_else(|| {
        format!("source is larger than the limit of {MAX_SOURCE_LEN} bytes for Arrow")
    })
}

pub fn is_binary(data_type: &DataType) -> PyResult<bool> {
    match data_type {
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View | DataType::Null => Ok(false),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => Ok(true),
        other => Err(PyTypeError::new_err(format!(
            "sources must be a string or binary column, not {other}"
        ))),
    }
}

pub fn pieces(chunks: &[ArrayRef]) -> impl Iterator<Item = Piece<'_>> + Send {
    let mut rows =
        chunks.iter().flat_map(|chunk| (0..chunk.len()).map(move |index| source(chunk, index)));
    std::iter::from_fn(move || {
        let (mut piece, mut bytes) = (Vec::new(), 0);
        while bytes < PIECE_BYTES
            && piece.len() < PIECE_ROWS
            && let Some(row) = rows.next()
        {
            bytes += row.map_or(0, |source| source.bytes().len());
            piece.push(row);
        }
        (!piece.is_empty()).then_some(piece)
    })
}

fn source(chunk: &ArrayRef, index: usize) -> Option<Source<'_>> {
    Some(match chunk.data_type() {
        _ if chunk.is_null(index) => return None,
        DataType::Utf8 => Source::Text(chunk.as_string::<i32>().value(index)),
        DataType::LargeUtf8 => Source::Text(chunk.as_string::<i64>().value(index)),
        DataType::Utf8View => Source::Text(chunk.as_string_view().value(index)),
        DataType::Binary => Source::Bytes(chunk.as_binary::<i32>().value(index)),
        DataType::LargeBinary => Source::Bytes(chunk.as_binary::<i64>().value(index)),
        DataType::BinaryView => Source::Bytes(chunk.as_binary_view().value(index)),
        _ => return None,
    })
}
