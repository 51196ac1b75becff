//! The hand-off from the scan to the layout pass: flat arrays of tokens, with markers among them.

use std::collections::VecDeque;
use std::ops::Range;

use super::fault::{Doubt, Fault};
use crate::hardware::vector::BLOCK;
use crate::language::token::Kind;

/// An entry that is no token but an instruction to the layout pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Marker {
    /// Report the next fault, after checking the line's indentation.
    Fault = Marker::LOWEST,
    /// Give the next warning, after checking the line's indentation.
    Doubt,
    /// A string begins that may end in a later window. Its line's INDENT is due now.
    OpenString,
    /// Report the next fault at once.
    UrgentFault,
    /// A backslash and a line end.
    Join,
    /// The text of a type comment.
    TypeComment,
    /// The tag of a `# type: ignore`.
    TypeIgnore,
    /// A comment that holds a NUL.
    SpoiledComment,
}

impl Marker {
    /// Codes from here on are markers.
    pub const LOWEST: u8 = 120;
    /// Up to this one, a marker counts as code on its line.
    pub const LAST_CODE: u8 = Marker::OpenString as u8;

    const ALL: [Marker; 8] = {
        use Marker::*;
        [Fault, Doubt, OpenString, UrgentFault, Join, TypeComment, TypeIgnore, SpoiledComment]
    };
}

const _: () = assert!(Kind::ALL.len() <= Marker::LOWEST as usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    Token(Kind),
    Marker(Marker),
}

impl From<Kind> for Entry {
    fn from(kind: Kind) -> Self {
        Self::Token(kind)
    }
}

impl From<Marker> for Entry {
    fn from(marker: Marker) -> Self {
        Self::Marker(marker)
    }
}

impl Entry {
    /// What stands for the entry in the column that vector code reads.
    #[inline(always)]
    fn code(self) -> u8 {
        match self {
            Self::Token(kind) => kind as u8,
            Self::Marker(marker) => marker as u8,
        }
    }
}

/// The scan adds no more once there are this many entries. A quarter as many was 3% slower.
const FULL: usize = 4096;
/// The most entries that the scan adds at one go.
pub(crate) const MAX_APPENDED: usize = 4096;
/// With room for vector stores and loads past the last entry.
const CAPACITY: usize = FULL + MAX_APPENDED + 2 * BLOCK;

/// The three columns, with rubbish after the last entry.
pub(crate) struct Arrays {
    pub codes: [u8; CAPACITY],
    pub starts: [u32; CAPACITY],
    pub ends: [u32; CAPACITY],
}

/// One hand-off, small enough to stay in the cache. Every line end is a NEWLINE here.
pub(crate) struct RawTokens {
    pub arrays: Arrays,
    len: usize,
    /// Where in the window the scan for these entries began.
    from: usize,
    has_tabs: bool,
    /// One for each marker of a fault, and of a doubt.
    faults: VecDeque<Fault>,
    doubts: VecDeque<Doubt>,
}

impl RawTokens {
    pub const EMPTY: Self = Self {
        arrays: Arrays { codes: [0; _], starts: [0; _], ends: [0; _] },
        len: 0,
        from: 0,
        has_tabs: false,
        faults: VecDeque::new(),
        doubts: VecDeque::new(),
    };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Takes in the entries that have been written straight into the arrays.
    #[inline(always)]
    pub fn extend_to(&mut self, len: usize) {
        self.len = len;
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len >= FULL
    }

    #[inline]
    pub fn from(&self) -> usize {
        self.from
    }

    /// Empties it for a scan that goes on at `from`.
    #[inline(always)]
    pub fn restart(&mut self, from: usize) {
        (self.len, self.from, self.has_tabs) = (0, from, false);
        if self.faults.len() | self.doubts.len() != 0 {
            self.forget_findings();
        }
    }

    #[cold]
    fn forget_findings(&mut self) {
        self.faults.clear();
        self.doubts.clear();
    }

    /// Whether the blanks between the entries may hold a tab or a form feed.
    #[inline]
    pub fn has_tabs(&self) -> bool {
        self.has_tabs
    }

    #[inline]
    pub fn note_tabs(&mut self, has_tabs: bool) {
        self.has_tabs |= has_tabs;
    }

    #[inline]
    pub fn entry(&self, index: usize) -> Entry {
        let code = self.arrays.codes[index];
        match code.checked_sub(Marker::LOWEST) {
            Some(marker) => Marker::ALL[usize::from(marker)].into(),
            None => Kind::from_code(code).into(),
        }
    }

    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        self.arrays.starts[index] as usize..self.arrays.ends[index] as usize
    }

    /// The span between an entry and the one before it.
    #[inline(always)]
    pub fn gap_before(&self, index: usize) -> Range<usize> {
        self.arrays.ends[index - 1] as usize..self.arrays.starts[index] as usize
    }

    /// The index, from `from` on, of the line end that starts at `offset`.
    #[cold]
    pub fn line_end_at(&self, offset: usize, from: usize) -> Option<usize> {
        (from..self.len).find(|&index| {
            self.entry(index) == Kind::NEWLINE.into() && self.span(index).start == offset
        })
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, entry: impl Into<Entry>, span: Range<usize>) {
        self.arrays.codes[index] = entry.into().code();
        self.arrays.starts[index] = span.start as u32;
        self.arrays.ends[index] = span.end as u32;
    }

    #[inline(always)]
    pub fn push(&mut self, entry: impl Into<Entry>, span: Range<usize>) {
        self.set(self.len, entry, span);
        self.len += 1;
    }

    /// Notes a fault that comes, for CPython, before the check of its line's indentation.
    #[cold]
    pub fn push_urgent(&mut self, fault: Fault, at: usize) {
        self.faults.push_back(fault);
        self.push(Marker::UrgentFault, at..at);
    }

    /// Notes a fault, and makes an ERRORTOKEN of its text.
    #[cold]
    pub fn push_fault(&mut self, fault: Fault) {
        let span = fault.span.clone();
        self.faults.push_back(fault);
        self.push(Marker::Fault, span.start..span.start);
        if !span.is_empty() {
            self.push(Kind::ERRORTOKEN, span);
        }
    }

    #[cold]
    pub fn push_doubt(&mut self, doubt: Doubt) {
        self.push(Marker::Doubt, doubt.span.start..doubt.span.start);
        self.doubts.push_back(doubt);
    }

    pub fn take_fault(&mut self) -> Fault {
        self.faults.pop_front().expect("each marker has its fault")
    }

    pub fn take_doubt(&mut self) -> Doubt {
        self.doubts.pop_front().expect("each marker has its doubt")
    }
}
