//! The forms of literals, as far as messages tell them apart.

use std::fmt;

use super::token::Kind;

/// How a number is written. Its `Display` is the word in CPython's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NumberForm {
    /// `10` or `1.5e3`
    Decimal,
    /// `2j`
    Imaginary,
    /// `0xFF`
    Hexadecimal,
    /// `0o17`
    Octal,
    /// `0b10`
    Binary,
}

impl fmt::Display for NumberForm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["decimal", "imaginary", "hexadecimal", "octal", "binary"][*self as usize])
    }
}

/// A kind of quoted literal. Its `Display` is the word in CPython's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Literal {
    /// `"a"` or `b"a"`
    String,
    /// `f"{a}"`
    FString,
    /// `t"{a}"`
    TString,
}

/// The tokens that an f-string or a t-string is made of, besides those of its fields.
#[derive(Clone, Copy)]
pub(crate) struct TemplateKinds {
    pub start: Kind,
    pub middle: Kind,
    pub end: Kind,
}

impl Literal {
    #[inline(always)]
    pub(crate) fn template_kinds(self) -> TemplateKinds {
        use Kind::*;
        match self {
            Literal::TString => {
                TemplateKinds { start: TSTRING_START, middle: TSTRING_MIDDLE, end: TSTRING_END }
            }
            _ => TemplateKinds { start: FSTRING_START, middle: FSTRING_MIDDLE, end: FSTRING_END },
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["string", "f-string", "t-string"][*self as usize])
    }
}
