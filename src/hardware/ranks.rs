//! Finds the first, second and later set bits of a mask side by side, one in each vector lane.
//!
//! Each lane searches the mask's nibbles for the one that holds its bit:
//!
//! ```text
//! mask, lowest bit first    1..1 .... .11. 1...
//! set bits before nibble    0    2    2    4
//!
//! rank                      0  1  2  3  4
//! nibble                    0  0  2  2  3     the last with no more than `rank` bits before it
//! rank within it            0  1  0  1  0
//! index                     0  3  9  10 12
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};

use super::vector::look_up;

/// How many bits of each mask one call finds.
pub(crate) const RANKS: usize = 16;

const BIT_COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// For each nibble, the indices of its set bits, in two bits each.
const PACKED_INDICES: [u8; 16] = {
    let (mut table, mut nibble) = ([0; 16], 1_usize);
    while nibble < table.len() {
        table[nibble] = table[nibble & (nibble - 1)] << 2 | nibble.trailing_zeros() as u8;
        nibble += 1;
    }
    table
};
/// The place of each of those indices.
const FIELDS: [u8; 16] = [3, 3 << 2, 3 << 4, 3 << 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
/// The index that is in either half of a nibble.
const FIELD_VALUES: [u8; 16] = [0, 1, 2, 3, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0];

/// The indices of [`RANKS`] set bits of each of four masks, which are given as their bytes. The
/// lanes of `skipped` say how many come before those. Where a mask has no more, they are rubbish
/// below 64.
#[inline(always)]
pub(crate) fn set_bits<S: Simd>(simd: S, masks: u8x32<S>, skipped: u8x64<S>) -> u8x64<S> {
    let (front, back) = masks.widen();
    let octets = front.combine(back);
    let pairs = octets | octets << 4;
    let nibbles =
        if cfg!(target_endian = "big") { pairs.swap_bytes() } else { pairs }.to_bytes() & 0x0F;

    let (counts, none) = (look_up(simd, &BIT_COUNTS, nibbles), u8x64::splat(simd, 0));
    let mut before = none.slide_within_blocks::<15>(counts);
    before += none.slide_within_blocks::<15>(before);
    before += none.slide_within_blocks::<14>(before);
    before += none.slide_within_blocks::<12>(before);
    before += none.slide_within_blocks::<8>(before);

    let ranks = u8x64::from_fn(simd, |lane| (lane % RANKS) as u8) + skipped;
    let mut nibble = none;
    for step in [8, 4, 2, 1] {
        let tried = before.swizzle_dyn_within_blocks(nibble | step);
        let is_too_far = tried.cast_signed().simd_gt(ranks.cast_signed());
        nibble |= is_too_far.select(none, u8x64::splat(simd, step));
    }

    let within = (ranks - before.swizzle_dyn_within_blocks(nibble)) & 3;
    let packed = look_up(simd, &PACKED_INDICES, nibbles).swizzle_dyn_within_blocks(nibble);
    let field = packed & look_up(simd, &FIELDS, within);
    nibble << 2 | look_up(simd, &FIELD_VALUES, (field | field >> 4) & 0x0F)
}
