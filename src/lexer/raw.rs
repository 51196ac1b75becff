//! The flat arrays in which the scan hands tokens and faults to the layout pass.

use std::collections::VecDeque;
use std::ops::Range;

use super::scan::classify::CHUNK;
use crate::language::error::{Error, Warning};
use crate::language::token::Kind;
use crate::machine::vector::BLOCK;

/// Codes in the kind column that are no tokens but instructions to the layout pass.
pub(crate) mod marker {
    /// The lowest marker.
    pub const FIRST: u8 = 120;
    /// Report the next fault, after checking the line's indentation.
    pub const FAULT: u8 = FIRST;
    /// Report the next fault at once.
    pub const URGENT_FAULT: u8 = FIRST + 1;
    /// A backslash and a line end.
    pub const JOIN: u8 = FIRST + 2;
    /// The text of a type comment.
    pub const TYPE_COMMENT: u8 = FIRST + 3;
    /// The tag of a `# type: ignore`.
    pub const TYPE_IGNORE: u8 = FIRST + 4;
    /// A string begins that may end in a later window. Its line's INDENT is due now.
    pub const OPEN_STRING: u8 = FIRST + 6;
}

const _: () = assert!(Kind::ALL.len() <= marker::FIRST as usize);

/// The scan adds no more once there are this many tokens.
const FULL: usize = 1024;
/// Room for a chunk that is all tokens, and for vector stores and loads past the last token.
const CAPACITY: usize = FULL + CHUNK + 2 * BLOCK;

/// One batch, small enough to stay in the L1 cache. Every line end is a NEWLINE here.
pub(crate) struct RawTokens {
    pub kinds: [u8; CAPACITY],
    pub starts: [u32; CAPACITY],
    pub ends: [u32; CAPACITY],
    pub len: usize,
    /// Set unless all indentation is known to be spaces, whose width is their length.
    pub odd_blanks: bool,
}

/// What the fault markers stand for, in their order, and the warnings.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub faults: VecDeque<Error>,
    pub warnings: Vec<Warning>,
}

/// Where the scan writes.
pub(crate) struct Sink<'a> {
    pub raw: &'a mut RawTokens,
    pub findings: &'a mut Findings,
}

impl RawTokens {
    pub const EMPTY: Self = Self {
        kinds: [0; CAPACITY],
        starts: [0; CAPACITY],
        ends: [0; CAPACITY],
        len: 0,
        odd_blanks: false,
    };

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len >= FULL
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.len, self.odd_blanks) = (0, false);
    }

    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.ends[index] as usize
    }

    /// The index, from `from` on, of the line end that starts at `offset`.
    #[cold]
    pub fn line_end_at(&self, offset: usize, from: usize) -> Option<usize> {
        (from..self.len).find(|&index| {
            self.kinds[index] == Kind::NEWLINE as u8 && self.starts[index] as usize == offset
        })
    }

    #[inline]
    pub fn push_code(&mut self, code: u8, span: Range<usize>) {
        self.kinds[self.len] = code;
        self.starts[self.len] = span.start as u32;
        self.ends[self.len] = span.end as u32;
        self.len += 1;
    }
}

impl Sink<'_> {
    #[inline]
    pub fn push(&mut self, kind: Kind, span: Range<usize>) {
        self.raw.push_code(kind as u8, span);
    }

    /// Reports `error` and makes an ERRORTOKEN of `span`.
    #[cold]
    pub fn reject(&mut self, error: Error, span: Range<usize>) {
        self.mark(marker::FAULT, error, span.start);
        if !span.is_empty() {
            self.push(Kind::ERRORTOKEN, span);
        }
    }

    #[cold]
    pub fn mark(&mut self, fault_marker: u8, error: Error, at: usize) {
        self.findings.faults.push_back(error);
        self.raw.push_code(fault_marker, at..at);
    }
}
