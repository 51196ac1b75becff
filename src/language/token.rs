//! A token and its kind.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::language::options::{Target, Targets, UnknownName, spelled_by_name};

struct KindInfo {
    name: &'static str,
    is_operator: bool,
    numbers: [Option<u8>; Target::ALL.len()],
}

include!(concat!(env!("OUT_DIR"), "/kinds.rs"));

spelled_by_name!(Kind);

impl Kind {
    /// Every kind of every target. `Kind::ALL[kind as usize]` is `kind`.
    pub const ALL: &'static [Kind] = &KINDS;

    /// CPython's name for the kind, such as `NAME` or `LPAR`.
    #[inline]
    pub fn name(self) -> &'static str {
        KIND_INFO[self as usize].name
    }

    /// The kind's value in the `token` module of `target`, if it has one there.
    ///
    /// ```
    /// use pylex::{Kind, Target};
    ///
    /// assert_eq!(Kind::COMMENT.number(Target::Py313), Some(62));
    /// assert_eq!(Kind::TSTRING_END.number(Target::Py313), None);
    /// ```
    #[inline]
    pub fn number(self, target: Target) -> Option<u8> {
        KIND_INFO[self as usize].numbers[target as usize]
    }

    /// [`Kind::OP`] for any operator, as the `tokenize` module reports it, and otherwise `self`.
    #[inline]
    pub fn generic(self) -> Kind {
        if KIND_INFO[self as usize].is_operator { Kind::OP } else { self }
    }

    /// The exact kind of an operator.
    ///
    /// ```
    /// use pylex::{Kind, Target};
    ///
    /// assert_eq!(Kind::of_operator("->", Target::Py314), Some(Kind::RARROW));
    /// assert_eq!(Kind::of_operator("<>", Target::Py314), None);
    /// ```
    pub fn of_operator(spelling: &str, target: Target) -> Option<Kind> {
        let &(kind, targets) = OPERATORS.get(spelling)?;
        targets.contains(target).then_some(kind)
    }

    /// The inverse of `kind as u8`.
    #[inline]
    pub(crate) fn from_code(code: u8) -> Kind {
        KINDS[usize::from(code)]
    }

    /// Whether it is an operator or a delimiter, such as `+`, `(` or `->`, or [`Kind::OP`] itself.
    #[inline]
    pub fn is_operator(self) -> bool {
        self.generic() == Kind::OP
    }

    /// Whether it is a string, or the start, text or end of an f-string or a t-string.
    #[inline]
    pub fn is_string(self) -> bool {
        self == Kind::STRING
            || self.is_template_start()
            || self.is_template_middle()
            || self.is_template_end()
    }

    /// Whether it is ENCODING, COMMENT or NL, which the parser never sees.
    #[inline]
    pub fn is_trivia(self) -> bool {
        Self::TRIVIA.contains(&self)
    }

    pub(crate) const TRIVIA: [Kind; 3] = [Kind::ENCODING, Kind::COMMENT, Kind::NL];

    #[inline]
    pub(crate) fn is_line_end(self) -> bool {
        (self == Kind::NEWLINE) | (self == Kind::NL)
    }

    /// Whether it is `(`, `[` or `{`.
    #[inline]
    pub fn is_opener(self) -> bool {
        OPENERS.contains(&(self as u8))
    }

    /// Whether it is `)`, `]` or `}`.
    #[inline]
    pub fn is_closer(self) -> bool {
        CLOSERS.contains(&(self as u8))
    }

    /// Whether the token begins an f-string or a t-string.
    pub(crate) fn is_template_start(self) -> bool {
        matches!(self, Kind::FSTRING_START | Kind::TSTRING_START)
    }

    pub(crate) fn is_template_middle(self) -> bool {
        matches!(self, Kind::FSTRING_MIDDLE | Kind::TSTRING_MIDDLE)
    }

    pub(crate) fn is_template_end(self) -> bool {
        matches!(self, Kind::FSTRING_END | Kind::TSTRING_END)
    }
}

pub(crate) const OPENERS: [u8; 3] = [Kind::LPAR as u8, Kind::LSQB as u8, Kind::LBRACE as u8];
pub(crate) const CLOSERS: [u8; 3] = [Kind::RPAR as u8, Kind::RSQB as u8, Kind::RBRACE as u8];

/// The code of the bracket that closes `opener`.
#[inline]
pub(crate) const fn closer_of(opener: u8) -> u8 {
    opener + 1
}

const _: () = assert!(
    closer_of(OPENERS[0]) == CLOSERS[0]
        && closer_of(OPENERS[1]) == CLOSERS[1]
        && closer_of(OPENERS[2]) == CLOSERS[2],
    "each closing bracket must follow its opener in Grammar/Tokens"
);

/// A kind and a byte span. Ask [`Tokens`](crate::Tokens) for the text and the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// The exact kind: an operator is `PLUS` or `LPAR`. See [`Kind::generic`] for `OP`.
    pub kind: Kind,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset past the last byte.
    pub end: u32,
}

impl Token {
    /// `start..end`, ready to index [`Tokens::source`](crate::Tokens::source).
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Its text, borrowed from the `source` that was lexed.
    ///
    /// ```
    /// fn names(source: &str) -> Vec<&str> {
    ///     let tokens = pylex::Lexer::new().lex(source);
    ///     tokens.iter().filter(|it| it.kind == pylex::Kind::NAME).map(|it| it.text(source)).collect()
    /// }
    /// assert_eq!(names("total = price * 2"), ["total", "price"]);
    /// ```
    #[inline]
    pub fn text(self, source: &str) -> &str {
        &source[self.span()]
    }
}

/// A place in the source, counted as the `tokenize` module does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The line, from 1.
    pub row: usize,
    /// Code points from the start of the line, from 0.
    pub column: usize,
}

/// `row:column`
impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{}:{}", self.row, self.column))
    }
}
