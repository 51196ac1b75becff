//! The text under the lexer: decoded, indexed by row on demand and, in a stream, trimmed.

mod codec;
pub(crate) mod encoding;
pub(crate) mod rows;
pub(crate) mod window;

use std::borrow::Cow;
use std::sync::OnceLock;

use self::encoding::{Encoding, Transcript};
use self::rows::Rows;
use crate::language::token::Position;

/// A whole input, or those lines of a stream that are still needed. Offsets are relative to
/// `text` unless they are called absolute.
#[derive(Clone, Default)]
pub(crate) struct Source<'a> {
    text: Cow<'a, str>,
    /// Where the first row starts: 3 after a BOM, which stays so that offsets match the file.
    start: usize,
    /// The bytes and rows that a stream has dropped.
    origin: usize,
    rows_dropped: usize,
    rows: OnceLock<Box<Rows>>,
    /// `None` for text input.
    encoding: Option<Encoding>,
    transcript: Option<Box<Transcript>>,
}

/// A place that an error may have to name after its text has been dropped.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Live(usize),
    Pinned(Place),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub absolute: usize,
    pub position: Position,
}

impl<'a> Source<'a> {
    #[inline]
    pub fn from_text(text: &'a str) -> Self {
        Self { text: Cow::Borrowed(text), ..Self::default() }
    }

    /// Borrows valid UTF-8 and decodes anything else.
    pub fn from_bytes(bytes: &'a [u8], encoding: Encoding) -> Self {
        let valid = encoding.borrow(bytes);
        let mut source = Self::from_text(valid.unwrap_or_default());
        source.set_encoding(encoding);
        if valid.is_none() {
            source.push_bytes(bytes);
        }
        source
    }

    pub fn into_owned(self) -> Source<'static> {
        Source { text: Cow::Owned(self.text.into_owned()), ..self }
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    #[inline]
    pub fn start(&self) -> usize {
        self.start
    }

    #[inline]
    pub fn origin(&self) -> usize {
        self.origin
    }

    #[inline]
    pub fn encoding(&self) -> Option<&Encoding> {
        self.encoding.as_ref()
    }

    pub fn transcript(&self) -> Option<&Transcript> {
        self.transcript.as_deref()
    }

    #[inline]
    pub fn rows(&self) -> &Rows {
        self.rows.get_or_init(|| Box::new(Rows::of(self.text.as_bytes(), self.start)))
    }

    /// The number of the row that has index 0 in [`Self::rows`].
    #[inline]
    pub fn first_row(&self) -> usize {
        self.rows_dropped + 1
    }

    /// The number of the last row that has any text, or 0.
    pub fn last_row(&self) -> usize {
        let last_is_empty = self.rows().starts().last() == Some(&(self.text.len() as u32));
        self.rows_dropped + self.rows().starts().len() - usize::from(last_is_empty)
    }

    pub fn position(&self, offset: usize) -> Position {
        self.position_in(self.rows().index_of(offset), offset)
    }

    /// The position of an offset whose row index is known.
    #[inline]
    pub fn position_in(&self, index: usize, offset: usize) -> Position {
        Position { row: self.first_row() + index, column: self.rows().column(index, offset) }
    }

    /// The offset at which row `index` starts, or the end of the text if there is no such row.
    #[inline]
    pub fn row_start(&self, index: usize) -> usize {
        self.rows().starts().get(index).map_or(self.text.len(), |&start| start as usize)
    }

    /// The row that holds `offset`, with its line end.
    pub fn row_around(&self, offset: usize) -> std::ops::Range<usize> {
        let index = self.rows().index_of(offset);
        self.row_start(index)..self.row_start(index + 1)
    }

    pub fn place(&self, anchor: Anchor) -> Place {
        match anchor {
            Anchor::Live(offset) => {
                Place { absolute: self.origin + offset, position: self.position(offset) }
            }
            Anchor::Pinned(place) => place,
        }
    }

    /// What `anchor` becomes once the text before `cut` is dropped.
    pub fn rebase(&self, anchor: Anchor, cut: usize) -> Anchor {
        match anchor {
            Anchor::Live(offset) if offset >= cut => Anchor::Live(offset - cut),
            _ => Anchor::Pinned(self.place(anchor)),
        }
    }

    /// To be called before any text is pushed.
    pub fn set_encoding(&mut self, encoding: Encoding) {
        self.start = encoding.bom_len();
        self.encoding = Some(encoding);
    }

    /// Decodes and appends whole lines.
    pub fn push_bytes(&mut self, bytes: &[u8]) {
        let (from, text) = (self.text.len(), self.text.to_mut());
        if let Some(encoding) = &self.encoding {
            self.transcript.get_or_insert_default().decode(encoding, bytes, text, self.origin);
        }
        if let Some(rows) = self.rows.get_mut() {
            rows.extend(text.as_bytes(), from);
        }
    }

    /// Appends what a `readline` gave. Like CPython, this counts no row for an LF inside it.
    pub fn push_line(&mut self, line: &str) {
        self.rows();
        let (from, text) = (self.text.len(), self.text.to_mut());
        text.push_str(line);
        if let Some(rows) = self.rows.get_mut() {
            rows.extend_by_line(text.as_bytes(), from);
        }
    }

    /// Drops the text before `cut`, which is the start of a row.
    pub fn drop_before(&mut self, cut: usize) {
        let index = self.rows().index_of(cut);
        match self.text.to_mut() {
            text if cut == text.len() => text.clear(),
            text => drop(text.drain(..cut)),
        }
        if let Some(rows) = self.rows.get_mut() {
            rows.drop_before(index, self.text.as_bytes());
        }
        self.start = 0;
        self.origin += cut;
        self.rows_dropped += index;
        if let Some(transcript) = &mut self.transcript {
            transcript.drop_before(self.origin);
        }
    }
}

#[inline]
pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[inline]
pub(crate) fn ends_with_line_end(bytes: &[u8]) -> bool {
    bytes.last().copied().is_some_and(is_line_end)
}

/// The length of the CRLF at `at`, or 1 for any other byte.
#[inline]
pub(crate) fn line_end_len(bytes: &[u8], at: usize) -> usize {
    1 + usize::from(bytes.get(at..at + 2) == Some(b"\r\n"))
}

/// The offset past the first line end at or after `from`, or the length.
pub(crate) fn end_of_line(bytes: &[u8], from: usize) -> usize {
    let found = memchr::memchr2(b'\n', b'\r', &bytes[from..]).map(|at| from + at);
    found.map_or(bytes.len(), |at| at + line_end_len(bytes, at))
}
