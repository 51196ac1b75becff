//! Stage 1: turns text into raw tokens, with no regard for lines or nesting.
//!
//! The layout pass drives a [`Scan`] through its methods. `step` takes one token from the DFA and
//! is a complete scan on its own. The shortcut takes a few thousand bytes at a time, and stops
//! before any token that needs `step`.

mod classes;
mod classify;
mod emit;
mod flat_templates;
mod lexeme;
mod null_bytes;
mod numbers;
mod rules;
mod shortcut;
mod step;
mod template_text;
mod type_comments;

use std::ops::Range;

use fearless_simd::Simd;

use self::shortcut::Shortcut;
pub(crate) use self::template_text::TextEnd;
use super::fault::{Cause, Fault};
use super::quotes::Quotes;
use super::raw::RawTokens;
use crate::hardware::vector::outlined;
use crate::language::literal::Literal;
use crate::language::token::Kind;
use crate::source::Anchor;
use crate::source::window::Window;

/// What the scan remembers from one window to the next.
#[derive(Clone, Default)]
pub(crate) struct Scanner {
    /// Where the scan goes on. It passes the end of the window along with an implied line end.
    cursor: usize,
    /// The string that the cursor is in, when a window has ended there.
    open_string: Option<OpenString>,
    /// Where the last line join starts, if the scan has stopped right after it.
    final_join: Option<usize>,
    has_met_nul: bool,
}

/// Buffers that hold nothing between windows, so one set serves all scanners of a thread.
pub(crate) struct Scratch {
    shortcut: Shortcut,
    raw: RawTokens,
}

impl Scratch {
    pub const EMPTY: Self = Self { shortcut: Shortcut::EMPTY, raw: RawTokens::EMPTY };
}

/// A scanner at work on one window.
pub(crate) struct Scan<'a, S> {
    simd: S,
    state: &'a mut Scanner,
    scratch: &'a mut Scratch,
    takes_shortcut: bool,
    whole: &'a Window<'a>,
    /// The window, or as much of it as lies before the line of `next_nul`.
    window: Window<'a>,
    next_nul: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct OpenString {
    pub start: usize,
    pub quotes: Quotes,
}

/// What the scan has come to, as far as the mode stack cares.
pub(crate) enum Found {
    /// This token, which it has taken.
    Token(Kind),
    /// An f-string or a t-string. It has passed the opening quotes, but taken nothing.
    Template(Literal, OpenString),
    /// A string that its line does not close. It has come to the line end, but taken nothing.
    Broken(OpenString),
    Other,
}

impl Scanner {
    pub fn begin_at(&mut self, offset: usize) {
        self.cursor = offset;
    }

    /// Whether the text so far ends inside a string or right after a line join.
    pub fn is_incomplete(&self) -> bool {
        self.open_string.is_some() || self.final_join.is_some()
    }

    /// The first offset that is still needed of a text of `len` bytes.
    #[inline]
    pub fn needed_from(&self, len: usize) -> Option<usize> {
        let string_start = self.open_string.map(|string| string.start);
        string_start.or(self.final_join).or((self.cursor < len).then_some(self.cursor))
    }

    /// Whether the window is one empty line, which is still to be scanned.
    #[inline(always)]
    pub fn is_at_empty_line(&self, window: &Window) -> bool {
        matches!(window.bytes, b"\n" | b"\r\n") && self.cursor == 0
    }

    /// Passes the rest of the window if it is whole lines that can neither end nor spoil the open
    /// string. Returns whether it has.
    #[inline(always)]
    pub fn pass_string_text(&mut self, window: &Window) -> bool {
        let Some(OpenString { quotes, .. }) = self.open_string else { return false };
        let Some(rest @ [.., b'\n']) = window.bytes.get(self.cursor..) else { return false };
        let passes = quotes.triple
            && window.source.is_free_of_nul()
            && memchr::memchr(quotes.byte, rest).is_none();
        if passes {
            self.cursor = window.bytes.len();
        }
        passes
    }

    /// Follows the dropping of the text before `cut`.
    #[inline]
    pub fn rebase(&mut self, cut: usize) {
        self.cursor -= cut;
        self.final_join = self.final_join.map(|backslash| backslash - cut);
        if let Some(string) = &mut self.open_string {
            string.start -= cut;
        }
    }
}

impl<'a, S: Simd> Scan<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        state: &'a mut Scanner,
        scratch: &'a mut Scratch,
        whole: &'a Window<'a>,
        takes_shortcut: bool,
    ) -> Self {
        scratch.raw.restart(state.cursor);
        let from = state.cursor.min(whole.bytes.len());
        let mut scan =
            Self { simd, state, scratch, takes_shortcut, whole, window: *whole, next_nul: None };
        scan.look_for_nul(from);
        scan
    }

    #[inline(always)]
    pub fn window(&self) -> &'a Window<'a> {
        self.whole
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.state.cursor
    }

    /// Whether there is text to scan, and room for its tokens.
    #[inline(always)]
    pub fn can_go_on(&mut self) -> bool {
        !self.scratch.raw.is_full()
            && (self.state.cursor < self.window.bytes.len() || self.pass_nul())
    }

    /// Whether the window has been scanned, but for a line end that may be implied.
    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        self.state.cursor >= self.whole.bytes.len()
    }

    /// Whether the cursor is at the end of a last line that has no line end.
    #[inline(always)]
    pub fn is_at_open_end(&self) -> bool {
        let len = self.whole.bytes.len();
        self.state.cursor == len && len > self.whole.source.start() && self.whole.lacks_line_end()
    }

    pub fn imply_line_end(&mut self) {
        let len = self.whole.bytes.len();
        if self.whole.dialect.implies_line_end() {
            self.scratch.raw.push(Kind::NEWLINE, len..len);
        }
        self.skip_window();
    }

    /// Scans outside any template until one starts, or until it [cannot go on](Self::can_go_on).
    #[inline(always)]
    pub fn code(&mut self) -> Option<(Literal, OpenString)> {
        while self.can_go_on() {
            let Self { simd, state, scratch: Scratch { shortcut, raw }, window, .. } = self;
            let needs_step = !self.takes_shortcut
                || state.open_string.is_some()
                || shortcut.scan(*simd, window, &mut state.cursor, raw);
            if needs_step {
                match outlined!(self.simd, self.step()) {
                    Found::Template(literal, string) => return Some((literal, string)),
                    Found::Broken(string) => self.reject_string(string, false),
                    Found::Token(_) | Found::Other => {}
                }
            }
        }
        None
    }

    /// The byte at the cursor, unless that is in a string.
    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.window
            .bytes
            .get(self.state.cursor)
            .copied()
            .filter(|_| self.state.open_string.is_none())
    }

    /// Makes a token of `span`, and goes on after it.
    #[inline(always)]
    pub fn take(&mut self, kind: Kind, span: Range<usize>) -> Found {
        self.state.cursor = span.end;
        self.scratch.raw.push(kind, span);
        Found::Token(kind)
    }

    /// Makes a fault and an ERRORTOKEN of `span`, and goes on after it.
    #[cold]
    pub fn reject(&mut self, cause: Cause, span: Range<usize>) -> Found {
        self.state.cursor = span.end;
        self.scratch.raw.push_fault(Fault { cause, span });
        Found::Other
    }

    /// Rejects a plain string, which runs to the cursor.
    #[cold]
    pub fn reject_string(&mut self, OpenString { start, quotes }: OpenString, at_eof: bool) {
        let (literal, anchor) = (Literal::String, Anchor::Live(start));
        let cause = Cause::Unterminated { literal, quotes, start: anchor, at_eof };
        self.reject(cause, start..self.state.cursor);
    }

    /// Ends the input. Returns the string that it ends in, if any, for the caller to reject.
    #[inline]
    pub fn end_input(&mut self) -> Option<OpenString> {
        self.state.cursor = self.whole.bytes.len();
        self.state.open_string.take()
    }

    /// Where the line join starts that the text ends in, if it ends in one.
    pub fn final_join(&self) -> Option<usize> {
        self.state.final_join
    }

    /// The tokens since the last call, which the caller must restart.
    #[inline(always)]
    pub fn hand_over(&mut self) -> &mut RawTokens {
        if self.state.has_met_nul {
            null_bytes::condemn_tokens(self.whole, &mut self.scratch.raw);
        }
        if self.whole.dialect.has_type_comments() {
            type_comments::mark(self.whole, &mut self.scratch.raw);
        }
        &mut self.scratch.raw
    }

    /// Moves past all of the window, an implied line end included.
    fn skip_window(&mut self) {
        self.state.cursor = self.window.bytes.len() + usize::from(self.window.lacks_line_end());
    }
}
