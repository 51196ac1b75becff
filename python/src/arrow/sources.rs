//! Reads a column of sources of any string or binary type, and cuts it into pieces of work.

use std::io::ErrorKind;
use std::iter::from_fn;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryArray, LargeBinaryArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use pylex::batch::FileError;
use pylex::{Lexer, OutOfMemory, Tokens};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::source::Source;

/// The most bytes of one source. Its text and its tokens then fit Arrow's 32-bit offsets.
const MAX_SOURCE_LEN: usize = 1 << 30;

/// A piece ends once it has this many bytes or rows. Each becomes one chunk of the result, which
/// keeps offsets far from overflowing, however large the column.
pub const PIECE_BYTES: usize = 1 << 20;
const PIECE_ROWS: usize = 1 << 16;

/// The class of the entry that counts the errors past the cap.
pub const OMITTED: &str = "Omitted";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Binary,
}

impl Form {
    fn of(data_type: &DataType) -> Option<Self> {
        use DataType::*;
        match data_type {
            Utf8 | LargeUtf8 | Utf8View | Null => Some(Self::Text),
            Binary | LargeBinary | BinaryView => Some(Self::Binary),
            Dictionary(_, values) if !matches!(**values, Dictionary(..)) => Self::of(values),
            _ => None,
        }
    }
}

pub struct Sources {
    pub form: Form,
    chunks: Vec<Chunk>,
}

struct Chunk {
    len: usize,
    nulls: Option<NullBuffer>,
    /// Strings are held as bytes too: nothing has checked that they are UTF-8, and Spark's need not be.
    values: ArrayRef,
    /// For a dictionary, the index of each row in `values`.
    keys: Option<Vec<usize>>,
}

/// Some rows in a row, which may lie in several chunks.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    chunk: usize,
    row: usize,
    len: usize,
}

impl Sources {
    pub fn new(chunks: &[ArrayRef], data_type: &DataType) -> PyResult<Self> {
        let refusal = || format!("sources must be a string or binary column, not {data_type}");
        let form = Form::of(data_type).ok_or_else(|| PyTypeError::new_err(refusal()))?;
        Ok(Self { form, chunks: chunks.iter().map(Chunk::new).collect() })
    }

    pub fn pieces(self: Arc<Self>) -> impl Iterator<Item = Piece> + Send {
        let (mut chunk, mut row) = (0, 0);
        from_fn(move || {
            let (mut piece, mut bytes) = (Piece { chunk, row, len: 0 }, 0);
            while bytes < PIECE_BYTES
                && piece.len < PIECE_ROWS
                && let Some(current) = self.chunks.get(chunk)
            {
                if row == current.len {
                    (chunk, row) = (chunk + 1, 0);
                } else {
                    bytes += current.row(row).map_or(0, <[u8]>::len);
                    (piece.len, row) = (piece.len + 1, row + 1);
                }
            }
            (piece.len > 0).then_some(piece)
        })
    }

    /// A null is `None`.
    pub fn rows(&self, piece: Piece) -> Vec<Option<&[u8]>> {
        let chunks = self.chunks[piece.chunk..].iter().enumerate();
        let rows = chunks.flat_map(|(index, chunk)| {
            (if index == 0 { piece.row } else { 0 }..chunk.len).map(|row| chunk.row(row))
        });
        rows.take(piece.len).collect()
    }
}

impl Chunk {
    fn new(array: &ArrayRef) -> Self {
        let dictionary = array.as_any_dictionary_opt();
        let values = dictionary.map_or(array, |it| it.values());
        // With no values every row is null, and `normalized_keys` would panic.
        let keys = dictionary.filter(|_| !values.is_empty()).map(|it| it.normalized_keys());
        Self { len: array.len(), nulls: array.logical_nulls(), values: as_binary(values), keys }
    }

    fn row(&self, row: usize) -> Option<&[u8]> {
        let (values, index) = (&self.values, self.keys.as_ref().map_or(row, |keys| keys[row]));
        match values.data_type() {
            _ if self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) => None,
            DataType::Binary => Some(values.as_binary::<i32>().value(index)),
            DataType::LargeBinary => Some(values.as_binary::<i64>().value(index)),
            DataType::BinaryView => Some(values.as_binary_view().value(index)),
            _ => None,
        }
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

/// Why a source has no result at all.
pub struct Refusal {
    pub class: &'static str,
    pub message: String,
}

impl From<OutOfMemory> for Refusal {
    fn from(error: OutOfMemory) -> Self {
        Self { class: "MemoryError", message: error.to_string() }
    }
}

impl From<&FileError> for Refusal {
    fn from(error: &FileError) -> Self {
        Self::of_file(error.cause.kind(), error.reason())
    }
}

impl Refusal {
    pub fn of_file(kind: ErrorKind, message: String) -> Self {
        match kind {
            ErrorKind::OutOfMemory => OutOfMemory.into(),
            _ => Self { class: "OSError", message },
        }
    }
}

/// Fails on a string that is not UTF-8, and on a source that is too long for a row.
pub fn read_row(source: &[u8], form: Form) -> Result<Source<'_>, Refusal> {
    within_limit(source.len())?;
    match form {
        Form::Binary => Ok(Source::Bytes(source)),
        Form::Text => simdutf8::compat::from_utf8(source).map(Source::Text).map_err(invalid),
    }
}

/// Fails if the source was refused, or has grown too long in decoding.
pub fn admit(tokens: &Tokens) -> Result<(), Refusal> {
    match tokens.refusal() {
        Some(error) => Err(Refusal { class: error.class.name(), message: error.kind.to_string() }),
        None => within_limit(tokens.source().len()),
    }
}

pub fn lex_row(source: Source<'_>, lexer: Lexer) -> Result<Tokens<'_>, Refusal> {
    let tokens = source.lex(lexer);
    admit(&tokens).map(|()| tokens)
}

fn within_limit(len: usize) -> Result<(), Refusal> {
    match len {
        ..=MAX_SOURCE_LEN => Ok(()),
        _ => Err(invalid(format!(
            "source is larger than the limit of {MAX_SOURCE_LEN} bytes for Arrow"
        ))),
    }
}

pub fn invalid(cause: impl ToString) -> Refusal {
    Refusal { class: "ValueError", message: cause.to_string() }
}
