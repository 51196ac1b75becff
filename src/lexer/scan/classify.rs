//! The shortcut's first pass: bit masks that say where tokens lie, if they are all easy ones.
//!
//! Easy tokens are ASCII names, numbers like `12` and `1.5`, operators of one byte and line ends.
//! Every other token gets a bit in `hard`, on one of its bytes. A needless bit there costs only time.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::classes::{Class, PLANES, Planes, operator};
use crate::hardware::vector::{BLOCK, load, load_short};
use crate::language::token::Kind;
use crate::lexer::raw::MAX_APPENDED;

/// One `u64` can say which of this many blocks hold a hard token.
pub(super) const BLOCKS: usize = 64;
pub(super) const CHUNK: usize = BLOCKS * BLOCK;

const _: () = assert!(CHUNK <= MAX_APPENDED, "each byte may be a token");

/// Set in a byte of [`Chunk::bytes`] that has been replaced with the kind of its token.
pub(super) const DECIDED: u8 = 0x80;

/// The kind of a token by its first byte in [`Chunk::bytes`].
pub(super) static KIND_BY_FIRST_BYTE: [u8; 256] = {
    let mut kinds = [0; _];
    let mut byte = 0;
    while byte < kinds.len() {
        kinds[byte] = match byte as u8 {
            decided @ DECIDED.. => decided - DECIDED,
            b'0'..=b'9' => Kind::NUMBER as u8,
            b'\n' | b'\r' => Kind::NEWLINE as u8,
            b'"' | b'\'' => Kind::STRING as u8,
            b'#' => Kind::COMMENT as u8,
            other => match operator(other) {
                Some(kind) => kind as u8,
                None => Kind::NAME as u8,
            },
        };
        byte += 1;
    }
    kinds
};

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
    /// Where a comment ends, and where a string may. Both have an empty block after the last.
    pub line_ends: [u64; BLOCKS + 1],
    pub string_stops: [u64; BLOCKS + 1],
    /// The classes of block `n` are at `n + 1`. Blocks of spaces stand before and after them.
    planes: [[u64; BLOCKS + 2]; PLANES],
    /// Bit `n` is set if `hard[n]` has any.
    pub hard_blocks: u64,
    pub has_tabs: bool,
    /// Where the bytes lie in the window.
    pub start: usize,
    pub len: usize,
}

impl Chunk {
    pub const EMPTY: Self = Self {
        bytes: [0; _],
        solid: [0; _],
        linked: [0; _],
        hard: [0; _],
        flips: [0; _],
        line_ends: [0; _],
        string_stops: [0; _],
        planes: [[0; _], [0; _], [0; _], [u64::MAX; _]],
        hard_blocks: 0,
        has_tabs: false,
        start: 0,
        len: 0,
    };

    /// Takes the next chunk of `text` from `start`, which is within it.
    #[inline(always)]
    pub fn classify<S: Simd>(&mut self, simd: S, text: &[u8], start: usize) {
        let len = CHUNK.min(text.len() - start);
        (self.start, self.len) = (start, len);
        let (whole_blocks, rest) = text[start..start + len].as_chunks::<BLOCK>();
        for (index, block) in whole_blocks.iter().enumerate() {
            self.set_block(simd, index, load(simd, block, 0));
        }
        if !rest.is_empty() {
            let padded = load_short(simd, rest, b' ');
            self.set_block(simd, whole_blocks.len(), padded);
        }
        let blocks = len.div_ceil(BLOCK).min(BLOCKS);
        self.set_planes(blocks + 1, Planes::SPACES);
        self.describe(blocks);
        if start + len < text.len() {
            // The last token may go on in the next chunk.
            self.hard[BLOCKS - 1] |= self.solid[BLOCKS - 1] & LAST_BYTE;
            self.hard_blocks |= self.hard[BLOCKS - 1] & LAST_BYTE;
        }
    }

    /// As [`Self::classify`], where less than a block is left. Knowing that there is one block,
    /// the compiler keeps its masks in registers.
    #[inline(always)]
    pub fn classify_short<S: Simd>(&mut self, simd: S, text: &[u8], start: usize) {
        (self.start, self.len) = (start, text.len() - start);
        self.set_block(simd, 0, load_short(simd, &text[start..], b' '));
        self.set_planes(0, Planes::SPACES);
        self.set_planes(2, Planes::SPACES);
        self.describe(1);
    }

    #[inline(always)]
    fn set_block<S: Simd>(&mut self, simd: S, index: usize, bytes: u8x64<S>) {
        bytes.store_slice(&mut self.bytes[index % BLOCKS * BLOCK..][..BLOCK]);
        self.set_planes(index % BLOCKS + 1, Planes::of(simd, bytes));
    }

    #[inline(always)]
    fn set_planes(&mut self, slot: usize, Planes(planes): Planes) {
        for (all, plane) in self.planes.iter_mut().zip(planes) {
            all[slot] = plane;
        }
    }

    /// No block waits for the outcome of another, so the compiler takes several at a time.
    #[inline(always)]
    fn describe(&mut self, blocks: usize) {
        let (mut hard_blocks, mut tabs) = (0, 0);
        for index in 0..blocks {
            let planes = |slot: usize| Planes(std::array::from_fn(|it| self.planes[it][slot]));
            let own = planes(index + 1);
            let (linked, hard) =
                describe_block(own.previous(planes(index)), own, own.next(planes(index + 2)));
            (self.solid[index], self.linked[index]) = (!own.blanks(), linked);
            (self.hard[index], self.flips[index]) = (hard, 0);
            self.line_ends[index] = own.line_ends();
            self.string_stops[index] = own.line_ends() | own.are(Class::Quote);
            hard_blocks |= u64::from(hard != 0) << index;
            tabs |= own.are(Class::Tab);
        }
        (self.line_ends[blocks], self.string_stops[blocks]) = (0, 0);
        (self.hard_blocks, self.has_tabs) = (hard_blocks, tabs != 0);
    }
}

const LAST_BYTE: u64 = 1 << 63;

/// The masks `linked` and `hard`, from the classes of each byte and of its two neighbours.
///
/// ```text
/// bytes           x1 + 12.50 * 1e3
/// first_digit     .....1..1....1..    a digit after no word byte
/// after_digits    .......1..1...1.
/// point           .......1........
/// fraction        ........1.......    the first digit after a point
/// linked          1....1111....11.
/// hard            .............1..    a letter follows its digits
/// ```
#[inline(always)]
fn describe_block(previous: Planes, own: Planes, next: Planes) -> (u64, u64) {
    let (word, digit, dot) = (own.word_bytes(), own.digits(), own.are(Class::Dot));
    // Adding its first bit to a run of digits clears the run, and sets the bit after it.
    let first_digit = digit & !previous.word_bytes();
    let carried = digit.wrapping_add(first_digit);
    let after_digits = carried & !digit;
    let point = after_digits & dot;
    let fraction = digit & point << 1;
    let after_fraction = digit.wrapping_add(fraction) & !digit;

    let linked = (word & next.word_bytes())
        | (point | fraction) >> 1
        | (own.are(Class::CarriageReturn) & next.are(Class::LineFeed));
    let hard = own.others()
        | own.are(Class::NonAscii)
        | (word & next.others()) // b"
        | (own.extendable() & next.extending()) // ==
        | (after_digits & word) >> 1 // 1e3
        | (point & next.word_bytes() & !next.digits()) // 1.e3
        | (after_fraction & dot) >> 1 // 1.2.3
        | (dot & !point & next.digits()) // .5
        | (first_digit & !fraction & own.are(Class::Zero) & next.digits()) // 01
        | ((digit & !carried | point) & LAST_BYTE); // A number that may go on in the next block.
    (linked, hard)
}
