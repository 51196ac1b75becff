//! Copies a source with some spans replaced.

use std::ops::Range;

use crate::hardware::memory::OutOfMemory;
use crate::source::codec::{TO_ASCII, last_escape};

/// A span of the source and the ASCII text to put in its place.
pub(super) type Replacement = (Range<usize>, String);

pub(super) struct Splicer<'a> {
    source: &'a [u8],
    /// How much of the source is behind us.
    pub passed: usize,
    pub out: Vec<u8>,
    /// For ISO-2022-JP, the escape sequence that is in force at the end of `out`.
    escape: Option<&'a [u8]>,
    /// Whether a CR and an LF that come together must stay two line ends.
    pub keeps_lines: bool,
}

impl<'a> Splicer<'a> {
    pub fn new(source: &'a [u8], has_shifts: bool) -> Result<Self, OutOfMemory> {
        let (mut out, escape) = (Vec::new(), has_shifts.then_some(TO_ASCII));
        out.try_reserve(source.len() + 64)?;
        Ok(Self { source, passed: 0, out, escape, keeps_lines: false })
    }

    /// Spans come in order. `text` is in the source's encoding, and begins and ends in ASCII's set.
    #[inline]
    pub fn replace(&mut self, span: Range<usize>, text: &[u8]) -> Result<(), OutOfMemory> {
        let kept = &self.source[self.passed..span.start];
        self.passed = span.end;
        self.write(kept)?;
        let Some(before) = self.escape else { return self.write(text) };
        let at_start = last_escape(kept).unwrap_or(before);
        self.escape = Some(at_start);
        if !text.is_empty() {
            self.shift(TO_ASCII)?;
            self.write(text)?;
        }
        // What follows must decode as it did.
        self.shift(last_escape(&self.source[span]).unwrap_or(at_start))
    }

    pub fn finish(mut self) -> Result<Vec<u8>, OutOfMemory> {
        self.write(&self.source[self.passed..]).map(|()| self.out)
    }

    fn shift(&mut self, escape: &'a [u8]) -> Result<(), OutOfMemory> {
        if self.escape.replace(escape) == Some(escape) { Ok(()) } else { self.write(escape) }
    }

    #[inline]
    fn write(&mut self, piece: &[u8]) -> Result<(), OutOfMemory> {
        self.out.try_reserve(piece.len() + 1)?;
        match self.keeps_lines {
            true => append_apart(&mut self.out, piece),
            false => self.out.extend_from_slice(piece),
        }
        Ok(())
    }
}

/// Appends `piece` so that a CR and an LF that ended two lines do not become one line end.
pub(super) fn append_apart(out: &mut Vec<u8>, piece: &[u8]) {
    if out.ends_with(b"\r") && piece.starts_with(b"\n") {
        out.push(b' ');
    }
    out.extend_from_slice(piece);
}
