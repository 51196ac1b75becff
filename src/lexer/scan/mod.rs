//! Stage 1: turns text into raw tokens, with no regard for lines or nesting.
//!
//! [`Scanner::step`] takes one token from the DFA and is a complete scan on its own. [`Shortcut`]
//! takes a few thousand bytes at a time, and stops before any token that needs `step`.

pub(super) mod classify;
mod emit;
mod lexeme;
pub(crate) mod null_bytes;
mod numbers;
mod rules;
mod shortcut;

use std::ops::Range;

use fearless_simd::Simd;

use self::rules::{Rule, longest_match};
pub(crate) use self::shortcut::Shortcut;
use crate::language::error::ErrorKind;
use crate::language::token::Kind;
use crate::language::unicode::{first_invalid_in_name, is_printable};
use crate::lexer::quotes::{Ending, Quotes, prefix_conflict};
use crate::lexer::raw::{Sink, marker};
use crate::machine::vector::outlined;
use crate::source::window::Window;

#[derive(Clone, Default)]
pub(crate) struct Scanner {
    /// Where the scan goes on. It passes the end of the window along with an implied line end.
    pub cursor: usize,
    /// The string that the cursor is in, when a window has ended there.
    pub open_string: Option<OpenString>,
    /// Where the last line join starts, if the scan has stopped right after it.
    pub final_join: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct OpenString {
    pub start: usize,
    pub quotes: Quotes,
}

/// What a step found, as far as the f-string mode stack cares.
pub(crate) enum Step {
    /// This token was pushed.
    Token(Kind),
    /// Nothing was pushed for this f-string or t-string. The cursor is past its opening quotes.
    TemplateStart(Kind, OpenString),
    /// Nothing was pushed for this string. The cursor is at the line end that breaks it.
    Broken(OpenString),
    Other,
}

impl Scanner {
    /// Scans what is at the cursor, which must be within the window.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, window: &Window, sink: &mut Sink) -> Step {
        if let Some(string) = self.open_string.take() {
            return self.continue_string(simd, window, string, sink);
        }
        let start = self.cursor;
        let (rule, end) = longest_match(window.bytes, start);
        if let Some((kind, end)) = lexeme::ordinary(simd, window, rule, start, end) {
            return self.accept(kind, start..end, sink);
        }
        self.cursor = end;
        match rule {
            Rule::Blank => {
                sink.raw.odd_blanks |= window.bytes[start..end].iter().any(|&byte| byte != b' ');
                Step::Other
            }
            Rule::FString => Step::TemplateStart(Kind::FSTRING_START, self.open(window, start)),
            Rule::TString if window.dialect.has_t_strings() => {
                Step::TemplateStart(Kind::TSTRING_START, self.open(window, start))
            }
            Rule::String => {
                sink.raw.push_code(marker::OPEN_STRING, start..start);
                let string = self.open(window, start);
                self.continue_string(simd, window, string, sink)
            }
            _ => self.unusual(window, rule, start..end, sink),
        }
    }

    /// Moves past the opening quotes, the first of which is just before the cursor.
    #[inline]
    fn open(&mut self, window: &Window, start: usize) -> OpenString {
        let quotes = Quotes::opening_at(window.bytes, self.cursor - 1);
        self.cursor += quotes.len() - 1;
        OpenString { start, quotes }
    }

    #[inline(never)]
    fn continue_string<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        string: OpenString,
        sink: &mut Sink,
    ) -> Step {
        match outlined!(simd, string.quotes.find_ending(simd, window.bytes, self.cursor)) {
            Ending::Closed(end) => self.accept(Kind::STRING, string.start..end, sink),
            Ending::Broken(at) => {
                self.cursor = at;
                Step::Broken(string)
            }
            Ending::Beyond => {
                self.open_string = Some(string);
                self.skip_window(window);
                Step::Other
            }
        }
    }

    /// Follows the dropping of the text before `cut`.
    pub fn rebase(&mut self, cut: usize) {
        self.cursor -= cut;
        self.final_join = self.final_join.map(|backslash| backslash - cut);
        if let Some(string) = &mut self.open_string {
            string.start -= cut;
        }
    }

    /// Moves past all of the window, an implied line end included.
    pub fn skip_window(&mut self, window: &Window) {
        self.cursor = window.bytes.len() + usize::from(window.lacks_line_end());
    }

    #[inline(always)]
    pub fn accept(&mut self, kind: Kind, span: Range<usize>, sink: &mut Sink) -> Step {
        self.cursor = span.end;
        sink.push(kind, span);
        Step::Token(kind)
    }

    #[inline(never)]
    fn unusual(
        &mut self,
        window: &Window,
        rule: Rule,
        span: Range<usize>,
        sink: &mut Sink,
    ) -> Step {
        let (dialect, start) = (window.dialect, span.start);
        let (kind, faulty, blamed) = match rule {
            Rule::Join => return self.join(window, span, sink),
            Rule::Backslash if span.end == window.bytes.len() && dialect.implies_line_end() => {
                return self.join(window, span, sink);
            }
            Rule::Backslash => return reject_backslash(window, span, sink),
            Rule::Number(_)
            | Rule::LeadingZeros
            | Rule::UnfinishedNumber(_)
            | Rule::BadDigit(_) => {
                self.cursor = numbers::judge(window, rule, span, sink);
                return Step::Other;
            }
            Rule::VersionedOperator => return self.versioned_operator(window, span, sink),
            Rule::TString | Rule::OddPrefix => {
                let prefix = start..span.end - 1;
                match prefix_conflict(&window.bytes[prefix.clone()]) {
                    Some(kind) if dialect.rejects_mixed_prefixes() => (kind, prefix, start),
                    _ => return self.accept(Kind::NAME, prefix, sink),
                }
            }
            Rule::Stray if window.bytes[start].is_ascii_graphic() => {
                if !dialect.checks_symbols() {
                    return self.accept(Kind::OP, span, sink);
                }
                (ErrorKind::StraySymbol, span, start)
            }
            // The engine has reported it, ahead of its line.
            Rule::Stray if window.bytes[start] == 0 => {
                return self.accept(Kind::ERRORTOKEN, span, sink);
            }
            // A control character, or a name that is none.
            _ => {
                let invalid = first_invalid_in_name(window.text(span.clone()), dialect.target);
                let (offset, character) = invalid.unwrap_or((0, window.char_at(start)));
                let kind = match is_printable(character, dialect.target) {
                    true => ErrorKind::InvalidCharacter(character),
                    false => ErrorKind::NonPrintable(character),
                };
                (kind, span, start + offset)
            }
        };
        self.cursor = faulty.end;
        sink.reject(window.error(kind, faulty.clone(), blamed), faulty);
        Step::Other
    }

    fn join(&mut self, window: &Window, span: Range<usize>, sink: &mut Sink) -> Step {
        if span.end == window.bytes.len() {
            self.final_join = Some(span.start);
            self.skip_window(window);
        }
        sink.raw.push_code(marker::JOIN, span.start..self.cursor);
        Step::Other
    }

    /// Takes the longest start of the match that is an operator of the target.
    fn versioned_operator(&mut self, window: &Window, span: Range<usize>, sink: &mut Sink) -> Step {
        let operator = (span.start + 1..=span.end).rev().find_map(|end| {
            Some((Kind::of_operator(window.text(span.start..end), window.dialect.target)?, end))
        });
        match operator {
            Some((kind, end)) => self.accept(kind, span.start..end, sink),
            None => self.unusual(window, Rule::Stray, span.start..span.start + 1, sink),
        }
    }
}

/// CPython meets a backslash while it is still measuring the indentation, so this fault comes first.
fn reject_backslash(window: &Window, span: Range<usize>, sink: &mut Sink) -> Step {
    let error = if window.dialect.reports_like_module() {
        window.error_at_line_end(ErrorKind::StrayBackslash, span.clone())
    } else {
        let blamed = if span.end < window.bytes.len() { span.end } else { span.start };
        window.error(ErrorKind::StrayBackslash, span.clone(), blamed)
    };
    sink.mark(marker::URGENT_FAULT, error, span.start);
    sink.push(Kind::ERRORTOKEN, span);
    Step::Other
}
