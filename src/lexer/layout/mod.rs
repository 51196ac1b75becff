//! Stage 2: the post-pass that tells NEWLINE from NL, matches brackets and splices in INDENT and
//! DEDENT. It is also the one place where faults become errors, in order, and stop the lexer.
//!
//! It works on masks over groups of up to 64 raw tokens, and visits only brackets and the first
//! token of each logical line. A group ends early at a marker or at a bracket that does not fit.

mod brackets;
mod comments;
mod ending;
pub(crate) mod indent;
pub(crate) mod templates;
mod unclosed;

use std::collections::VecDeque;
use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use self::brackets::Brackets;
pub(crate) use self::ending::Unfinished;
use self::indent::{Change, Indents, Width};
pub(crate) use self::unclosed::{Plan, Unclosed};
use crate::language::error::{Error, ErrorKind};
use crate::language::token::{CLOSERS, Kind, OPENERS};
use crate::lexer::raw::{RawTokens, marker};
use crate::machine::vector::{BLOCK, Bits, any_of, below, between_toggles, first, load};
use crate::source::window::Window;
use crate::source::{Source, end_of_line};
use crate::tokens::output::{Output, Stopped};

#[derive(Clone, Default)]
pub(crate) struct Layout {
    brackets: Brackets,
    indents: Indents,
    /// Whether the line has had a token other than a comment.
    line_has_code: bool,
    /// Where the indentation starts, while the line has had no code.
    line_start: usize,
    /// The width at the first indented backslash of the line, which then counts for the whole.
    width_at_join: Option<Width>,
    /// Whether any error has been reported.
    pub has_failed: bool,
    plan: Option<Box<Plan>>,
    unclosed: Option<Box<Unclosed>>,
}

/// One batch on its way from the raw arrays to the output.
struct Pass<'a> {
    window: &'a Window<'a>,
    raw: &'a mut RawTokens,
    faults: &'a mut VecDeque<Error>,
    out: &'a mut Output,
    /// The raw tokens before this one have been dealt with.
    copied: usize,
}

impl Pass<'_> {
    #[inline(always)]
    fn copy_up_to(&mut self, index: usize) {
        let raw = &*self.raw;
        self.out.tokens.append((&raw.kinds, &raw.starts, &raw.ends), self.copied..index);
        self.copied = index;
    }
}

impl Layout {
    /// Starts the first line at `offset`.
    pub fn begin_at(&mut self, offset: usize) {
        self.line_start = offset;
    }

    pub fn has_open_bracket(&self) -> bool {
        self.brackets.any_open()
    }

    pub fn outermost_opener(&self) -> Option<usize> {
        self.brackets.offsets().first().map(|&offset| offset as usize)
    }

    pub fn has_open_block(&self) -> bool {
        self.indents.len() > 0
    }

    pub fn rebase(&mut self, source: &Source, cut: usize) {
        if self.brackets.any_open() {
            self.brackets.rebase(source, cut);
        }
        self.line_start = self.line_start.saturating_sub(cut);
    }

    /// Lays out and empties `raw`, whose fault markers stand for the front of `faults`.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        raw: &mut RawTokens,
        faults: &mut VecDeque<Error>,
        out: &mut Output,
    ) -> Result<(), Stopped> {
        if window.dialect.has_type_comments() {
            comments::mark_type_comments(window, raw);
        }
        // The start of the first line may have come with an earlier batch.
        if !self.line_has_code {
            let blanks =
                window.bytes.get(self.line_start..raw.starts[0] as usize).unwrap_or_default();
            raw.odd_blanks |=
                self.width_at_join.is_some() || blanks.iter().any(|&byte| byte != b' ');
        }
        let first_new = out.tokens.len();
        let mut pass = Pass { window, raw, faults, out, copied: 0 };
        let outcome = self.run_groups(simd, &mut pass);
        raw.clear();
        if !window.dialect.keeps_trivia() {
            comments::drop_trivia(&mut out.tokens, first_new);
        }
        outcome
    }

    #[inline(always)]
    fn run_groups<S: Simd>(&mut self, simd: S, pass: &mut Pass) -> Result<(), Stopped> {
        let mut base = 0;
        loop {
            let stop = self.next_stop().and_then(|offset| pass.raw.line_end_at(offset, base));
            let end = stop.unwrap_or(pass.raw.len);
            while base < end {
                base += self.run_group(simd, pass, base..end)?;
            }
            pass.copy_up_to(base);
            if stop.is_none() {
                return Ok(());
            }
            self.take_stop(pass.window, pass.out)?;
        }
    }

    /// Lays out the tokens from `base` on, and returns how many it took.
    #[inline(always)]
    fn run_group<S: Simd>(
        &mut self,
        simd: S,
        pass: &mut Pass,
        Range { start: base, end }: Range<usize>,
    ) -> Result<usize, Stopped> {
        let kinds = load(simd, &pass.raw.kinds, base);
        let present = below(end - base);
        let markers = kinds.simd_ge(marker::FIRST).to_bitmask() & present;
        let unmarked = present & below(first(markers));

        let was_nested = if self.brackets.any_open() { u64::MAX } else { 0 };
        let (openers, closers) = (any_of(kinds, OPENERS), any_of(kinds, CLOSERS));
        let followed = self.brackets.follow(pass.raw, base, openers & unmarked, closers & unmarked);
        let nested = between_toggles(followed.outermost << 1) ^ was_nested;

        let interruption = first(markers | followed.misfit);
        let taken = present & below(interruption + 1);
        let line_ends = any_of(kinds, [Kind::NEWLINE as u8]) & taken;
        let comments = any_of(kinds, [Kind::COMMENT as u8]);
        let code = (taken & !(line_ends | comments | markers))
            | (taken & any_of(kinds, [marker::FAULT, marker::OPEN_STRING]));

        // A token has no code before it if it follows a line end, or a comment that does.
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
            .select(u8x64::splat(simd, Kind::NL as u8), kinds)
            .store_slice(&mut pass.raw.kinds[base..base + BLOCK]);

        for index in Bits(logical_starts) {
            self.begin_logical_line(pass, base, index)?;
        }

        let last = taken.ilog2() as usize;
        self.line_has_code = (line_ends | (after_nothing & !code)) >> last & 1 == 0;
        if line_ends != 0 {
            self.line_start = start_of_next_line(pass.raw, base + line_ends.ilog2() as usize);
            self.width_at_join = None;
        }
        if interruption == last {
            pass.copy_up_to(base + last);
            self.interrupt(pass, base + last)?;
        }
        Ok(last + 1)
    }

    /// Puts the INDENT or DEDENTs, if any, before token `index` of the group.
    #[inline(always)]
    fn begin_logical_line(
        &mut self,
        pass: &mut Pass,
        base: usize,
        index: usize,
    ) -> Result<(), Stopped> {
        let blanks = self.blanks_before(pass.raw, base, index);
        if !pass.raw.odd_blanks
            && let Some((indents, count)) = self.indents.move_to_spaces(blanks.end - blanks.start)
        {
            // Copying for every line costs less than a branch on whether this one needs it.
            pass.copy_up_to(base + index);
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
        start..raw.starts[base + index] as usize
    }

    fn empty_lines(&self, raw: &RawTokens, base: usize, blank_lines: u64) -> u64 {
        let empty =
            Bits(blank_lines).filter(|&index| self.blanks_before(raw, base, index).is_empty());
        empty.map(|index| 1 << index).sum()
    }

    #[inline(never)]
    fn change_level(
        &mut self,
        window: &Window,
        width: Width,
        blanks: Range<usize>,
        out: &mut Output,
    ) -> Result<(), Stopped> {
        let (change, fault) = self.indents.move_to(width);
        let (start, end) = (blanks.start as u32, blanks.end as u32);
        if let Some(kind) = fault {
            self.report(window, indentation_error(window, kind.clone(), blanks), out)?;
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

    /// Deals with the marker, or the bracket that does not fit, at `index`.
    #[inline(never)]
    fn interrupt(&mut self, pass: &mut Pass, index: usize) -> Result<(), Stopped> {
        let (window, code, span) = (pass.window, pass.raw.kinds[index], pass.raw.span(index));
        let (start, end) = (span.start as u32, span.end as u32);
        pass.copied = index + 1;
        match code {
            marker::FAULT | marker::URGENT_FAULT => {
                if let Some(error) = pass.faults.pop_front() {
                    self.report(window, error, pass.out)?;
                }
            }
            marker::OPEN_STRING => {}
            marker::JOIN if self.line_has_code => {}
            marker::JOIN => {
                let wide = Width::of(&window.bytes[self.line_start..span.start]).wide;
                self.width_at_join =
                    self.width_at_join.or((wide > 0).then(|| Width::of_spaces(wide)));
                self.line_start = span.end;
                pass.raw.odd_blanks = true;
            }
            // The grammar expects NEWLINE after a type comment, even one that is alone on its line.
            marker::TYPE_COMMENT => {
                pass.out.tokens.push(Kind::TYPE_COMMENT, start, end);
                self.line_has_code = true;
            }
            // Alone on its line, the tag takes the line end along.
            marker::TYPE_IGNORE if !self.line_has_code => {
                pass.out.tokens.push(
                    Kind::TYPE_IGNORE,
                    start,
                    end_of_line(window.bytes, span.end) as u32,
                );
            }
            marker::TYPE_IGNORE => pass.out.tokens.push(Kind::TYPE_IGNORE, start, end),
            _ => match self.brackets.judge_misfit(window, span) {
                Ok(()) => pass.copied = index,
                Err(error) => {
                    self.report(window, error, pass.out)?;
                    pass.out.tokens.push(Kind::ERRORTOKEN, start, end);
                }
            },
        }
        Ok(())
    }

    #[cold]
    fn report(&mut self, window: &Window, error: Error, out: &mut Output) -> Result<(), Stopped> {
        self.has_failed = true;
        out.report(window.dialect.recovers, || error)
    }
}

/// The offset after the line end at `index`. An implied one is empty but takes up a byte.
#[inline(always)]
fn start_of_next_line(raw: &RawTokens, index: usize) -> usize {
    raw.ends[index].max(raw.starts[index] + 1) as usize
}

#[cold]
fn indentation_error(window: &Window, kind: ErrorKind, blanks: Range<usize>) -> Error {
    if window.dialect.reports_like_module() || kind == ErrorKind::UnmatchedDedent {
        window.error_at_line_end(kind, blanks)
    } else {
        window.error(kind, blanks.clone(), blanks.start)
    }
}
