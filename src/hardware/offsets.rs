//! Turns the set bits of a mask into numbers, with no branch for each.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u32x8};

use super::vector::{BLOCK, below};

/// Whether one instruction packs the chosen bytes of a block together.
#[inline(always)]
pub(crate) fn can_compress<S: Simd>() -> bool {
    S::u8s::LEN == BLOCK
}

/// Writes `base` plus the index of each set bit to the front of the 64 slots of `out`, and rubbish
/// after them.
#[inline(always)]
pub(crate) fn write_offsets<S: Simd>(simd: S, mask: u64, base: u32, out: &mut [u32]) {
    match can_compress::<S>() {
        true => compress_offsets(simd, mask, base, out),
        false => look_up_offsets(simd, mask, base, out),
    }
}

#[inline(always)]
fn compress_offsets<S: Simd>(simd: S, mask: u64, base: u32, out: &mut [u32]) {
    let indices = u8x64::from_fn(simd, |index| index as u8);
    let (front, back) = indices.compress(mask8x64::from_bitmask(simd, mask)).widen();
    let (first, second) = front.widen();
    (first + base).store_slice(&mut out[..16]);
    (second + base).store_slice(&mut out[16..32]);
    if mask.count_ones() > 32 {
        let (third, fourth) = back.widen();
        (third + base).store_slice(&mut out[32..48]);
        (fourth + base).store_slice(&mut out[48..64]);
    }
}

/// The indices of the set bits of each byte value.
static SET_BITS: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut value = 0;
    while value < table.len() {
        let (mut rest, mut count) = (value, 0);
        while rest != 0 {
            table[value][count] = rest.trailing_zeros();
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        value += 1;
    }
    table
};

/// Eight bits at a time.
#[inline(always)]
fn look_up_offsets<S: Simd>(simd: S, mask: u64, base: u32, out: &mut [u32]) {
    for (index, byte) in mask.to_le_bytes().into_iter().enumerate() {
        let before = (mask & below(8 * index)).count_ones() as usize;
        let indices = u32x8::from_slice(simd, &SET_BITS[usize::from(byte)]);
        (indices + base + 8 * index as u32).store_slice(&mut out[before..before + 8]);
    }
}
