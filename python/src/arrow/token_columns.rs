//! Builds the chosen columns of a table with one row for each token.

use std::sync::{Arc, LazyLock};

use arrow_array::{ArrayRef, DictionaryArray, Int8Array, Int32Array, StringArray};
use arrow_buffer::{BooleanBuffer, OffsetBuffer};
use pylex::{Keyword, Kind, OutOfMemory, Position, Tokens};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Type,
    ExactType,
    Text,
    Keyword,
    StartRow,
    StartColumn,
    EndRow,
    EndColumn,
    StartByte,
    EndByte,
}

const NAMES: [(&str, Attribute); 10] = [
    ("type", Attribute::Type),
    ("exact_type", Attribute::ExactType),
    ("text", Attribute::Text),
    ("keyword", Attribute::Keyword),
    ("start_row", Attribute::StartRow),
    ("start_column", Attribute::StartColumn),
    ("end_row", Attribute::EndRow),
    ("end_column", Attribute::EndColumn),
    ("start_byte", Attribute::StartByte),
    ("end_byte", Attribute::EndByte),
];

impl Attribute {
    pub fn parse(name: &str) -> PyResult<Self> {
        NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(|| {
            let names = NAMES.map(|entry| entry.0).join(", ");
            PyValueError::new_err(format!("no column {name:?}; a token has {names}"))
        })
    }
}

/// The type of a row that stands for an error. Its key follows those of the kinds.
const ERROR_TYPE: &str = "ERROR";
const NO_KEYWORD: i8 = 2;
/// Most tokens are no longer, and a copy of fixed size is faster than one that fits.
const USUAL: usize = 32;

static TYPES: LazyLock<ArrayRef> = LazyLock::new(|| {
    Arc::new(StringArray::from_iter_values(
        Kind::ALL.iter().map(|kind| kind.name()).chain([ERROR_TYPE]),
    ))
});
static KEYWORDS: LazyLock<ArrayRef> =
    LazyLock::new(|| Arc::new(StringArray::from_iter_values(Keyword::ALL.map(Keyword::name))));

/// The vectors of columns that were not chosen stay empty.
#[derive(Default)]
pub struct TokenColumns {
    /// Bit `column as u16` is set for each chosen one.
    chosen: u16,
    pub len: usize,
    types: Vec<i8>,
    exact_types: Vec<i8>,
    keywords: Vec<i8>,
    text: Vec<u8>,
    text_offsets: Vec<i32>,
    /// Start row, start column, end row and end column.
    positions: [Vec<i32>; 4],
    bytes: [Vec<i32>; 2],
}

impl TokenColumns {
    pub fn new(columns: impl IntoIterator<Item = Attribute>) -> Self {
        let chosen = columns.into_iter().fold(0, |chosen, column| chosen | 1 << column as u16);
        Self { chosen, text_offsets: vec![0], ..Self::default() }
    }

    fn has(&self, column: Attribute) -> bool {
        self.chosen >> column as u16 & 1 == 1
    }

    fn has_positions(&self) -> bool {
        [Attribute::StartRow, Attribute::StartColumn, Attribute::EndRow, Attribute::EndColumn]
            .iter()
            .any(|&it| self.has(it))
    }

    /// Makes room for the likely tokens of this much source, which spares copying as columns grow.
    pub fn expect(&mut self, source_bytes: usize) {
        let room = |is_chosen| if is_chosen { source_bytes / 4 } else { 0 };
        let (text, positions) = (room(self.has(Attribute::Text)), room(self.has_positions()));
        self.text.reserve(5 * text);
        self.text_offsets.reserve(text);
        self.positions.iter_mut().for_each(|column| column.reserve(positions));
    }

    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    /// Makes room for the tokens and the errors of a source, so that adding them cannot abort.
    fn reserve(&mut self, tokens: &Tokens) -> Result<(), OutOfMemory> {
        use Attribute::*;
        let rows = tokens.len() + tokens.errors().len() + 1;
        let room = |is_chosen| if is_chosen { rows } else { 0 };
        self.types.try_reserve(room(self.has(Type)))?;
        self.exact_types.try_reserve(room(self.has(ExactType)))?;
        self.keywords.try_reserve(room(self.has(Keyword)))?;
        self.bytes[0].try_reserve(room(self.has(StartByte)))?;
        self.bytes[1].try_reserve(room(self.has(EndByte)))?;
        if self.has(Text) {
            self.text_offsets.try_reserve(rows)?;
            self.text.try_reserve(text_room(tokens))?;
        }
        if self.has_positions() {
            self.positions.iter_mut().try_for_each(|column| column.try_reserve(rows))?;
            tokens.index_rows()?;
        }
        Ok(())
    }

    /// Adds all the tokens, or none.
    pub fn extend(&mut self, tokens: &Tokens) -> Result<(), OutOfMemory> {
        self.reserve(tokens)?;
        let (kinds, starts, ends) = tokens.columns();
        if self.has(Attribute::Type) {
            self.types.extend(tokens.iter().map(|token| token.kind.generic() as i8));
        }
        if self.has(Attribute::ExactType) {
            self.exact_types.extend_from_slice(bytemuck::cast_slice(kinds));
        }
        if self.has(Attribute::Keyword) {
            self.keywords
                .extend(tokens.words().map(|word| word.map_or(NO_KEYWORD, |it| it.status() as i8)));
        }
        if self.has(Attribute::Text) {
            self.extend_text(tokens);
        }
        if self.has_positions() {
            let [start_rows, start_columns, end_rows, end_columns] =
                self.positions.each_mut().map(|column| {
                    column.resize(self.len + tokens.len(), 0);
                    &mut column[self.len..][..tokens.len()]
                });
            for (index, it) in tokens.located().enumerate() {
                (start_rows[index], start_columns[index]) =
                    (it.start.row as i32, it.start.column as i32);
                (end_rows[index], end_columns[index]) = (it.end.row as i32, it.end.column as i32);
            }
        }
        for (index, column, offsets) in
            [(0, Attribute::StartByte, starts), (1, Attribute::EndByte, ends)]
        {
            if self.has(column) {
                self.bytes[index]
                    .extend(offsets.iter().map(|&at| tokens.input_offset(at as usize) as i32));
            }
        }
        self.len += tokens.len();
        Ok(())
    }

    fn extend_text(&mut self, tokens: &Tokens) {
        let (source, mut end) = (tokens.source().as_bytes(), self.text.len());
        self.text.resize(end + text_room(tokens), 0);
        let text = &mut self.text[..];
        self.text_offsets.extend(tokens.iter().map(|token| {
            let (span, out) = (token.span(), &mut text[end..]);
            end += match source[span.start..].first_chunk::<USUAL>() {
                Some(usual) if span.len() <= USUAL && token.kind != Kind::ENCODING => {
                    out[..USUAL].copy_from_slice(usual);
                    span.len()
                }
                _ => {
                    let whole = tokens.text(token).as_bytes();
                    out[..whole.len()].copy_from_slice(whole);
                    whole.len()
                }
            };
            end as i32
        }));
        self.text.truncate(end);
    }

    /// Adds a row that stands for an error at a position and a byte offset.
    pub fn push_error(&mut self, at: Position, offset: usize) {
        let key = Kind::ALL.len() as i8;
        self.types.push(key);
        self.exact_types.push(key);
        self.keywords.push(NO_KEYWORD);
        self.text_offsets.push(self.text.len() as i32);
        let numbers = [at.row, at.column, at.row, at.column, offset, offset];
        for (column, number) in self.positions.iter_mut().chain(&mut self.bytes).zip(numbers) {
            column.push(number as i32);
        }
        self.len += 1;
    }

    /// Moves a chosen column out.
    pub fn take(&mut self, column: Attribute) -> ArrayRef {
        use std::mem::take;
        let dictionary = |keys: Int8Array, values: &ArrayRef| -> ArrayRef {
            Arc::new(DictionaryArray::new(keys, values.clone()))
        };
        let numbers =
            |values: &mut Vec<i32>| -> ArrayRef { Arc::new(Int32Array::from(take(values))) };
        match column {
            Attribute::Type => dictionary(take(&mut self.types).into(), &TYPES),
            Attribute::ExactType => dictionary(take(&mut self.exact_types).into(), &TYPES),
            Attribute::Keyword => {
                let mut keys = take(&mut self.keywords);
                let valid =
                    BooleanBuffer::collect_bool(keys.len(), |index| keys[index] != NO_KEYWORD);
                // Some readers look a key up before they check that it is valid.
                keys.iter_mut().for_each(|key| *key %= NO_KEYWORD);
                dictionary(Int8Array::new(keys.into(), Some(valid.into())), &KEYWORDS)
            }
            Attribute::Text => {
                let offsets = OffsetBuffer::new(take(&mut self.text_offsets).into());
                Arc::new(StringArray::new(offsets, take(&mut self.text).into(), None))
            }
            Attribute::StartRow => numbers(&mut self.positions[0]),
            Attribute::StartColumn => numbers(&mut self.positions[1]),
            Attribute::EndRow => numbers(&mut self.positions[2]),
            Attribute::EndColumn => numbers(&mut self.positions[3]),
            Attribute::StartByte => numbers(&mut self.bytes[0]),
            Attribute::EndByte => numbers(&mut self.bytes[1]),
        }
    }
}

fn text_room(tokens: &Tokens) -> usize {
    tokens.source().len() + tokens.encoding().map_or(0, |encoding| encoding.name().len()) + USUAL
}

/// Checks that some columns were chosen, and none twice.
pub fn check_distinct(names: &[String]) -> PyResult<()> {
    match names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
        Some((_, name)) => Err(PyValueError::new_err(format!("column {name:?} is chosen twice"))),
        None if names.is_empty() => Err(PyValueError::new_err("no columns are chosen")),
        None => Ok(()),
    }
}
