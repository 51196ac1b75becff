//! Sorts bytes into a few classes. Four bit masks say which class each byte of a block has.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::rules::is_word_byte;
use crate::hardware::vector::{any_of, look_up};
use crate::language::token::Kind;

include!(concat!(env!("OUT_DIR"), "/operator_bytes.rs"));

/// The codes make the sets that [`Planes`] is asked for cheap to work out.
#[derive(Clone, Copy)]
pub(super) enum Class {
    NonAscii = 0b0000,
    /// An ASCII letter or `_`.
    Letter = 0b0001,
    NonZeroDigit = 0b0010,
    Zero = 0b0011,

    /// An operator that is no part of a longer one: `(`
    Alone = 0b0100,
    /// It may be the first byte of a longer one: `+`
    Extendable = 0b0101,
    /// Like `Extending`, but also a part of numbers.
    Dot = 0b0110,
    /// It may be the first or the second: `=`
    Extending = 0b0111,

    Space = 0b1000,
    /// A tab or a form feed.
    Tab = 0b1001,
    CarriageReturn = 0b1010,
    LineFeed = 0b1011,

    /// `#`, or a byte that begins no token.
    Other = 0b1100,
    /// A quote or a backslash, at which the search for a string's end must stop.
    Quote = 0b1110,
}

impl Class {
    const fn of_ascii(byte: u8) -> Self {
        match byte {
            b'0' => Self::Zero,
            b'1'..=b'9' => Self::NonZeroDigit,
            _ if is_word_byte(byte) => Self::Letter,
            b' ' => Self::Space,
            b'\t' | b'\x0C' => Self::Tab,
            b'\r' => Self::CarriageReturn,
            b'\n' => Self::LineFeed,
            b'.' => Self::Dot,
            b'"' | b'\'' | b'\\' => Self::Quote,
            _ if operator(byte).is_none() => Self::Other,
            _ if contains(LONG_OPERATOR_SECONDS, byte) => Self::Extending,
            _ if contains(LONG_OPERATOR_FIRSTS, byte) => Self::Extendable,
            _ => Self::Alone,
        }
    }
}

/// The operator that is just this byte.
pub(super) const fn operator(byte: u8) -> Option<Kind> {
    let mut rest = ONE_BYTE_OPERATORS;
    while let [(spelling, kind), others @ ..] = rest {
        if *spelling == byte {
            return Some(*kind);
        }
        rest = others;
    }
    None
}

const fn contains(bytes: &[u8], byte: u8) -> bool {
    matches!(bytes, [first, rest @ ..] if *first == byte || contains(rest, byte))
}

pub(super) const PLANES: usize = 4;

/// For each bit of a class, the ASCII bytes that have it: entry `low` has bit `high` set for the
/// byte with those two nibbles.
const MEMBERS: [[u8; 16]; PLANES] = {
    let (mut members, mut index) = ([[0; _]; _], 0);
    while index < 128 * PLANES {
        let (byte, plane) = (index / PLANES, index % PLANES);
        members[plane][byte % 16] |=
            (Class::of_ascii(byte as u8) as u8 >> plane & 1) << (byte / 16);
        index += 1;
    }
    members
};

/// Mask `n` has bit `n` of the class of each byte of a block.
#[derive(Clone, Copy)]
pub(super) struct Planes(pub [u64; PLANES]);

impl Planes {
    pub const SPACES: Self = Self([0, 0, 0, u64::MAX]);

    #[inline(always)]
    pub fn of<S: Simd>(simd: S, bytes: u8x64<S>) -> Self {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let (low, high_bit) = (bytes & 15, look_up(simd, &BITS, bytes >> 4));
        let mut planes = [0; PLANES];
        for (plane, members) in planes.iter_mut().zip(&MEMBERS) {
            *plane = !any_of(look_up(simd, members, low) & high_bit, [0]);
        }
        Self(planes)
    }

    /// For each byte, the class of the next one. `later` is the next block.
    #[inline(always)]
    pub fn next(self, later: Self) -> Self {
        Self(std::array::from_fn(|it| self.0[it] >> 1 | later.0[it] << 63))
    }

    /// For each byte, the class of the one before.
    #[inline(always)]
    pub fn previous(self, earlier: Self) -> Self {
        Self(std::array::from_fn(|it| self.0[it] << 1 | earlier.0[it] >> 63))
    }

    #[inline(always)]
    pub fn are(self, class: Class) -> u64 {
        self.agree_with(class, 4)
    }

    /// Letters, digits, `_` and the bytes of non-ASCII characters.
    #[inline(always)]
    pub fn word_bytes(self) -> u64 {
        self.agree_with(Class::Letter, 2)
    }

    #[inline(always)]
    pub fn digits(self) -> u64 {
        self.agree_with(Class::Zero, 3)
    }

    #[inline(always)]
    pub fn blanks(self) -> u64 {
        self.agree_with(Class::Space, 3)
    }

    #[inline(always)]
    pub fn line_ends(self) -> u64 {
        self.agree_with(Class::LineFeed, 3)
    }

    /// The ASCII bytes that are in no easy token.
    #[inline(always)]
    pub fn others(self) -> u64 {
        self.agree_with(Class::Other, 2)
    }

    /// The operators that may be the second byte of a longer one.
    #[inline(always)]
    pub fn extending(self) -> u64 {
        self.agree_with(Class::Extending, 3)
    }

    /// The operators that may be the first byte of a longer one.
    #[inline(always)]
    pub fn extendable(self) -> u64 {
        self.agree_with(Class::Extendable, 2) & !self.are(Class::Alone)
    }

    /// The bytes whose class has the same highest `bits` as this one.
    #[inline(always)]
    fn agree_with(self, class: Class, bits: usize) -> u64 {
        let agree = |plane: usize| {
            if class as u8 >> plane & 1 == 1 { self.0[plane] } else { !self.0[plane] }
        };
        (PLANES - bits..PLANES).rev().fold(u64::MAX, |all, plane| all & agree(plane))
    }
}
