//! The shortcut's last pass: writes out the tokens that the masks describe, with no branch for each.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x32, u32x16};

use super::classify::{BLOCKS, Chunk, DECIDED, KIND_BY_FIRST_BYTE};
use crate::hardware::offsets::{can_compress, write_offsets};
use crate::hardware::ranks::{RANKS, set_bits};
use crate::hardware::vector::{BLOCK, ByteVector, below, first, load, look_up};
use crate::lexer::raw::{Arrays, RawTokens};

/// The tokens of a block that are written at one go: [`RANKS`] of them, or all if one instruction
/// can pack them. The low six bits are the block, and the high two count its steps.
#[derive(Clone, Copy)]
struct Step(u8);

const _: () = assert!(BLOCKS == 1 << 6 && Step::PER_BLOCK == 1 << 2);

impl Step {
    const PER_BLOCK: usize = BLOCK / RANKS;
    const MOST: usize = BLOCKS * Self::PER_BLOCK;

    #[inline(always)]
    fn all_of(block: usize) -> [Self; Self::PER_BLOCK] {
        // One addition makes all four bytes.
        (block as u32 * 0x0101_0101 + 0xC080_4000).to_le_bytes().map(Self)
    }

    #[inline(always)]
    fn block(self) -> usize {
        usize::from(self.0) % BLOCKS
    }

    /// How many tokens the earlier steps of its block have.
    #[inline(always)]
    fn skipped(self) -> usize {
        usize::from(self.0) / BLOCKS * RANKS
    }
}

/// Where the tokens of a chunk start and end. Each pair is for their first and their last bytes.
pub(super) struct Boundaries {
    masks: [[[u8; 8]; 2]; BLOCKS],
    /// How many bits the earlier masks have.
    before: [[u32; 2]; BLOCKS],
    steps: [Step; Step::MOST + Step::PER_BLOCK],
    /// For each step, the indices of its bits.
    indices: [[[u8; RANKS]; 2]; Step::MOST],
}

impl Boundaries {
    pub const EMPTY: Self = Self {
        masks: [[[0; _]; _]; _],
        before: [[0; _]; _],
        steps: [Step(0); _],
        indices: [[[0; _]; _]; _],
    };

    /// Appends the tokens in `range`, whose ends are token boundaries within the chunk.
    #[inline(always)]
    pub fn emit<S: Simd>(
        &mut self,
        simd: S,
        chunk: &Chunk,
        range: Range<usize>,
        raw: &mut RawTokens,
    ) {
        let blocks = range.start / BLOCK..range.end.div_ceil(BLOCK).min(BLOCKS);
        let (steps, len) = self.find::<S>(chunk, blocks.clone(), range.end, raw.len());
        if can_compress::<S>() {
            self.write_by_packing(simd, chunk, steps, &mut raw.arrays);
        } else if blocks.len() <= 2 {
            self.write_one_by_one(chunk, blocks, &mut raw.arrays);
        } else {
            self.find_indices(simd, steps);
            self.write_by_indices(simd, chunk, steps, &mut raw.arrays);
            let (from, codes) = (raw.len(), &mut raw.arrays.codes);
            for codes in &mut codes[from..].as_chunks_mut::<32>().0[..(len - from).div_ceil(32)] {
                let bytes = u8x32::from_slice(simd, codes);
                look_up_by_rows(
                    simd,
                    &KIND_BY_FIRST_BYTE[..DECIDED.into()],
                    bytes,
                    bytes - DECIDED,
                )
                .store_slice(codes);
            }
        }
        raw.extend_to(len);
    }

    /// As [`Self::emit`], for the tokens before `end` in a chunk of one block.
    #[inline(always)]
    pub fn emit_short<S: Simd>(&mut self, simd: S, chunk: &Chunk, end: usize, raw: &mut RawTokens) {
        let (steps, len) = self.find::<S>(chunk, 0..1, end, raw.len());
        match can_compress::<S>() {
            true => self.write_by_packing(simd, chunk, steps, &mut raw.arrays),
            false => self.write_one_by_one(chunk, 0..1, &mut raw.arrays),
        }
        raw.extend_to(len);
    }

    /// Finds the tokens of `blocks` that lie before `end`. Returns the number of steps, and `len`
    /// plus that of the tokens. A quarter of the blocks of real code lie inside long strings, and
    /// have no step.
    #[inline(always)]
    fn find<S: Simd>(
        &mut self,
        chunk: &Chunk,
        blocks: Range<usize>,
        end: usize,
        len: usize,
    ) -> (usize, usize) {
        let (mut steps, mut in_hard_token, mut linked_before) = (0, 0, 0);
        let (mut started, mut ended) = (len as u32, len as u32);
        for index in blocks {
            let wanted = if index == end / BLOCK { below(end % BLOCK) } else { u64::MAX };
            let covered = chunk.flips[index] ^ in_hard_token;
            in_hard_token = (covered as i64 >> 63) as u64;
            let linked = chunk.linked[index] | covered;
            let continues = (linked << 1) + linked_before;
            linked_before = linked >> 63;
            let firsts = chunk.solid[index] & !continues & wanted;
            let lasts = (chunk.solid[index] | continues) & !linked & wanted;

            self.masks[index] = [firsts, lasts].map(u64::to_le_bytes);
            self.before[index] = [started, ended];
            (started, ended) = (started + firsts.count_ones(), ended + lasts.count_ones());
            let most = firsts.count_ones().max(lasts.count_ones()) as usize;
            self.steps[steps % Step::MOST..][..Step::PER_BLOCK]
                .copy_from_slice(&Step::all_of(index));
            steps += most.div_ceil(if can_compress::<S>() { BLOCK } else { RANKS });
        }
        debug_assert_eq!(started, ended);
        (steps.min(Step::MOST), started as usize)
    }

    #[inline(always)]
    fn write_by_packing<S: Simd>(&self, simd: S, chunk: &Chunk, steps: usize, out: &mut Arrays) {
        let (low, high) =
            (load(simd, &KIND_BY_FIRST_BYTE, 0), load(simd, &KIND_BY_FIRST_BYTE, BLOCK));
        for block in self.steps[..steps].iter().map(|step| step.block()) {
            let [firsts, lasts] = self.masks[block].map(u64::from_le_bytes);
            let [started, ended] = self.before[block].map(|it| it as usize);
            let base = (chunk.start + block * BLOCK) as u32;
            write_offsets(simd, firsts, base, &mut out.starts[started..started + BLOCK]);
            write_offsets(simd, lasts, base + 1, &mut out.ends[ended..ended + BLOCK]);
            let bytes = load(simd, &chunk.bytes, block * BLOCK)
                .compress(mask8x64::from_bitmask(simd, firsts));
            let undecided = low.concat_swizzle_dyn(high, bytes & !DECIDED);
            let kinds = bytes.simd_ge(DECIDED).select(bytes - DECIDED, undecided);
            kinds.store_slice(&mut out.codes[started..started + BLOCK]);
        }
    }

    /// For a block or two, this is done before the vectors would have their first result. It takes
    /// a third off emitting a line.
    #[inline(always)]
    fn write_one_by_one(&self, chunk: &Chunk, blocks: Range<usize>, out: &mut Arrays) {
        for block in blocks {
            let [mut firsts, mut lasts] = self.masks[block].map(u64::from_le_bytes);
            let [started, ended] = self.before[block].map(|it| it as usize);
            let (base, bytes) =
                (chunk.start + block * BLOCK, &chunk.bytes[block * BLOCK..][..BLOCK]);
            let (codes, starts) =
                (&mut out.codes[started..][..BLOCK], &mut out.starts[started..][..BLOCK]);
            let ends = &mut out.ends[ended..][..BLOCK];
            // If one mask runs out first, it gives an entry of rubbish, as a vector would.
            for slot in 0..firsts.count_ones().max(lasts.count_ones()) as usize {
                codes[slot] = KIND_BY_FIRST_BYTE[usize::from(bytes[first(firsts) % BLOCK])];
                starts[slot] = (base + first(firsts)) as u32;
                ends[slot] = (base + first(lasts) + 1) as u32;
                (firsts, lasts) = (firsts & firsts.wrapping_sub(1), lasts & lasts.wrapping_sub(1));
            }
        }
    }

    /// Two steps at a time, since each waits long for its own results.
    #[inline(always)]
    fn find_indices<S: Simd>(&mut self, simd: S, steps: usize) {
        let pairs = &self.steps.as_chunks::<2>().0[..steps.div_ceil(2)];
        for (&[one, other], indices) in pairs.iter().zip(self.indices.as_chunks_mut::<2>().0) {
            let masks =
                |step: Step| u8x16::from_slice(simd, self.masks[step.block()].as_flattened());
            let skipped = |step: Step| u8x32::splat(simd, step.skipped() as u8);
            set_bits(simd, masks(one).combine(masks(other)), skipped(one).combine(skipped(other)))
                .store_slice(indices.as_flattened_mut().as_flattened_mut());
        }
    }

    /// It writes the first byte of each token in place of its kind.
    #[inline(always)]
    fn write_by_indices<S: Simd>(&self, simd: S, chunk: &Chunk, steps: usize, out: &mut Arrays) {
        for (step, [firsts, lasts]) in self.steps[..steps].iter().zip(&self.indices) {
            let offset = step.block() * BLOCK;
            let [started, ended] = self.before[step.block()].map(|it| it as usize + step.skipped());
            let base = u32x16::splat(simd, (chunk.start + offset) as u32);
            let offsets =
                |indices: &[u8; RANKS]| base + u32x16::from_fn(simd, |lane| indices[lane].into());
            offsets(firsts).store_slice(&mut out.starts[started..started + RANKS]);
            (offsets(lasts) + 1).store_slice(&mut out.ends[ended..ended + RANKS]);
            let firsts = u8x16::from_slice(simd, firsts);
            look_up_by_rows(simd, &chunk.bytes[offset..][..BLOCK], firsts, firsts)
                .store_slice(&mut out.codes[started..started + RANKS]);
        }
    }
}

/// The entries of `table` at `indices`, and `otherwise` past its end.
#[inline(always)]
fn look_up_by_rows<S: Simd, V: ByteVector<S>>(
    simd: S,
    table: &[u8],
    indices: V,
    otherwise: V,
) -> V {
    let (mut found, rows, columns) = (otherwise, indices & 0xF0, indices & 0x0F);
    for (index, row) in table.as_chunks::<16>().0.iter().enumerate() {
        found = rows.simd_eq(16 * index as u8).select(look_up(simd, row, columns), found);
    }
    found
}
