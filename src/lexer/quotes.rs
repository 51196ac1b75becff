//! Quotes, and the search for the end of a string.

use fearless_simd::Simd;

use crate::hardware::vector::find;
use crate::source::lines::{ends_with_line_end, line_end_len};

/// The quotes that open and close a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quotes {
    pub byte: u8,
    pub triple: bool,
}

/// Where the search through a string's text stopped.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    /// At one of the bytes asked for, or at a line end (perhaps an implied one) that single quotes
    /// do not allow.
    At(usize),
    /// The text goes on past the window.
    Beyond,
}

/// How a string ends.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Closed(usize),
    /// At this line end, without its quote.
    Broken(usize),
    Beyond,
}

impl Quotes {
    #[inline(always)]
    pub fn opening_at(bytes: &[u8], at: usize) -> Self {
        let byte = bytes[at];
        Self { byte, triple: Self { byte, triple: true }.are_at(bytes, at) }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        if self.triple { 3 } else { 1 }
    }

    /// Whether the quote byte at `at` begins these quotes.
    #[inline(always)]
    pub fn are_at(self, bytes: &[u8], at: usize) -> bool {
        !self.triple || bytes.get(at + 1..at + 3) == Some(&[self.byte; 2])
    }

    /// Finds the next quote byte, backslash or forbidden line end, or brace if `BRACES`.
    #[inline(always)]
    pub fn next_stop<S: Simd, const BRACES: bool>(
        self,
        simd: S,
        bytes: &[u8],
        from: usize,
    ) -> Stop {
        let quote = self.byte;
        let at = match (self.triple, BRACES) {
            (false, false) => find(simd, bytes, from, [quote, b'\\', b'\n', b'\r']),
            (true, false) => find(simd, bytes, from, [quote, b'\\']),
            (false, true) => find(simd, bytes, from, [quote, b'\\', b'{', b'}', b'\n', b'\r']),
            (true, true) => find(simd, bytes, from, [quote, b'\\', b'{', b'}']),
        };
        // `from` is past the end if a backslash has escaped the implied line end.
        if at == bytes.len() && (self.triple || from > at || ends_with_line_end(bytes)) {
            return Stop::Beyond;
        }
        Stop::At(at)
    }

    /// Finds the end of a plain string whose text goes on at `from`.
    #[inline(always)]
    pub(super) fn find_ending<S: Simd>(self, simd: S, bytes: &[u8], mut from: usize) -> Ending {
        loop {
            let Stop::At(at) = self.next_stop::<S, false>(simd, bytes, from) else {
                return Ending::Beyond;
            };
            from = match bytes.get(at) {
                Some(&byte) if byte == self.byte => match self.are_at(bytes, at) {
                    true => return Ending::Closed(at + self.len()),
                    false => at + 1,
                },
                Some(b'\\') => skip_escape(bytes, at),
                _ => return Ending::Broken(at),
            };
        }
    }

    /// Whether `text`, which starts outside any escape, holds an escaped quote.
    pub fn are_escaped_in(self, text: &[u8]) -> bool {
        let mut bytes = text.iter();
        while let Some(&byte) = bytes.next() {
            if byte == b'\\' && bytes.next() == Some(&self.byte) {
                return true;
            }
        }
        false
    }
}

/// The offset past the backslash at `at` and what it protects.
#[inline(always)]
pub(crate) fn skip_escape(bytes: &[u8], at: usize) -> usize {
    at + 1 + line_end_len(bytes, at + 1)
}
