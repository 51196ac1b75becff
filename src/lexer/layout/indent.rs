//! The stack of indentation levels.

use crate::language::error::ErrorKind;
use crate::tokens::columns::MAX_REPEATS;

/// CPython's limit.
pub(super) const MAX_LEVELS: usize = 99;
const TAB_STOP: usize = 8;

/// Indentation measured twice. Where the two measures order lines differently, the meaning of
/// the file depends on the width of a tab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Width {
    /// A tab goes on to the next multiple of 8.
    pub wide: usize,
    /// A tab counts 1.
    pub narrow: usize,
}

impl Width {
    #[inline(always)]
    pub fn of_spaces(count: usize) -> Self {
        Self { wide: count, narrow: count }
    }

    #[inline]
    pub fn of(blanks: &[u8]) -> Self {
        blanks.iter().fold(Self::default(), |Self { wide, narrow }, blank| match blank {
            b'\x0C' => Self::default(),
            b'\t' => Self { wide: (wide / TAB_STOP + 1) * TAB_STOP, narrow: narrow + 1 },
            _ => Self { wide: wide + 1, narrow: narrow + 1 },
        })
    }
}

/// The widths of the open blocks. The usual ones, spaces only and under 64, are bits of a mask.
#[derive(Clone)]
pub(super) struct Indents {
    /// Bit `n` is set for a level of `n` spaces. Bit 0 is the module.
    usual: u64,
    /// The levels from the first unusual one on.
    unusual: Vec<Width>,
}

/// The tokens that a line's indentation calls for.
pub(super) enum Change {
    Indent,
    Dedents(usize),
}

impl Default for Indents {
    #[inline]
    fn default() -> Self {
        Self { usual: 1, unusual: Vec::new() }
    }
}

impl Indents {
    #[inline]
    pub fn current(&self) -> Width {
        self.unusual.last().copied().unwrap_or(Width::of_spaces(self.usual.ilog2() as usize))
    }

    /// The spaces of the current level, or more than any line has if that level is unusual.
    #[inline(always)]
    pub fn spaces(&self) -> usize {
        if self.unusual.is_empty() { (self.usual | 1).ilog2() as usize } else { usize::MAX }
    }

    /// A shortcut through [`Self::move_to`] with no branch on which way the line goes. Returns
    /// whether it indents and how many tokens that takes, unless something is unusual or faulty.
    #[inline(always)]
    pub fn move_to_spaces(&mut self, spaces: usize) -> Option<(bool, usize)> {
        let level = 1_u64.wrapping_shl(spaces as u32);
        let (outer, not_outer) = (self.usual & (level - 1), self.usual & !(level - 1));
        let indents = not_outer == 0;
        let count = (not_outer ^ level).count_ones() as usize;
        let is_usual = (spaces < 64) & self.unusual.is_empty() & (count <= MAX_REPEATS);
        (is_usual & (indents | (not_outer & level != 0))).then(|| {
            self.usual = outer | level;
            (indents, count)
        })
    }

    /// Moves to the level of a line.
    ///
    /// A faulty line still gets a level, the one most likely meant, so that the lines which agree
    /// with it are no further faults.
    pub fn move_to(&mut self, width: Width) -> (Change, Option<&'static ErrorKind>) {
        let mut level = self.current();
        if width.wide > level.wide {
            if self.len() == MAX_LEVELS {
                return (Change::Dedents(0), Some(&ErrorKind::TooManyIndents));
            }
            self.push(width);
            let agrees = width.narrow > level.narrow;
            return (Change::Indent, (!agrees).then_some(&ErrorKind::InconsistentTabs));
        }
        let open = self.len();
        while self.len() > 0 && self.current().wide >= width.wide {
            level = self.pop();
        }
        if width.wide > 0 {
            self.push(width);
        }
        let fault = match width {
            _ if width == level || width.wide == 0 => None,
            _ if width.wide == level.wide => Some(&ErrorKind::InconsistentTabs),
            _ => Some(&ErrorKind::UnmatchedDedent),
        };
        (Change::Dedents(open - self.len()), fault)
    }

    /// The number of open blocks.
    #[inline]
    pub fn len(&self) -> usize {
        self.usual.count_ones() as usize - 1 + self.unusual.len()
    }

    fn push(&mut self, width: Width) {
        if self.unusual.is_empty() && width.wide == width.narrow && width.wide < 64 {
            self.usual |= 1 << width.wide;
        } else {
            self.unusual.push(width);
        }
    }

    fn pop(&mut self) -> Width {
        let width = self.current();
        if self.unusual.pop().is_none() {
            self.usual ^= 1 << width.wide;
        }
        width
    }
}
