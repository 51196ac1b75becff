//! The values of literals and names. The parser only checks them; they are worked out on demand.

mod character_names;
mod escapes;
mod numbers;
mod strings;

use std::borrow::Cow;

use num_bigint::BigUint;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

pub(crate) use self::escapes::Piece;
pub(crate) use self::numbers::{excess_digits, number};
pub(crate) use self::strings::{doubtful_escapes, field_source, joined};
use crate::language::options::Target;
use crate::language::repr::{push_quoted, push_repr, quote_for};

/// The value of a `Constant`. A minus sign is a `UnaryOp`, so no number is negative.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'t> {
    /// `None`
    None,
    /// `...`
    Ellipsis,
    /// `True` or `False`
    Bool(bool),
    /// An integer that fits in 64 bits.
    Int(u64),
    /// A larger one.
    BigInt(BigUint),
    /// `1.5`
    Float(f64),
    /// The imaginary part of `1.5j`.
    Imaginary(f64),
    /// A string. It borrows from the source if it is one piece with no escape.
    Str(Cow<'t, str>),
    /// A string that no `str` can hold, since it has a surrogate such as `\ud800`.
    CodePoints(Vec<u32>),
    /// `b"..."`
    Bytes(Cow<'t, [u8]>),
}

impl Value<'_> {
    /// The text, if it is a [`Value::Str`].
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Str(text) = self { Some(text) } else { None }
    }

    /// What `repr` gives on `target`. An integer of over 4,300 digits, which Python refuses to
    /// print, comes in hexadecimal.
    pub fn repr(&self, target: Target) -> String {
        let mut out = Vec::new();
        match self {
            Value::None => return "None".into(),
            Value::Ellipsis => return "Ellipsis".into(),
            Value::Bool(value) => return if *value { "True" } else { "False" }.into(),
            Value::Int(value) => return value.to_string(),
            Value::BigInt(value) => return numbers::big_repr(value),
            Value::Float(value) => return numbers::float_repr(*value, ".0"),
            Value::Imaginary(value) => return numbers::float_repr(*value, "") + "j",
            Value::Str(text) => push_repr(text, target, &mut out),
            Value::CodePoints(codes) => {
                let quote = quote_for(|quote| codes.contains(&quote.into()));
                push_quoted(codes.iter().copied(), quote, Some(target), &mut out)
            }
            Value::Bytes(bytes) => {
                out.push(b'b');
                let quote = quote_for(|quote| bytes.contains(&quote));
                push_quoted(bytes.iter().copied().map(u32::from), quote, None, &mut out)
            }
        };
        String::from_utf8(out).expect("a repr is written in whole characters")
    }
}

/// A name as Python compares it: `ﬁle` is `file`.
pub(crate) fn identifier(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfkc_quick(name.chars()) == IsNormalized::Yes {
        return name.into();
    }
    name.nfkc().collect::<String>().into()
}

/// Whether `name` is the same as an ASCII one. However long it is, nothing is allocated for it.
#[inline]
pub(crate) fn is_name(name: &str, ascii: &str) -> bool {
    // One character that NFKC leaves alone settles it.
    let changes = |character| is_nfkc_quick(std::iter::once(character)) != IsNormalized::Yes;
    name == ascii
        || (name.len() <= 4 * ascii.len()
            && name.chars().find(|it| !it.is_ascii()).is_some_and(changes)
            && identifier(name) == ascii)
}
