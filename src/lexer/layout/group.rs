//! Lays out a group of up to 64 raw tokens, with one bit of each mask for each token. The vector
//! `V` holds their codes, so its length is that of a full group.
//!
//! The masks find the line ends that are NL and the tokens that begin a logical line. Only those
//! tokens, and the brackets that hold others, are visited one by one.
//!
//! ```text
//! token             if  (  ⏎  a  )  :  ⏎  #c ⏎  b  ⏎
//! line_ends         .   .  1  .  .  .  1  .  1  .  1
//! line_starts       1   .  .  1  .  .  .  1  .  1  .    after a line end
//! code              1   1  .  1  1  1  .  .  .  1  .
//! nested            .   .  1  1  1  .  .  .  .  .  .    after an opener, up to its closer
//! after_nothing     1   .  .  1  .  .  .  1  1  1  .    no code before it on its line
//! logical_starts    1   .  .  .  .  .  .  .  .  1  .    code & line_starts & !nested
//! non_logical_ends  .   .  1  .  .  .  .  .  1  .  .    line_ends & (after_nothing | nested)
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{Layout, Pass};
use crate::hardware::vector::{Bits, ByteVector, any_of, below, first};
use crate::language::token::Kind;
use crate::lexer::raw::{Marker, RawTokens};
use crate::tokens::output::Stopped;

/// The tokens of a group. It ends early with a marker, or with a bracket that does not fit.
struct Group {
    /// The index of the last token.
    last: usize,
    ends_early: bool,
    line_ends: u64,
    comments: u64,
    code: u64,
    nested: u64,
}

impl Layout {
    /// Lays out the first tokens of `range`, and returns how many it took and whether the last of
    /// those interrupts.
    #[inline(always)]
    pub(super) fn lay_out_group<S: Simd, V: ByteVector<S>>(
        &mut self,
        simd: S,
        pass: &mut Pass,
        range: Range<usize>,
    ) -> Result<(usize, bool), Stopped> {
        let base = range.start;
        let codes = V::from_slice(simd, &pass.raw.arrays.codes[base..base + V::LEN]);
        let Group { last, ends_early, line_ends, comments, code, nested } =
            self.read_group(codes, pass.raw, range);

        let line_starts = line_ends << 1 | u64::from(!self.line_has_code);
        let after_nothing = line_starts | (line_starts & comments) << 1;
        let mut logical_starts = code & line_starts & !nested;
        let mut non_logical_ends = line_ends & (after_nothing | nested);
        if pass.window.dialect.empty_line_closes_blocks() {
            let empty = self.empty_lines(pass.raw, base, line_ends & line_starts & !nested);
            logical_starts |= empty;
            non_logical_ends &= !empty;
        }

        V::Mask::from_bitmask(simd, non_logical_ends)
            .select(V::splat(simd, Kind::NL as u8), codes)
            .store_slice(&mut pass.raw.arrays.codes[base..base + V::LEN]);
        // No line end comes before the first token of a hand-off, or the one after a marker.
        if base == pass.copied && logical_starts & 1 == 1 {
            logical_starts ^= 1;
            self.begin_line(pass, base, self.blanks_before(pass.raw, base, 0), self.width_at_join)?;
        }
        pass.waiting.add(base, logical_starts);

        // What the next group needs to know of the line that this one ends in.
        self.line_has_code = (line_ends | (after_nothing & !code)) >> last & 1 == 0;
        if line_ends != 0 {
            self.line_start = start_of_next_line(pass.raw, base + line_ends.ilog2() as usize);
            self.width_at_join = None;
        }
        Ok((last + 1, ends_early))
    }

    /// Finds where the group ends, and follows its brackets.
    #[inline(always)]
    fn read_group<S: Simd, V: ByteVector<S>>(
        &mut self,
        codes: V,
        raw: &RawTokens,
        range: Range<usize>,
    ) -> Group {
        let present = below(range.end - range.start) & below(V::LEN);
        let markers = codes.simd_ge(Marker::LOWEST).to_bitmask() & present;
        let unmarked = if markers == 0 { present } else { up_to_first(markers) >> 1 };
        let followed = self.brackets.follow(codes, unmarked, raw, range.start);

        let interruptions = markers | followed.misfit;
        let taken = if interruptions == 0 { present } else { up_to_first(interruptions) };
        let line_ends = any_of(codes, [Kind::NEWLINE as u8]) & taken;
        let comments = any_of(codes, [Kind::COMMENT as u8]);
        Group {
            last: taken.ilog2() as usize,
            ends_early: interruptions != 0,
            line_ends,
            comments,
            code: taken & codes.simd_le(Marker::LAST_CODE).to_bitmask() & !(line_ends | comments),
            nested: followed.nested,
        }
    }

    /// The span from the start of the line to token `index` of the group, the first on that line.
    #[inline(always)]
    fn blanks_before(&self, raw: &RawTokens, base: usize, index: usize) -> Range<usize> {
        let start =
            if index == 0 { self.line_start } else { start_of_next_line(raw, base + index - 1) };
        start..raw.arrays.starts[base + index] as usize
    }

    fn empty_lines(&self, raw: &RawTokens, base: usize, blank_lines: u64) -> u64 {
        let empty =
            Bits(blank_lines).filter(|&index| self.blanks_before(raw, base, index).is_empty());
        empty.map(|index| 1 << index).sum()
    }
}

/// The bits up to and with the lowest of `mask`. It is cold so that the callers branch, and the
/// next group need not wait to learn where this one ends.
#[cold]
fn up_to_first(mask: u64) -> u64 {
    below(first(mask) + 1)
}

/// The offset after the line end at `index`. An implied one is empty but takes up a byte.
#[inline(always)]
fn start_of_next_line(raw: &RawTokens, index: usize) -> usize {
    raw.arrays.ends[index].max(raw.arrays.starts[index] + 1) as usize
}
