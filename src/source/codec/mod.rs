//! Finds the codec that a coding declaration names and decodes source bytes as CPython 3.14 does.

mod definition;
mod hangul;
#[rustfmt::skip]
mod tables;
#[cfg(test)]
mod tests;

use definition::{Definition, Mapping};
use tables::DEFINITIONS;

/// One of Python's text codecs. In all of them an ASCII byte that starts a character is itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Codec(&'static Definition);

impl Codec {
    pub(crate) const UTF8: Codec = Codec(&DEFINITIONS[0]);

    /// None for a name that Python does not know or that we do not offer.
    pub(crate) fn lookup(name: &str) -> Option<Codec> {
        let words = name.split(['-', '_']).filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
        // A dot stands for an underscore only in an alias: `us.ascii` is known, `utf.8` is not.
        let undotted = name.replace('.', "_");
        let is_named = |definition: &&Definition| {
            let mut aliases = definition.aliases.split_ascii_whitespace();
            definition.module == name || aliases.any(|alias| alias == name || alias == undotted)
        };
        DEFINITIONS.iter().find(is_named).map(Codec)
    }

    pub(crate) fn is_utf8(self) -> bool {
        matches!(self.0.mapping, Mapping::Utf8)
    }

    /// Appends the text of `bytes` (whole lines) to `text`, up to the first byte that does not
    /// decode, whose index is the error. A byte order mark is text like any other.
    ///
    /// Time is proportional to the bytes consumed, since callers resume after each bad byte.
    pub(crate) fn decode(self, bytes: &[u8], text: &mut String) -> Result<(), usize> {
        if self.is_utf8() {
            return push_utf8(bytes, text);
        }
        let mut at = 0;
        while at < bytes.len() {
            let rest = &bytes[at..];
            if rest[0].is_ascii() {
                let len = encoding_rs::Encoding::ascii_valid_up_to(rest);
                push_utf8(&rest[..len], text).expect("ASCII is UTF-8");
                at += len;
            } else {
                let (character, len) = self.0.first_char(rest).ok_or(at)?;
                text.push(character);
                at += len;
            }
        }
        Ok(())
    }

    /// The length of the character that starts non-empty `bytes`, or 1 if it does not decode.
    pub(crate) fn char_len(self, bytes: &[u8]) -> usize {
        if bytes[0].is_ascii() { 1 } else { self.0.first_char(bytes).map_or(1, |(_, len)| len) }
    }
}

/// [`Codec::decode`] for UTF-8.
fn push_utf8(bytes: &[u8], text: &mut String) -> Result<(), usize> {
    // Unlike `basic`, `compat` stops at the first error.
    match simdutf8::compat::from_utf8(bytes) {
        Ok(valid) => {
            text.push_str(valid);
            Ok(())
        }
        Err(error) => {
            let len = error.valid_up_to();
            push_utf8(&bytes[..len], text).and(Err(len))
        }
    }
}
