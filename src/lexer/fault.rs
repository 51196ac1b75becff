//! What the scan finds wrong or doubtful. It costs next to nothing to note. The layout pass works
//! out the words, the line and the offset if and when it reports it.

use std::ops::Range;

use super::quotes::Quotes;
use crate::language::error::{ErrorKind, WarningKind};
use crate::language::literal::Literal;
use crate::source::Anchor;

pub(crate) struct Fault {
    pub cause: Cause,
    /// The text at fault.
    pub span: Range<usize>,
}

pub(crate) enum Cause {
    /// An error that points at the character at this offset.
    At(ErrorKind, usize),
    /// A NUL, which may stand for a byte that did not decode.
    Nul,
    StrayBackslash,
    /// A string, or the text of a template, that runs from `start` to the end of the span.
    Unterminated {
        literal: Literal,
        quotes: Quotes,
        start: Anchor,
        at_eof: bool,
    },
    /// The quote in `f"{a"`. The field's `{` is `levels_in` brackets inside the innermost open one,
    /// which is a negative number unless a wrong closer has closed it.
    UnclosedField {
        literal: Literal,
        levels_in: isize,
        at_eof: bool,
    },
    /// The span ends in the `{` that is one too many.
    TooManyFields(Literal),
}

/// What becomes a warning.
pub(crate) struct Doubt {
    pub kind: WarningKind,
    /// The text in question. The warning points at its last character.
    pub span: Range<usize>,
}
