//! The text under the lexer: decoded, indexed by row on demand and, in a stream, trimmed.

pub(crate) mod codec;
pub(crate) mod encoding;
pub(crate) mod lines;
pub(crate) mod rows;
mod survey;
mod transcript;
pub(crate) mod window;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use self::encoding::Encoding;
use self::lines::{count_line_ends, end_of_line, line_end_len, start_of_line};
use self::rows::Rows;
use self::survey::Survey;
use self::transcript::Transcript;
use crate::hardware::memory::{OutOfMemory, push_str};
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
    is_free_of_nul: bool,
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

    /// Starts on text that will all come through [`Self::push_line`].
    pub fn for_lines() -> Self {
        const USUAL_DOCSTRING: usize = 1000;
        Self {
            text: String::with_capacity(USUAL_DOCSTRING).into(),
            is_free_of_nul: true,
            ..Self::default()
        }
    }

    /// Starts on byte input. The text is all of it if it needs no decoding, and otherwise empty.
    #[inline]
    pub fn with_encoding(text: Cow<'a, str>, encoding: Encoding) -> Self {
        Self { text, start: encoding.bom_len(), encoding: Some(encoding), ..Self::default() }
    }

    /// The text, if it is the caller's own.
    pub fn borrowed_text(&self) -> Option<&'a str> {
        if let Cow::Borrowed(text) = self.text { Some(text) } else { None }
    }

    pub fn into_owned(self) -> Source<'static> {
        Source { text: Cow::Owned(self.text.into_owned()), ..self }
    }

    pub fn try_into_owned(self) -> Result<Source<'static>, OutOfMemory> {
        let Some(text) = self.borrowed_text() else { return Ok(self.into_owned()) };
        let mut copy = String::new();
        push_str(&mut copy, text).map(|()| Source { text: copy.into(), ..self })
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

    /// Whether the text is known to hold no NUL.
    #[inline]
    pub fn is_free_of_nul(&self) -> bool {
        self.is_free_of_nul
    }

    /// The byte that did not decode, if the NUL at `offset` stands for one.
    pub fn undecodable_at(&self, offset: usize) -> Option<u8> {
        self.transcript.as_ref()?.undecodable_at(offset)
    }

    /// The offset in the input's own bytes.
    #[inline]
    pub fn input_offset(&self, offset: usize) -> usize {
        self.transcript.as_ref().map_or(self.origin + offset, |it| it.input_offset(offset))
    }

    /// The bytes that the text came from, if they are at hand.
    pub fn input(&self) -> Option<&[u8]> {
        self.transcript.as_ref().map_or(Some(self.text.as_bytes()), |it| it.input.as_deref())
    }

    /// Notes the bytes that have been decoded, if there is room for them.
    pub fn keep_input(&mut self, bytes: &[u8]) {
        let mut input = Vec::new();
        if let Some(transcript) = &mut self.transcript
            && input.try_reserve_exact(bytes.len()).is_ok()
        {
            input.extend_from_slice(bytes);
            transcript.input = Some(input);
        }
    }

    /// Builds the index of rows, unless it is there.
    pub fn index_rows(&self) -> Result<&Rows, OutOfMemory> {
        if let Some(rows) = self.rows.get() {
            return Ok(rows);
        }
        let rows = Box::new(Rows::of(self.text.as_bytes(), self.start)?);
        Ok(self.rows.get_or_init(|| rows))
    }

    #[inline]
    pub fn rows(&self) -> &Rows {
        match self.rows.get() {
            Some(rows) => rows,
            None => self.index_rows().expect("no memory for the index of rows"),
        }
    }

    /// The number of the row that has index 0 in [`Self::rows`].
    #[inline]
    pub fn first_row(&self) -> usize {
        self.rows_dropped + 1
    }

    /// The number of the last row that has any text, or 0.
    pub fn last_row(&self) -> usize {
        let end = self.position(self.text.len());
        end.row - usize::from(end.column == 0)
    }

    /// Without an index this counts from the start. That takes no memory, and suits a lone error.
    pub fn position(&self, offset: usize) -> Position {
        if let Some(rows) = self.rows.get() {
            return self.position_in(rows.index_of(offset), offset);
        }
        let row_start = self.start_of_row(offset);
        let before = &self.text[row_start..self.text.ceil_char_boundary(offset).max(row_start)];
        let row = self.first_row() + count_line_ends(&self.text.as_bytes()[..row_start]);
        Position { row, column: before.chars().count() }
    }

    #[inline]
    pub fn start_of_row(&self, offset: usize) -> usize {
        match self.rows.get() {
            Some(rows) => rows.starts()[rows.advance(0, offset)] as usize,
            None => self.find_start_of_row(offset),
        }
    }

    fn find_start_of_row(&self, offset: usize) -> usize {
        let (bytes, offset) = (self.text.as_bytes(), offset.min(self.text.len()));
        let splits_crlf = offset > 0 && line_end_len(bytes, offset - 1) == 2;
        start_of_line(bytes, 0..offset - usize::from(splits_crlf)).max(self.start.min(bytes.len()))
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
    pub fn row_around(&self, offset: usize) -> Range<usize> {
        let Some(rows) = self.rows.get() else {
            let start = self.start_of_row(offset);
            return start..end_of_line(self.text.as_bytes(), start);
        };
        let index = rows.index_of(offset);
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

    /// Decodes and appends whole lines. It gives up `patience` bytes after one that is undecodable.
    pub fn push_bytes(&mut self, bytes: &[u8], patience: usize) -> Result<(), OutOfMemory> {
        let (from, text) = (self.text.len(), self.text.to_mut());
        if let Some(Encoding { codec, .. }) = self.encoding {
            self.transcript.get_or_insert_default().decode(codec, bytes, text, patience)?;
        }
        self.rows.get_mut().map_or(Ok(()), |rows| rows.extend(text.as_bytes(), from))
    }

    /// Appends what a `readline` gave. Like CPython, this counts no row for an LF inside it.
    #[inline(always)]
    pub fn push_line(&mut self, line: &str) -> Result<(), OutOfMemory> {
        if self.rows.get().is_none() {
            self.index_rows()?;
        }
        let survey = Survey::of(line.as_bytes());
        if survey.has_cr_or_nul {
            self.is_free_of_nul &= memchr::memchr(0, line.as_bytes()).is_none();
        }
        let text = self.text.to_mut();
        push_str(text, line)?;
        let Some(rows) = self.rows.get_mut() else { return Ok(()) };
        rows.extend_by_line(text.as_bytes(), line.as_bytes(), survey)
    }

    /// Lets go of the text, which could not be lexed.
    pub fn release(&mut self) {
        *self = Self { encoding: self.encoding.take(), ..Self::default() };
    }

    /// Drops the text before `cut`, which is the start of a row.
    #[inline(always)]
    pub fn drop_before(&mut self, cut: usize) {
        let dropped = match self.rows.get_mut() {
            Some(rows) if cut == self.text.len() => {
                self.text.to_mut().clear();
                rows.clear()
            }
            _ => self.drop_some_rows(cut),
        };
        self.start = 0;
        self.origin += cut;
        self.rows_dropped += dropped;
        if let Some(transcript) = &mut self.transcript {
            transcript.drop_before(cut);
        }
    }

    /// Returns how many there were.
    #[inline(never)]
    fn drop_some_rows(&mut self, cut: usize) -> usize {
        let dropped = self.position(cut).row - self.first_row();
        self.text.to_mut().drain(..cut);
        if let Some(rows) = self.rows.get_mut() {
            rows.drop_before(dropped, self.text.as_bytes());
        }
        dropped
    }
}
