//! CPU levels, and the small vector and bit-mask steps that the stages share.

use std::fmt;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u64x2};

/// How the scan runs. Every level gives the same tokens, and the best is the default, so only
/// benchmarks and tests need to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Every token goes through the DFA.
    Dfa,
    /// 128-bit vectors with byte shuffles: NEON, SSE4.2 or WebAssembly SIMD.
    Portable,
    /// x86-64-v3.
    Avx2,
    /// AVX-512 with VBMI2: Ice Lake, Zen 4 and later.
    #[default]
    Avx512,
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["DFA", "portable", "AVX2", "AVX-512"][*self as usize])
    }
}

impl Level {
    /// The levels that this CPU runs, slowest first.
    pub fn available() -> impl Iterator<Item = Level> {
        let all = [Level::Dfa, Level::Portable, Level::Avx2, Level::Avx512];
        all.into_iter().filter(|level| *level == Level::Dfa || level.instructions().is_some())
    }

    /// The best instruction set that is no better than this level, if the block scan can use it.
    #[inline]
    pub(crate) fn best_instructions(self) -> Option<fearless_simd::Level> {
        let vector_levels = [Level::Avx512, Level::Avx2, Level::Portable];
        vector_levels.into_iter().filter(|level| *level <= self).find_map(Level::instructions)
    }

    #[inline]
    pub(crate) fn instructions_or_baseline(self) -> fearless_simd::Level {
        self.best_instructions().unwrap_or(fearless_simd::Level::baseline())
    }

    #[inline]
    fn instructions(self) -> Option<fearless_simd::Level> {
        use fearless_simd::Level as Set;
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512 => Set::new().as_avx512().map(Set::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2 => Set::new().as_avx2().map(Set::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Portable => Set::new().as_sse4_2().map(Set::Sse4_2),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Level::Portable => Some(Set::new()).filter(|set| !set.is_fallback()),
            _ => None,
        }
    }
}

/// The bytes that one `u64` mask describes, the first in its lowest bit.
pub(crate) const BLOCK: usize = 64;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &bytes[at..at + BLOCK])
}

/// Loads a block, with zeros for what lies past the end.
#[inline(always)]
pub(crate) fn load_padded<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x64<S> {
    if let Some(block) = bytes.get(at..at + BLOCK) {
        return u8x64::from_slice(simd, block);
    }
    load_short(simd, &bytes[at..], 0)
}

/// Loads fewer bytes than a block has, and `padding` after them.
///
/// A copy would be simpler, but a load of what has just been stored in other pieces must wait.
#[inline(always)]
pub(crate) fn load_short<S: Simd>(simd: S, bytes: &[u8], padding: u8) -> u8x64<S> {
    const LANE: usize = 16;
    let (len, lanes) = (bytes.len(), u8x64::from_fn(simd, |index| index as u8));
    let block = if let Some(last) = len.checked_sub(LANE) {
        // Each lane is loaded from no later than the last 16 bytes, and then shifted into place.
        let lane = |index: usize| u8x16::from_slice(simd, &bytes[last.min(index * LANE)..][..LANE]);
        let loaded = lane(0).combine(lane(1)).combine(lane(2).combine(lane(3)));
        loaded.swizzle_dyn_within_blocks(
            (lanes - (lanes & 0xF0).min(u8x64::splat(simd, last as u8))) & 0x0F,
        )
    } else {
        let word = |bytes: &[u8]| u64::from_le_bytes(bytes.try_into().unwrap_or_default());
        let halves = match len.checked_sub(8) {
            Some(last) => [word(&bytes[..8]), word(&bytes[last..]) >> 8 >> (8 * (7 - last))],
            None => [bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0],
        };
        u8x64::block_splat(u64x2::from_slice(simd, &halves.map(u64::to_le)).to_bytes())
    };
    lanes.cast_signed().simd_lt(len as i8).select(block, u8x64::splat(simd, padding))
}

/// The mask of the bytes that equal one of `needles`.
#[inline(always)]
pub(crate) fn any_of<S: Simd, V: SimdInt<S, Element = u8>, const N: usize>(
    block: V,
    needles: [u8; N],
) -> u64 {
    let mut found = block.simd_eq(needles[0]);
    for &needle in &needles[1..] {
        found |= block.simd_eq(needle);
    }
    found.to_bitmask()
}

/// A vector of bytes, of any length.
pub(crate) trait ByteVector<S: Simd>:
    SimdInt<S, Element = u8, Block = u8x16<S>, ByteVector = Self>
{
}
impl<S: Simd, V: SimdInt<S, Element = u8, Block = u8x16<S>, ByteVector = V>> ByteVector<S> for V {}

/// The entries of `table` at `nibbles`.
#[inline(always)]
pub(crate) fn look_up<S: Simd, V: ByteVector<S>>(simd: S, table: &[u8; 16], nibbles: V) -> V {
    V::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(nibbles)
}

/// The offset of the first of `needles` at or after `from`, or `bytes.len()`.
///
/// Most strings and comments end within one block, where a call to `memchr` would cost more than
/// the search.
#[inline(always)]
pub(crate) fn find<S: Simd, const N: usize>(
    simd: S,
    bytes: &[u8],
    mut from: usize,
    needles: [u8; N],
) -> usize {
    while let Some(block) = bytes.get(from..from + BLOCK) {
        match any_of(u8x64::from_slice(simd, block), needles) {
            0 => from += BLOCK,
            found => return from + first(found),
        }
    }
    // What is left is short, but for a single line it is all there is.
    const SMALL: usize = 16;
    if from < bytes.len()
        && let Some(last) = bytes.len().checked_sub(SMALL)
    {
        let mut found = 0;
        for offset in (0..BLOCK).step_by(SMALL) {
            let at = last.min(from + offset);
            let matches = any_of(u8x16::from_slice(simd, &bytes[at..at + SMALL]), needles);
            found |= matches >> (from + offset - at).min(SMALL) << offset;
        }
        return bytes.len().min(from + first(found));
    }
    while from < bytes.len() && !needles.iter().any(|&needle| needle == bytes[from]) {
        from += 1;
    }
    from.min(bytes.len())
}

/// The index of the lowest set bit, or 64.
#[inline(always)]
pub(crate) fn first(mask: u64) -> usize {
    mask.trailing_zeros() as usize
}

/// The mask of the lowest `count` bits, or of all from 64 on.
#[inline(always)]
pub(crate) fn below(count: usize) -> u64 {
    if count < BLOCK { (1 << count) - 1 } else { u64::MAX }
}

/// Sets the bits from each odd-numbered set bit up to, but without, the next one.
#[inline(always)]
pub(crate) fn between_toggles(mut toggles: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        toggles ^= toggles << shift;
    }
    toggles
}

/// Extends each of `seeds` through the run of `passable` bits below it, in masks of `len` bits.
#[inline(always)]
pub(crate) fn spread_down(mut seeds: u64, mut passable: u64, len: usize) -> u64 {
    for shift in (0..len.ilog2()).map(|step| 1 << step) {
        seeds |= seeds >> shift & passable;
        passable &= passable >> shift;
    }
    seeds
}

/// The indices of the set bits, lowest first.
pub(crate) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = (self.0 != 0).then(|| first(self.0))?;
        self.0 &= self.0 - 1;
        Some(index)
    }
}

/// Evaluates an expression in a function of its own that is compiled for the CPU level.
///
/// Vector code must otherwise be inlined all the way. Cutting it into its loops gives each all
/// the registers, and keeps the stack frames of a debug build small.
macro_rules! outlined {
    ($simd:expr, $body:expr) => {
        $crate::hardware::vector::call_outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use outlined;

#[inline(never)]
pub(crate) fn call_outlined<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}
