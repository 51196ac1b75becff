//! Finds the codec that a coding declaration names and decodes source bytes as CPython 3.14 does.

mod definition;
mod encode;
mod hangul;
mod iso2022;
#[rustfmt::skip]
mod tables;
#[cfg(test)]
mod tests;

use definition::{Definition, Mapping, Names};
pub(crate) use encode::Encoder;
pub(super) use iso2022::Shift;
pub(crate) use iso2022::{TO_ASCII, last_escape};
use tables::{DEFINITIONS, UNSUPPORTED};

/// One of Python's text codecs. In each, source starts out with ASCII bytes being themselves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Codec(&'static Definition);

/// What some bytes start with.
pub(super) enum Unit<'a> {
    /// Text whose bytes are the same in UTF-8.
    Verbatim(&'a str),
    /// A character, and its length in the input.
    Character(char, usize),
    /// An escape sequence of this length, which changes how later bytes decode.
    Escape(usize),
    Undecodable,
}

impl PartialEq for Codec {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Codec {}

impl Codec {
    pub(crate) const UTF8: Codec = Codec(&DEFINITIONS[0]);

    /// None for a name that Python does not know or that we do not offer.
    pub(crate) fn lookup(name: &str) -> Option<Codec> {
        let name = fold(name);
        DEFINITIONS.iter().find(|definition| definition.names.include(&name)).map(Codec)
    }

    /// Whether Python can read source in a codec that we do not offer.
    pub(crate) fn is_unsupported(name: &str) -> bool {
        let name = fold(name);
        UNSUPPORTED.iter().any(|names: &Names| names.include(&name))
    }

    pub(crate) fn is_utf8(self) -> bool {
        matches!(self.0.mapping, Mapping::Utf8)
    }

    /// Whether escape sequences change what the bytes after them mean.
    pub(crate) fn has_shifts(self) -> bool {
        matches!(self.0.mapping, Mapping::Iso2022(_))
    }

    /// Decodes the start of non-empty `bytes`, in time proportional to what it takes of them.
    /// A byte order mark is text like any other.
    #[inline]
    pub(super) fn first_unit<'a>(self, bytes: &'a [u8], shift: &mut Shift) -> Unit<'a> {
        match self.0.mapping {
            Mapping::Utf8 => valid_prefix(bytes),
            Mapping::Iso2022(sets) => shift.first_unit(bytes, sets),
            _ if bytes[0].is_ascii() => {
                valid_prefix(&bytes[..encoding_rs::Encoding::ascii_valid_up_to(bytes)])
            }
            _ => self
                .0
                .first_char(bytes)
                .map_or(Unit::Undecodable, |(it, len)| Unit::Character(it, len)),
        }
    }
}

fn fold(name: &str) -> String {
    let words = name.split(['-', '_']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_lowercase()
}

fn valid_prefix(bytes: &[u8]) -> Unit<'_> {
    // Unlike `basic`, `compat` stops at the first error.
    match simdutf8::compat::from_utf8(bytes) {
        Ok(valid) => Unit::Verbatim(valid),
        Err(error) if error.valid_up_to() == 0 => Unit::Undecodable,
        Err(error) => valid_prefix(&bytes[..error.valid_up_to()]),
    }
}
