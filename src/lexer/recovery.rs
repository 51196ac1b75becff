//! Keeps a bracket that is never closed from spoiling the rest of the file.
//!
//! Until the input ends there is no telling such a bracket from a long one, and valid code must
//! lex as it does without recovery. So raw tokens wait here while a bracket is open. If the input
//! ends first, markers tell the layout pass where each unclosed statement most likely stopped.

use std::collections::VecDeque;
use std::ops::Range;

use super::layout::Layout;
use super::layout::brackets::MAX_DEPTH;
use crate::language::error::{Error, ErrorKind};
use crate::language::keyword::begins_statement;
use crate::language::token::{Kind, closer_of};
use crate::lexer::raw::{RawTokens, marker};
use crate::source::window::Window;

#[derive(Default)]
pub(crate) struct Lookahead {
    waiting: VecDeque<Waiting>,
    /// How many tokens at the front need wait no longer.
    ready: usize,
    start: Option<usize>,
    /// The closers that the open brackets need.
    closers: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Waiting {
    code: u8,
    is_fault: bool,
    start: u32,
    end: u32,
    /// Open brackets after this token.
    depth: u32,
}

impl Waiting {
    fn kind(self) -> Kind {
        Kind::from_code(self.code)
    }

    fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Lookahead {
    pub fn has_open_bracket(&self) -> bool {
        !self.closers.is_empty()
    }

    /// The lowest offset of a token that waits.
    pub fn start(&self) -> Option<usize> {
        self.start
    }

    pub fn rebase(&mut self, cut: usize) {
        self.start = self.start.map(|start| start - cut);
        for token in &mut self.waiting {
            token.start -= cut as u32;
            token.end -= cut as u32;
        }
    }

    /// Takes all tokens out of `raw`, to see how deep in brackets each is.
    ///
    /// This depth has no limit, unlike that of the layout pass, which will have abandoned most
    /// unclosed brackets before they pile up.
    pub fn take(&mut self, window: &Window, raw: &mut RawTokens) {
        for index in 0..raw.len {
            let (code, was_open) = (raw.kinds[index], self.has_open_bracket());
            let kind = Kind::from_code(code);
            let is_fault = if kind.is_opener() {
                self.closers.push(closer_of(code));
                self.closers.len() > MAX_DEPTH
            } else if kind.is_closer() {
                let takes_any = !window.dialect.checks_closers();
                self.closers.pop_if(|wanted| takes_any || *wanted == code).is_none()
            } else {
                matches!(code, marker::FAULT | marker::URGENT_FAULT)
            };
            let (start, end, depth) =
                (raw.starts[index], raw.ends[index], self.closers.len() as u32);
            self.waiting.push_back(Waiting { code, is_fault, start, end, depth });
            if !(was_open && self.has_open_bracket()) {
                (self.ready, self.start) = (self.waiting.len(), None);
            } else {
                self.start = Some(self.start.unwrap_or(usize::MAX).min(start as usize));
            }
        }
        raw.clear();
    }

    /// Refills `raw` with tokens that need wait no longer. Returns whether there were any.
    pub fn release(&mut self, raw: &mut RawTokens) -> bool {
        while !raw.is_full() && self.ready > 0 {
            let Some(token) = self.waiting.pop_front() else { break };
            raw.push_code(token.code, token.span());
            self.ready -= 1;
        }
        raw.odd_blanks = true;
        raw.len > 0
    }

    /// Whether the waiting tokens hold an error of their own.
    pub fn holds_fault(&self) -> bool {
        self.waiting.iter().any(|token| token.is_fault)
    }

    /// At the end of the input, marks where the unclosed statements stop and lets all tokens go.
    /// If the last line `is_unfinished`, its statement runs to the end.
    pub fn give_up(&mut self, window: &Window, layout: &Layout, is_unfinished: bool) {
        let tokens = Vec::from(std::mem::take(&mut self.waiting));
        // The tokens before the first error stay as they are without recovery.
        let first_fault =
            tokens.iter().position(|token| token.is_fault).filter(|_| !layout.has_failed);
        let indent = layout.indents.current().narrow;
        let mut stops = statement_stops(window, &tokens, indent, first_fault.unwrap_or(0));
        stops.pop_if(|_| is_unfinished && first_fault.is_none());
        let mut stops = stops.into_iter().peekable();
        for (index, &token) in tokens.iter().enumerate() {
            if stops.next_if_eq(&index).is_some() {
                self.waiting.push_back(Waiting {
                    code: marker::ABANDON,
                    end: token.start,
                    ..token
                });
            }
            self.waiting.push_back(token);
        }
        self.ready = self.waiting.len();
    }
}

/// Without recovery, the one error of several unclosed brackets is that of the innermost.
pub(crate) fn put_innermost_unclosed_first(errors: &mut [Error]) {
    let is_unclosed =
        |error: &Error| matches!(error.kind, ErrorKind::NeverClosed(_) | ErrorKind::EofInStatement);
    if let Some(innermost) = errors.iter().rposition(is_unclosed) {
        errors[..=innermost].rotate_right(1);
    }
}

/// The indices, from `earliest` on, of the line ends at which unclosed statements stop. `tokens`
/// begin right after an unclosed opener, in a statement indented by `indent`.
fn statement_stops(
    window: &Window,
    tokens: &[Waiting],
    mut indent: usize,
    earliest: usize,
) -> Vec<usize> {
    // The lowest depth from a token on is the number of unclosed openers up to it.
    let mut unclosed: Vec<u32> = tokens.iter().map(|token| token.depth).collect();
    for index in (1..unclosed.len()).rev() {
        unclosed[index - 1] = unclosed[index - 1].min(unclosed[index]);
    }
    let mut stops = Vec::new();
    let (mut abandoned, mut last_code, mut line_start) = (0, Kind::LPAR, 0);
    // The first line end since the last code, if only unclosed brackets are open there.
    let mut candidate = None;
    for (index, token) in tokens.iter().enumerate() {
        match token.kind() {
            Kind::NEWLINE => {
                line_start = token.end as usize;
                candidate = candidate.or((token.depth == unclosed[index]).then_some(index));
            }
            Kind::COMMENT => {}
            _ if token.code == marker::JOIN => {}
            kind => {
                if let Some(line_end) = candidate.take() {
                    let column = token.span().start.saturating_sub(line_start);
                    let looks_new = (column <= indent && !kind.is_closer())
                        || last_code == Kind::COLON
                        || begins_statement(window.text(token.span()), window.dialect.target);
                    if unclosed[line_end] > abandoned && line_end >= earliest && looks_new {
                        stops.push(line_end);
                        abandoned = unclosed[line_end];
                    }
                    if unclosed[line_end] == abandoned {
                        indent = column;
                    }
                }
                last_code = kind;
            }
        }
    }
    stops.extend(
        candidate.filter(|&line_end| unclosed[line_end] > abandoned && line_end >= earliest),
    );
    stops
}
