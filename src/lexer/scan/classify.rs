//! The shortcut's first pass: bit masks that say where tokens lie, if they are all easy ones.
//!
//! Easy tokens are ASCII names, numbers like `12` and `1.5`, operators of one byte and line ends.
//! Every other token gets a bit in `hard`, on one of its bytes. A needless bit there costs only time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::rules::is_word_byte;
use crate::language::token::Kind;
use crate::lexer::raw::MAX_APPENDED;
use crate::machine::vector::{BLOCK, any_of, load};

include!(concat!(env!("OUT_DIR"), "/operator_bytes.rs"));

/// One `u64` can say which of this many blocks hold a hard token.
pub(super) const BLOCKS: usize = 64;
pub(super) const CHUNK: usize = BLOCKS * BLOCK;

const _: () = assert!(CHUNK <= MAX_APPENDED, "each byte may be a token");

/// Set in a byte of [`Chunk::bytes`] that has been replaced with the kind of its token.
pub(super) const DECIDED: u8 = 0x80;

/// The kind of a token by its first byte in [`Chunk::bytes`].
pub(super) static KIND_BY_FIRST_BYTE: [u8; 128] = {
    let mut kinds = [0; _];
    let mut byte = 0;
    while byte < kinds.len() {
        kinds[byte] = match byte as u8 {
            b'0'..=b'9' => Kind::NUMBER as u8,
            b'\n' | b'\r' => Kind::NEWLINE as u8,
            b'"' | b'\'' => Kind::STRING as u8,
            b'#' => Kind::COMMENT as u8,
            _ => Kind::NAME as u8,
        };
        byte += 1;
    }
    let mut index = 0;
    while index < ONE_BYTE_OPERATORS.len() {
        let (byte, kind) = ONE_BYTE_OPERATORS[index];
        kinds[byte as usize] = kind as u8;
        index += 1;
    }
    kinds
};

/// A set of ASCII bytes: entry `low` has bit `high` set for the byte with those two nibbles.
#[derive(Clone, Copy)]
struct AsciiSet([u8; 16]);

impl AsciiSet {
    const fn of(bytes: &[u8]) -> Self {
        let (mut set, mut index) = (Self([0; 16]), 0);
        while index < bytes.len() {
            set.insert(bytes[index]);
            index += 1;
        }
        set
    }

    const fn insert(&mut self, byte: u8) {
        self.0[byte as usize & 15] |= 1 << (byte >> 4);
    }
}

const WORD: AsciiSet = {
    let (mut set, mut byte) = (AsciiSet::of(b""), 0);
    while byte < 128 {
        if is_word_byte(byte) {
            set.insert(byte);
        }
        byte += 1;
    }
    set
};
/// The bytes that are, or separate, easy tokens in any text.
const EASY: AsciiSet = {
    let (mut set, mut index) = (WORD, 0);
    while index < ONE_BYTE_OPERATORS.len() {
        set.insert(ONE_BYTE_OPERATORS[index].0);
        index += 1;
    }
    set.insert(b' ');
    set.insert(b'\n');
    set
};
const EXTENDABLE: AsciiSet = AsciiSet::of(LONG_OPERATOR_FIRSTS);
const EXTENDING: AsciiSet = AsciiSet::of(LONG_OPERATOR_SECONDS);

/// Up to [`CHUNK`] bytes that start at a token boundary, and one bit of each mask for each byte.
#[repr(align(64))]
pub(super) struct Chunk {
    /// A copy, so that the last block can be padded and a first byte replaced with a kind.
    pub bytes: [u8; CHUNK],
    /// Not white space.
    pub solid: [u64; BLOCKS],
    /// In the same token as the next byte.
    pub linked: [u64; BLOCKS],
    pub hard: [u64; BLOCKS],
    /// The links within hard tokens, in the form that `link` explains.
    pub flips: [u64; BLOCKS],
    /// Bit `n` is set if `hard[n]` has any.
    pub hard_blocks: u64,
    pub has_tabs: bool,
    /// Where the bytes lie in the window.
    pub start: usize,
    pub len: usize,
}

/// What the last byte of a block means for the first byte of the next, in bit 0.
#[derive(Default)]
struct Carry {
    word: u64,
    extendable: u64,
    dot: u64,
    leading_zero: u64,
    integer: u64,
    point: u64,
    fraction: u64,
    carriage_return: u64,
}

impl Chunk {
    pub const EMPTY: Self = Self {
        bytes: [0; CHUNK],
        solid: [0; BLOCKS],
        linked: [0; BLOCKS],
        hard: [0; BLOCKS],
        flips: [0; BLOCKS],
        hard_blocks: 0,
        has_tabs: false,
        start: 0,
        len: 0,
    };

    /// Takes the next chunk of `text` from `start`, which is within it.
    #[inline(always)]
    pub fn classify<S: Simd>(&mut self, simd: S, text: &[u8], start: usize) {
        let len = CHUNK.min(text.len() - start);
        let blocks = len.div_ceil(BLOCK);
        self.bytes[(blocks - 1) * BLOCK..][..BLOCK].fill(b' ');
        self.bytes[..len].copy_from_slice(&text[start..start + len]);
        (self.start, self.len, self.has_tabs) = (start, len, false);

        // A byte's bits in `linked` and `hard` depend on the next byte, so a block is stored one
        // turn late.
        let mut carry = Carry::default();
        let (mut linked, mut hard, mut hard_blocks) = (0, 0, 0);
        for index in 0..blocks {
            let block = classify_block(simd, load(simd, &self.bytes, index * BLOCK), &mut carry);
            let previous = index.wrapping_sub(1) % BLOCKS;
            self.linked[previous] = linked | block.continues << 63;
            self.hard[previous] = hard | block.hardens_previous << 63;
            hard_blocks |= u64::from(self.hard[previous] != 0) << previous;
            (linked, hard) = (block.continues >> 1, block.hard | block.hardens_previous >> 1);
            (self.solid[index], self.flips[index]) = (block.solid, 0);
            self.has_tabs |= block.has_tabs;
        }
        if start + len < text.len() {
            // The last token may go on in the next chunk.
            hard |= self.solid[BLOCKS - 1] & 1 << 63;
        }
        (self.linked[blocks - 1], self.hard[blocks - 1]) = (linked, hard);
        self.hard_blocks = hard_blocks | u64::from(hard != 0) << (blocks - 1);
    }
}

struct BlockMasks {
    solid: u64,
    /// In the same token as the previous byte.
    continues: u64,
    hard: u64,
    /// Shows that the token of the previous byte is hard.
    hardens_previous: u64,
    has_tabs: bool,
}

#[inline(always)]
fn classify_block<S: Simd>(simd: S, bytes: u8x64<S>, carry: &mut Carry) -> BlockMasks {
    let nibbles = Nibbles::of(simd, bytes);
    let word = nibbles.members(WORD) | bytes.cast_signed().simd_lt(0).to_bitmask();
    let digit = (bytes - b'0').simd_le(9).to_bitmask();
    let dot = any_of(bytes, [b'.']);
    let mut solid = !any_of(bytes, [b' ']);
    let mut hard = !nibbles.members(EASY);

    let after_word = after(word, &mut carry.word);
    let mut continues = word & after_word;

    let first_digit = digit & !after_word;
    let after_digits = after_run(digit, first_digit, &mut carry.integer);
    // The digits that start a fraction. Few blocks have any, outside tables of numbers.
    let (point, mut fraction, mut odd_float) = (after_digits & dot, 0, 0);
    if point | carry.point | carry.fraction != 0 {
        let after_point = after(point, &mut carry.point);
        fraction = digit & after_point;
        continues |= point | fraction;
        odd_float = (after_point & word & !digit) // 1.e3
            | (after_run(digit, fraction, &mut carry.fraction) & dot); // 1.2.3
    }
    let leading_zero = first_digit & !fraction & any_of(bytes, [b'0']);
    let after_oddity = after(dot, &mut carry.dot) | after(leading_zero, &mut carry.leading_zero);

    let hardens_previous = odd_float
        | (after_digits & word) // 1e3
        | (digit & !fraction & after_oddity) // .5 01
        | (nibbles.members(EXTENDING) & after(nibbles.members(EXTENDABLE), &mut carry.extendable)) // ==
        | (hard & after_word); // b"

    // Most files have no CR, tab or form feed, and the others have them throughout.
    let mut has_tabs = false;
    let mut hardens_previous = hardens_previous;
    if hard & bytes.simd_le(0x1F).to_bitmask() | carry.carriage_return != 0 {
        let (returns, blanks) = (any_of(bytes, [b'\r']), any_of(bytes, [b'\t', b'\x0C']));
        continues |= any_of(bytes, [b'\n']) & after(returns, &mut carry.carriage_return);
        solid &= !blanks;
        hard &= !(returns | blanks);
        hardens_previous &= !(returns | blanks);
        has_tabs = blanks != 0;
    }
    BlockMasks { solid, continues, hard, hardens_previous, has_tabs }
}

/// The bytes that follow those of `mask`.
#[inline(always)]
fn after(mask: u64, carry: &mut u64) -> u64 {
    mask << 1 | std::mem::replace(carry, mask >> 63)
}

/// The bytes that follow the runs of `mask` which begin at `starts`. Adding its first bit to a run
/// carries over to that byte.
#[inline(always)]
fn after_run(mask: u64, starts: u64, carry: &mut u64) -> u64 {
    let (sum, overflow) = mask.overflowing_add(starts | *carry);
    *carry = u64::from(overflow);
    sum & !mask
}

/// A block, ready to be tested against an [`AsciiSet`] with one shuffle.
struct Nibbles<S: Simd> {
    simd: S,
    low: u8x64<S>,
    /// One bit for the high nibble, or none for a non-ASCII byte.
    high_bit: u8x64<S>,
}

impl<S: Simd> Nibbles<S> {
    #[inline(always)]
    fn of(simd: S, bytes: u8x64<S>) -> Self {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        Self { simd, low: bytes & 15, high_bit: look_up(simd, BITS, bytes >> 4) }
    }

    #[inline(always)]
    fn members(&self, set: AsciiSet) -> u64 {
        !any_of(look_up(self.simd, set.0, self.low) & self.high_bit, [0])
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, table: [u8; 16], nibbles: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::from_slice(simd, &table)).swizzle_dyn_within_blocks(nibbles)
}
