//! One look at a line that joins a stream. On so few bytes a search costs more to begin than to
//! run, so this one answers for the index of rows and for the scan.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u64x2};

use crate::hardware::vector::{BLOCK, any_of};

const LANE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Survey {
    pub is_ascii: bool,
    pub has_cr_or_nul: bool,
}

impl Survey {
    /// It takes the vectors that every CPU has, since choosing better ones would cost a call.
    #[inline(always)]
    pub fn of(line: &[u8]) -> Self {
        dispatch!(Level::baseline(), simd => Self::by_lanes(simd, line))
    }

    /// Lanes overlap where the line runs out, which spares a branch on its length.
    #[inline(always)]
    fn by_lanes<S: Simd>(simd: S, line: &[u8]) -> Self {
        let (mut all_bits, mut least) = (u8x16::splat(simd, 0), u8x16::splat(simd, 1));
        let mut look_at = |lane: u8x16<S>| {
            all_bits |= lane;
            least = least.min(lane).min(lane ^ b'\r');
        };
        if line == b"\n" {
            return Self { is_ascii: true, has_cr_or_nul: false };
        }
        if let Some(last) = line.len().checked_sub(LANE) {
            for block in 0..line.len().div_ceil(BLOCK) {
                for offset in [0, LANE, 2 * LANE, 3 * LANE] {
                    let at = last.min(block * BLOCK + offset);
                    look_at(u8x16::from_slice(simd, &line[at..at + LANE]));
                }
            }
        } else if let (Some(&first), Some(&last)) = (line.first_chunk(), line.last_chunk()) {
            look_at(u64x2::from_slice(simd, &[first, last].map(u64::from_ne_bytes)).to_bytes());
        } else {
            let has_cr_or_nul = line.iter().any(|byte| matches!(byte, b'\r' | 0));
            return Self { is_ascii: line.iter().all(u8::is_ascii), has_cr_or_nul };
        }
        let is_ascii = all_bits.simd_ge(0x80).to_bitmask() == 0;
        Self { is_ascii, has_cr_or_nul: any_of(least, [0]) != 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::Survey;

    #[test]
    fn sees_a_byte_at_any_place_in_a_line_of_any_length() {
        for (len, at) in (1..200).flat_map(|len| (0..len).map(move |at| (len, at))) {
            for byte in [0, b'\t', b'\n', b'\r', 0x7F, 0x80, 0x8D, 0xFF] {
                let mut line = vec![b'a'; len];
                line[at] = byte;
                let want = Survey { is_ascii: byte < 0x80, has_cr_or_nul: b"\r\0".contains(&byte) };
                assert_eq!(Survey::of(&line), want, "{byte} at {at} of {len}");
            }
        }
    }
}
