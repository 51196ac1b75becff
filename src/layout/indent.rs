//! The stack of indentation levels.

use crate::error::ErrorKind;

/// CPython's limit.
const MAX_LEVELS: usize = 99;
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

#[derive(Default)]
pub(super) struct Indents {
    pub current: Width,
    /// The levels around the current one, outermost first.
    enclosing: Vec<Width>,
}

/// The tokens that a line's indentation calls for.
pub(super) enum Change {
    Indent,
    Dedents(usize),
}

impl Indents {
    /// Moves to the level of a line whose width is not the current one.
    ///
    /// A faulty line still gets a level, the one most likely meant, so that the lines which agree
    /// with it are no further faults.
    #[inline(always)]
    pub fn move_to(&mut self, width: Width) -> (Change, Option<&'static ErrorKind>) {
        if width.wide > self.current.wide {
            if self.enclosing.len() == MAX_LEVELS {
                return (Change::Dedents(0), Some(&ErrorKind::TooManyIndents));
            }
            let agrees = width.narrow > self.current.narrow;
            self.enclosing.push(std::mem::replace(&mut self.current, width));
            return (Change::Indent, (!agrees).then_some(&ErrorKind::InconsistentTabs));
        }
        let mut dedents = 0;
        while let Some(outer) = self.enclosing.pop_if(|outer| outer.wide >= width.wide) {
            self.current = outer;
            dedents += 1;
        }
        let level = std::mem::replace(&mut self.current, width);
        let fault = (level != width).then_some(match level.wide == width.wide {
            true => &ErrorKind::InconsistentTabs,
            false => &ErrorKind::UnmatchedDedent,
        });
        (Change::Dedents(dedents), fault)
    }

    /// Closes every block, and returns how many there were.
    #[inline]
    pub fn close_all(&mut self) -> usize {
        self.current = Width::default();
        self.enclosing.drain(..).len()
    }
}
