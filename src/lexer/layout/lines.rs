//! Puts INDENT and DEDENT before the tokens that begin logical lines.
//!
//! Groups only note those tokens. They are dealt with many at a time, since the end of each short
//! loop would be mispredicted. That takes a tenth off the layout pass.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::indent::{Change, MAX_LEVELS, Width};
use super::{Layout, Pass, diagnosis};
use crate::hardware::vector::{BLOCK, first};
use crate::language::token::Kind;
use crate::source::window::Window;
use crate::tokens::columns::STRIDE;
use crate::tokens::output::{Output, Stopped};

/// Few enough to be cleared for each line of a stream.
const CAPACITY: usize = 128;
/// How many are added at one go, which is enough for most groups.
const TURN: usize = 12;

/// The raw tokens that begin a logical line and wait for their INDENT or DEDENTs. Each follows a
/// line end.
pub(super) struct Waiting {
    indices: [u16; CAPACITY],
    len: usize,
}

impl Waiting {
    pub const NONE: Self = Self { indices: [0; _], len: 0 };

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.len <= CAPACITY - BLOCK.next_multiple_of(TURN)
    }

    /// Adds tokens of the group at `base`.
    #[inline(always)]
    pub fn add(&mut self, base: usize, mut tokens: u64) {
        let mut at = self.len;
        self.len += tokens.count_ones() as usize;
        while at < self.len {
            for slot in &mut self.indices[at..at + TURN] {
                *slot = (base + first(tokens)) as u16;
                tokens &= tokens.wrapping_sub(1);
            }
            at += TURN;
        }
    }
}

impl Layout {
    /// Deals with the lines that wait.
    #[inline(always)]
    pub(super) fn settle_lines(&mut self, pass: &mut Pass) -> Result<(), Stopped> {
        let mut len = std::mem::take(&mut pass.waiting.len).min(CAPACITY);
        if pass.widths_are_lengths {
            len = self.keep_shifted_lines(pass, len);
        }
        for slot in 0..len.min(CAPACITY) {
            let index = usize::from(pass.waiting.indices[slot]);
            self.begin_line(pass, index, pass.raw.gap_before(index), None)?;
        }
        Ok(())
    }

    /// Drops those that have as many spaces as the line before, and returns how many are left.
    #[inline(always)]
    fn keep_shifted_lines(&self, pass: &mut Pass, len: usize) -> usize {
        let (mut kept, mut before) = (0, self.indents.spaces());
        for slot in 0..len {
            let index = pass.waiting.indices[slot];
            let gap = pass.raw.gap_before(index.into());
            pass.waiting.indices[kept % CAPACITY] = index;
            let spaces = gap.end - gap.start;
            // A line that is indented too deeply gets no level, so the next is at fault again.
            kept += usize::from((spaces != before) | (spaces > MAX_LEVELS));
            before = spaces;
        }
        kept
    }

    /// Puts the INDENT or DEDENTs, if any, before raw token `index`. `joined` is the width to go by
    /// if the line has had a backslash.
    #[inline(always)]
    pub(super) fn begin_line(
        &mut self,
        pass: &mut Pass,
        index: usize,
        blanks: Range<usize>,
        joined: Option<Width>,
    ) -> Result<(), Stopped> {
        if pass.widths_are_lengths
            && let Some((indents, count)) = self.indents.move_to_spaces(blanks.end - blanks.start)
        {
            // A line of a stream has nothing before it.
            if index > 0 {
                pass.copy_in_steps_up_to::<STRIDE>(index);
            }
            let kind = select_unpredictable(indents, Kind::INDENT, Kind::DEDENT);
            let start = select_unpredictable(indents, blanks.start, blanks.end);
            pass.out.tokens.push_repeated(kind, start as u32, blanks.end as u32, count);
            return Ok(());
        }
        let width = joined.unwrap_or_else(|| Width::of(&pass.window.bytes[blanks.clone()]));
        if width != self.indents.current() {
            pass.copy_up_to(index);
            self.change_level(pass.window, width, blanks, pass.out)?;
        }
        Ok(())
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
