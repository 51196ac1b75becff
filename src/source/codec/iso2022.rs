//! ISO-2022-JP and its extensions, where escape sequences choose what 7-bit bytes stand for.
//!
//! WHATWG's decoder refuses sequences that Python takes, so the characters come from EUC-JP, which
//! has the same tables with the high bit set.

use super::definition::Set;
use super::tables::EUC_JP;
use super::{Unit, valid_prefix};

pub(super) const ESCAPE: u8 = 0x1B;
pub(crate) const TO_ASCII: &[u8] = b"\x1B(B";

impl Set {
    /// The sequence that puts it to use.
    pub(super) fn escape(self) -> &'static [u8] {
        [TO_ASCII, b"\x1B(J", b"\x1B$B", b"\x1B$(D", b"\x1B(I"][self as usize]
    }
}

/// The state of a decoder between characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shift {
    set: Set,
    /// Within an escape sequence of another kind, such as a terminal's, which is text.
    passes_through: bool,
}

impl Shift {
    pub fn is_single_byte(self) -> bool {
        self.set <= Set::Roman
    }

    /// `last_set` is the last that the codec has.
    pub(super) fn first_unit<'a>(&mut self, bytes: &'a [u8], last_set: Set) -> Unit<'a> {
        let from_euc = |euc: &[u8], len| {
            EUC_JP.first_char(euc).map_or(Unit::Undecodable, |(it, _)| Unit::Character(it, len))
        };
        match (self.set, bytes) {
            (_, &[byte, ..]) if self.passes_through => {
                self.passes_through = !matches!(byte, b'@'..=b'Z');
                Unit::Character(byte.into(), 1)
            }
            (_, [ESCAPE] | [0x80..=0xFF, ..]) => Unit::Undecodable,
            (_, [ESCAPE, b'(' | b')' | b'$' | b'.' | b'&', ..]) => match designation(bytes) {
                Some((set, is_in_use, len)) if set <= last_set => {
                    self.set = if is_in_use { set } else { self.set };
                    Unit::Escape(len)
                }
                _ => Unit::Undecodable,
            },
            (_, &[byte @ 0..0x20, ..]) if self.set != Set::Ascii || byte == ESCAPE => {
                self.passes_through = byte == ESCAPE;
                Unit::Character(byte.into(), 1)
            }
            (Set::Ascii, _) => {
                let len = bytes.iter().take_while(|&&it| it != ESCAPE && it.is_ascii()).count();
                valid_prefix(&bytes[..len])
            }
            (Set::Roman, [b'\\', ..]) => Unit::Character('¥', 1),
            (Set::Roman, [b'~', ..]) => Unit::Character('‾', 1),
            (Set::Roman, &[byte, ..]) => Unit::Character(byte.into(), 1),
            (Set::Katakana, &[byte, ..]) => from_euc(&[0x8E, byte | 0x80], 1),
            (Set::Kanji, &[row, cell @ 0..0x80, ..]) => from_euc(&[row | 0x80, cell | 0x80], 2),
            (Set::MoreKanji, &[row, cell @ 0..0x80, ..]) => {
                from_euc(&[0x8F, row | 0x80, cell | 0x80], 2)
            }
            _ => Unit::Undecodable,
        }
    }
}

/// The set that an escape sequence names, whether it is put to use, and the sequence's length.
fn designation(bytes: &[u8]) -> Option<(Set, bool, usize)> {
    let (is_double, slot, name, len) = match bytes[1..] {
        [b'&', b'@', ESCAPE, b'$', b'B', ..] => (true, b'(', b'B', 6),
        [b'$', slot @ (b'(' | b')'), name, ..] => (true, slot, name, 4),
        [b'$', name, ..] => (true, b'(', name, 3),
        [slot @ (b'(' | b')'), name, ..] => (false, slot, name, 3),
        _ => return None,
    };
    let set = match (is_double, name) {
        (false, b'B') => Set::Ascii,
        (false, b'J') => Set::Roman,
        (false, b'I') => Set::Katakana,
        (true, b'@' | b'B') => Set::Kanji,
        (true, b'D') => Set::MoreKanji,
        _ => return None,
    };
    Some((set, slot == b'(', len))
}

/// The last sequence in `bytes` that puts a set to use.
pub(crate) fn last_escape(bytes: &[u8]) -> Option<&[u8]> {
    memchr::memrchr_iter(ESCAPE, bytes).find_map(|at| {
        let (_, is_in_use, len) = designation(&bytes[at..])?;
        is_in_use.then(|| &bytes[at..at + len])
    })
}
