//! The shortcut's last pass: writes out the tokens that the masks describe, with no branch for each.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::classify::{BLOCKS, CHUNK, Chunk, DECIDED, KIND_BY_FIRST_BYTE};
use crate::lexer::raw::RawTokens;
use crate::machine::offsets::{can_compress, write_offsets};
use crate::machine::vector::{BLOCK, below, load};

/// The first and the last bytes of the tokens, for the blocks of a chunk that have any.
pub(super) struct Boundaries {
    firsts: [u64; BLOCKS],
    lasts: [u64; BLOCKS],
    blocks: [u8; BLOCKS],
}

impl Boundaries {
    pub const EMPTY: Self = Self { firsts: [0; _], lasts: [0; _], blocks: [0; _] };

    /// Returns the number of blocks. About a third of real code lies inside long strings.
    #[inline(always)]
    fn find(&mut self, chunk: &Chunk, range: Range<usize>) -> usize {
        let (mut count, mut in_hard_token, mut linked_before) = (0, 0, 0);
        let last_block = range.end / BLOCK;
        for index in range.start / BLOCK..range.end.div_ceil(BLOCK).min(BLOCKS) {
            let wanted = if index == last_block { below(range.end % BLOCK) } else { u64::MAX };
            let covered = chunk.flips[index] ^ in_hard_token;
            in_hard_token = (covered as i64 >> 63) as u64;
            let linked = chunk.linked[index] | covered;
            let continues = (linked << 1) + linked_before;
            linked_before = linked >> 63;
            let firsts = chunk.solid[index] & !continues & wanted;
            let lasts = (chunk.solid[index] | continues) & !linked & wanted;
            let slot = count % BLOCKS;
            (self.firsts[slot], self.lasts[slot], self.blocks[slot]) = (firsts, lasts, index as u8);
            count += usize::from(firsts | lasts != 0);
        }
        count
    }
}

/// Appends the tokens in `range`, whose ends are token boundaries within the chunk.
#[inline(always)]
pub(super) fn emit<S: Simd>(
    simd: S,
    chunk: &Chunk,
    range: Range<usize>,
    boundaries: &mut Boundaries,
    raw: &mut RawTokens,
) {
    let (mut started, mut ended) = (raw.len(), raw.len());
    for slot in 0..boundaries.find(chunk, range).min(BLOCKS) {
        let (firsts, lasts) = (boundaries.firsts[slot], boundaries.lasts[slot]);
        let offset = usize::from(boundaries.blocks[slot]) % BLOCKS * BLOCK;
        let base = (chunk.start + offset) as u32;
        let starts = &mut raw.arrays.starts[started..started + BLOCK];
        let ends = &mut raw.arrays.ends[ended..ended + BLOCK];
        write_offsets(simd, firsts, base, starts);
        write_offsets(simd, lasts, base + 1, ends);
        if can_compress::<S>() {
            let bytes =
                load(simd, &chunk.bytes, offset).compress(mask8x64::from_bitmask(simd, firsts));
            kinds_of(simd, bytes).store_slice(&mut raw.arrays.codes[started..started + BLOCK]);
        }
        started += firsts.count_ones() as usize;
        ended += lasts.count_ones() as usize;
    }
    if !can_compress::<S>() {
        let (base, new) = (chunk.start as u32, raw.len()..started);
        let first_byte = |start: u32| chunk.bytes[start.wrapping_sub(base) as usize % CHUNK];
        let (starts, _) =
            raw.arrays.starts[new.start..][..new.len().next_multiple_of(8)].as_chunks::<8>();
        for (kinds, starts) in
            raw.arrays.codes[new.start..].as_chunks_mut().0.iter_mut().zip(starts)
        {
            *kinds = starts.map(|start| KIND_BY_FIRST_BYTE[usize::from(first_byte(start))]);
        }
    }
    debug_assert_eq!(started, ended);
    raw.extend_to(started);
}

#[inline(always)]
fn kinds_of<S: Simd>(simd: S, bytes: u8x64<S>) -> u8x64<S> {
    let (low, high) = (load(simd, &KIND_BY_FIRST_BYTE, 0), load(simd, &KIND_BY_FIRST_BYTE, BLOCK));
    let undecided = low.concat_swizzle_dyn(high, bytes & !DECIDED);
    bytes.simd_ge(DECIDED).select(bytes - DECIDED, undecided)
}
