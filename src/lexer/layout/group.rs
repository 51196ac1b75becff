//! Lays out a group of up to 64 raw tokens, with one bit of each mask for each token.
//!
//! The masks find the line ends that are NL and the tokens that begin a logical line. Only those
//! tokens, and brackets, are visited one by one.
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

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::indent::{Change, Width};
use super::{Layout, Pass, diagnosis};
use crate::language::token::{CLOSERS, Kind, OPENERS};
use crate::lexer::raw::{Marker, RawTokens};
use crate::machine::vector::{BLOCK, Bits, any_of, below, between_toggles, first, load};
use crate::source::window::Window;
use crate::tokens::columns::STRIDE;
use crate::tokens::output::{Output, Stopped};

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
    /// Lays out the first tokens of `range`, and returns how many it took.
    #[inline(always)]
    pub(super) fn lay_out_group<S: Simd>(
        &mut self,
        simd: S,
        pass: &mut Pass,
        range: Range<usize>,
    ) -> Result<usize, Stopped> {
        let base = range.start;
        let codes = load(simd, &pass.raw.arrays.codes, base);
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

        mask8x64::from_bitmask(simd, non_logical_ends)
            .select(u8x64::splat(simd, Kind::NL as u8), codes)
            .store_slice(&mut pass.raw.arrays.codes[base..base + BLOCK]);
        for index in Bits(logical_starts) {
            self.begin_logical_line::<S>(pass, base, index)?;
        }

        // What the next group needs to know of the line that this one ends in.
        self.line_has_code = (line_ends | (after_nothing & !code)) >> last & 1 == 0;
        if line_ends != 0 {
            self.line_start = start_of_next_line(pass.raw, base + line_ends.ilog2() as usize);
            self.width_at_join = None;
        }
        if ends_early {
            self.interrupt(pass, base + last)?;
        }
        Ok(last + 1)
    }

    /// Finds where the group ends, and follows its brackets.
    #[inline(always)]
    fn read_group<S: Simd>(
        &mut self,
        codes: u8x64<S>,
        raw: &RawTokens,
        range: Range<usize>,
    ) -> Group {
        let present = below(range.end - range.start);
        let markers = codes.simd_ge(Marker::LOWEST).to_bitmask() & present;
        let unmarked = present & below(first(markers));

        let was_nested = if self.brackets.any_open() { u64::MAX } else { 0 };
        let (openers, closers) =
            (any_of(codes, OPENERS) & unmarked, any_of(codes, CLOSERS) & unmarked);
        let followed = self.brackets.follow(raw, range.start, openers, closers);

        let interruption = first(markers | followed.misfit);
        let taken = present & below(interruption + 1);
        let line_ends = any_of(codes, [Kind::NEWLINE as u8]) & taken;
        let comments = any_of(codes, [Kind::COMMENT as u8]);
        Group {
            last: taken.ilog2() as usize,
            ends_early: interruption < BLOCK,
            line_ends,
            comments,
            code: taken & codes.simd_le(Marker::LAST_CODE).to_bitmask() & !(line_ends | comments),
            nested: between_toggles(followed.outermost << 1) ^ was_nested,
        }
    }

    /// Puts the INDENT or DEDENTs, if any, before token `index` of the group.
    #[inline(always)]
    fn begin_logical_line<S: Simd>(
        &mut self,
        pass: &mut Pass,
        base: usize,
        index: usize,
    ) -> Result<(), Stopped> {
        let blanks = self.blanks_before(pass.raw, base, index);
        if pass.widths_are_lengths
            && let Some((indents, count)) = self.indents.move_to_spaces(blanks.end - blanks.start)
        {
            // Copying for every line costs less than a branch on whether this one needs it.
            // The longer step pays only with the widest vectors.
            match S::u8s::LEN {
                BLOCK => pass.copy_in_steps_up_to::<STRIDE>(base + index),
                _ => pass.copy_up_to(base + index),
            }
            let kind = select_unpredictable(indents, Kind::INDENT, Kind::DEDENT);
            let start = select_unpredictable(indents, blanks.start, blanks.end);
            pass.out.tokens.push_repeated(kind, start as u32, blanks.end as u32, count);
            return Ok(());
        }
        let joined = self.width_at_join.filter(|_| index == 0);
        let width = joined.unwrap_or_else(|| Width::of(&pass.window.bytes[blanks.clone()]));
        if width != self.indents.current() {
            pass.copy_up_to(base + index);
            self.change_level(pass.window, width, blanks, pass.out)?;
        }
        Ok(())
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

    #[inline(never)]
    pub(super) fn change_level(
        &mut self,
        window: &Window,
        width: Width,
        blanks: Range<usize>,
        out: &mut Output,
    ) -> Result<(), Stopped> {
        let (change, fault) = self.indents.move_to(width);
        let (start, end) = (blanks.start as u32, blanks.end as u32);
        if let Some(kind) = fault {
            self.report(window, out, |_| diagnosis::indentation(window, kind.clone(), blanks))?;
            if !matches!(change, Change::Indent) && start < end {
                out.tokens.push(Kind::ERRORTOKEN, start, end);
            }
        }
        match change {
            Change::Indent => out.tokens.push(Kind::INDENT, start, end),
            Change::Dedents(count) => {
                (0..count).for_each(|_| out.tokens.push(Kind::DEDENT, end, end))
            }
        }
        Ok(())
    }
}

/// The offset after the line end at `index`. An implied one is empty but takes up a byte.
#[inline(always)]
fn start_of_next_line(raw: &RawTokens, index: usize) -> usize {
    raw.arrays.ends[index].max(raw.arrays.starts[index] + 1) as usize
}
