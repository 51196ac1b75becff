//! Stage 2: the post-pass that tells NEWLINE from NL, matches brackets and splices in INDENT and
//! DEDENT. It keeps the mode stack of f-strings, by which it drives the scan, and it is the one
//! place where faults become errors, in source order.

mod brackets;
mod diagnosis;
mod ending;
mod group;
pub(crate) mod indent;
mod lines;
mod markers;
mod templates;
mod trivia;
mod unclosed;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use self::brackets::Brackets;
use self::ending::Unfinished;
use self::indent::{Indents, Width};
use self::lines::Waiting;
use self::templates::{MAX_FIELDS, Templates};
pub(crate) use self::unclosed::{Plan, Unclosed};
use super::raw::{Arrays, RawTokens};
use super::scan::Scan;
use crate::hardware::vector::{ByteVector, outlined};
use crate::language::error::{Error, ErrorKind};
use crate::language::token::Kind;
use crate::source::Source;
use crate::source::window::Window;
use crate::tokens::columns::STRIDE;
use crate::tokens::output::{Output, Stopped};

#[derive(Clone, Default)]
pub(crate) struct Layout {
    templates: Templates,
    brackets: Brackets,
    indents: Indents,
    /// Whether the line has had a token other than a comment.
    line_has_code: bool,
    /// Where the indentation starts, while the line has had no code.
    line_start: usize,
    /// The width at the first indented backslash of the line, which then counts for the whole.
    width_at_join: Option<Width>,
    has_failed: bool,
    /// Set until byte input has had its ENCODING.
    owes_encoding: bool,
    encoding_error: Option<Box<Error>>,
    plan: Option<Box<Plan>>,
    unclosed: Option<Box<Unclosed>>,
}

/// One hand-off on its way to the output.
struct Pass<'a> {
    window: &'a Window<'a>,
    raw: &'a mut RawTokens,
    out: &'a mut Output,
    /// The raw tokens before this one have been dealt with.
    copied: usize,
    waiting: Waiting,
    /// Whether the width of each line's indentation is just its length.
    widths_are_lengths: bool,
}

impl Pass<'_> {
    #[inline(always)]
    fn copy_up_to(&mut self, index: usize) {
        self.copy_in_steps_up_to::<{ STRIDE / 2 }>(index);
    }

    #[inline(always)]
    fn copy_in_steps_up_to<const STEP: usize>(&mut self, index: usize) {
        let Arrays { codes, starts, ends } = &self.raw.arrays;
        self.out.tokens.append::<STEP, _>((codes, starts, ends), self.copied..index);
        self.copied = index;
    }

    fn push(&mut self, kind: Kind, span: Range<usize>) {
        self.out.tokens.push(kind, span.start as u32, span.end as u32);
    }
}

impl Layout {
    /// Prepares for byte input whose first line starts at `offset`.
    pub fn begin_bytes(&mut self, offset: usize, encoding_error: Option<Error>) {
        (self.line_start, self.owes_encoding) = (offset, true);
        self.encoding_error = encoding_error.map(Box::new);
    }

    /// Whether any error has been reported.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Whether the text so far ends inside a bracket or a template.
    pub fn is_incomplete(&self) -> bool {
        self.brackets.any_open() || self.templates.any_open()
    }

    pub fn outermost_opener(&self) -> Option<usize> {
        self.brackets.offsets().first().map(|&offset| offset as usize)
    }

    pub fn has_open_block(&self) -> bool {
        self.indents.len() > 0
    }

    /// The first offset that is still needed of a text of `len` bytes.
    #[inline]
    pub fn needed_from(&self, len: usize) -> Option<usize> {
        self.templates.needed_from(len)
    }

    /// Prepares for the dropping of the text before `cut`.
    #[inline(always)]
    pub fn rebase(&mut self, source: &Source, cut: usize) {
        if self.is_incomplete() {
            self.rebase_openers(source, cut);
        }
        self.line_start = self.line_start.saturating_sub(cut);
    }

    #[inline(never)]
    fn rebase_openers(&mut self, source: &Source, cut: usize) {
        self.brackets.rebase(source, cut, usize::from(self.templates.any_open()) * MAX_FIELDS);
        self.templates.rebase(source, cut);
    }

    /// Lays out a window that is one empty line, if that is a plain NL. Returns whether it is.
    #[inline(always)]
    pub fn take_empty_line(&mut self, window: &Window, out: &mut Output) -> bool {
        let Window { bytes, dialect, .. } = window;
        if dialect.empty_line_closes_blocks() || self.templates.any_open() || self.owes_encoding {
            return false;
        }
        if dialect.keeps_trivia() && !dialect.discards_tokens {
            out.tokens.push(Kind::NL, 0, bytes.len() as u32);
        }
        self.line_start = bytes.len();
        true
    }

    /// Scans and lays out a window.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        scan: &mut Scan<S>,
        is_last: bool,
        out: &mut Output,
    ) -> Result<(), Stopped> {
        let window = scan.window();
        if self.owes_encoding {
            self.give_encoding(window, out)?;
        }
        loop {
            self.templates.drive(simd, scan);
            let (is_at_end, scanned) = (scan.is_at_end(), scan.offset());
            if is_at_end && is_last {
                self.templates.finish(scan);
            }
            let raw = scan.hand_over();
            if raw.len() > 0 {
                make_room(window, raw.len(), scanned, out)?;
                // A line or a snippet seldom has more tokens than the smallest vector has bytes.
                match raw.len() <= u8x16::<S>::LEN {
                    true => self.lay_out::<S, u8x16<S>>(simd, window, raw, out)?,
                    false => outlined!(simd, self.lay_out::<S, u8x64<S>>(simd, window, raw, out))?,
                }
                raw.restart(scanned);
            }
            if is_at_end {
                break;
            }
        }
        if is_last {
            let in_field = self.templates.any_open().then_some(Unfinished::Field);
            self.finish(window, scan.final_join().map(Unfinished::Join).or(in_field), out)?;
        }
        Ok(())
    }

    fn give_encoding(&mut self, window: &Window, out: &mut Output) -> Result<(), Stopped> {
        self.owes_encoding = false;
        match self.encoding_error.take() {
            Some(error) if error.is_refusal() => return Err(out.refuse(*error)),
            Some(error) => self.report(window, out, |_| *error)?,
            None => {}
        }
        if window.dialect.keeps_trivia() {
            out.tokens.push(Kind::ENCODING, self.line_start as u32, self.line_start as u32);
        }
        Ok(())
    }

    #[inline(always)]
    fn lay_out<S: Simd, V: ByteVector<S>>(
        &mut self,
        simd: S,
        window: &Window,
        raw: &mut RawTokens,
        out: &mut Output,
    ) -> Result<(), Stopped> {
        let widths_are_lengths = !raw.has_tabs() && self.begins_plainly(window, raw);
        let first_new = out.tokens.len();
        let mut pass =
            Pass { window, raw, out, copied: 0, waiting: Waiting::NONE, widths_are_lengths };
        let outcome = self.lay_out_groups::<S, V>(simd, &mut pass);
        if !window.dialect.keeps_trivia() {
            trivia::drop_trivia(&mut out.tokens, first_new);
        }
        outcome
    }

    /// The first line's indentation may have come with an earlier hand-off.
    #[inline(always)]
    fn begins_plainly(&self, window: &Window, raw: &RawTokens) -> bool {
        let blanks = window
            .bytes
            .get(self.line_start..raw.span(0).start.min(raw.from()))
            .unwrap_or_default();
        self.line_has_code || self.width_at_join.is_none() && blanks.iter().all(|&it| it == b' ')
    }

    #[inline(always)]
    fn lay_out_groups<S: Simd, V: ByteVector<S>>(
        &mut self,
        simd: S,
        pass: &mut Pass,
    ) -> Result<(), Stopped> {
        let mut base = 0;
        loop {
            let stop = self.next_stop().and_then(|offset| pass.raw.line_end_at(offset, base));
            let end = stop.unwrap_or(pass.raw.len());
            while base < end {
                let (taken, is_interrupted) = self.lay_out_group::<S, V>(simd, pass, base..end)?;
                base += taken;
                if is_interrupted || base == end || !pass.waiting.has_room() {
                    self.settle_lines(pass)?;
                }
                if is_interrupted {
                    self.interrupt(pass, base - 1)?;
                }
            }
            pass.copy_up_to(base);
            if stop.is_none() {
                return Ok(());
            }
            self.take_stop(pass.window, pass.out)?;
        }
    }

    /// `error` is called only if the error is to be kept.
    #[cold]
    fn report(
        &mut self,
        window: &Window,
        out: &mut Output,
        error: impl FnOnce(&Self) -> Error,
    ) -> Result<(), Stopped> {
        self.has_failed = true;
        if window.dialect.recovers {
            expect_many_findings(window, out)?;
        }
        out.report(window.dialect.recovers, || error(self))
    }
}

/// Without the index of rows, each finding would count the lines before it.
fn expect_many_findings(window: &Window, out: &mut Output) -> Result<(), Stopped> {
    window.source.index_rows().map(drop).map_err(|_| out_of_memory(window, out))
}

#[inline(always)]
fn make_room(
    window: &Window,
    count: usize,
    scanned: usize,
    out: &mut Output,
) -> Result<(), Stopped> {
    if window.dialect.discards_tokens {
        out.tokens.truncate(0);
        return Ok(());
    }
    let rest = window.bytes.len().saturating_sub(scanned);
    out.make_room(count, scanned, rest).map_err(|_| out_of_memory(window, out))
}

#[cold]
fn out_of_memory(window: &Window, out: &mut Output) -> Stopped {
    let (at, line) = (window.source.origin(), window.source.first_row());
    out.refuse(Error::on_line(ErrorKind::OutOfMemory, at..at, line))
}
