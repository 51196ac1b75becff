//! One token from the DFA, with all that can be wrong with it.

use std::ops::Range;

use fearless_simd::Simd;

use super::rules::{Rule, longest_match};
use super::{Found, OpenString, Scan, lexeme};
use crate::hardware::vector::outlined;
use crate::language::error::ErrorKind;
use crate::language::token::Kind;
use crate::language::unicode::{first_invalid_in_name, is_printable};
use crate::lexer::fault::{Cause, Fault};
use crate::lexer::quotes::{Ending, Quotes};
use crate::lexer::raw::Marker;

impl<S: Simd> Scan<'_, S> {
    /// Scans what is at the cursor, which must be within the window.
    #[inline(always)]
    pub fn step(&mut self) -> Found {
        if let Some(string) = self.state.open_string.take() {
            return self.continue_string(string);
        }
        let (window, start) = (&self.window, self.state.cursor);
        let (rule, end) = longest_match(window.bytes, start);
        if let Some((kind, end)) = lexeme::ordinary(self.simd, window, rule, start, end) {
            return self.take(kind, start..end);
        }
        self.state.cursor = end;
        match rule {
            Rule::Blank => {
                let has_tabs = window.bytes[start..end].iter().any(|&byte| byte != b' ');
                self.scratch.raw.note_tabs(has_tabs);
                Found::Other
            }
            Rule::String => {
                self.scratch.raw.push(Marker::OpenString, start..start);
                let string = self.open(start);
                self.continue_string(string)
            }
            _ => match rule.template(window.dialect) {
                Some(literal) => Found::Template(literal, self.open(start)),
                None => self.unusual(rule, start..end),
            },
        }
    }

    /// Moves past the opening quotes, the first of which is just before the cursor.
    #[inline]
    fn open(&mut self, start: usize) -> OpenString {
        let quotes = Quotes::opening_at(self.window.bytes, self.state.cursor - 1);
        self.state.cursor += quotes.len() - 1;
        OpenString { start, quotes }
    }

    #[inline(never)]
    fn continue_string(&mut self, string: OpenString) -> Found {
        let (simd, bytes, from) = (self.simd, self.window.bytes, self.state.cursor);
        match outlined!(simd, string.quotes.find_ending(simd, bytes, from)) {
            Ending::Closed(end) => self.take(Kind::STRING, string.start..end),
            Ending::Broken(at) => {
                self.state.cursor = at;
                Found::Broken(string)
            }
            Ending::Beyond => {
                self.state.open_string = Some(string);
                self.skip_window();
                Found::Other
            }
        }
    }

    #[inline(never)]
    fn unusual(&mut self, rule: Rule, span: Range<usize>) -> Found {
        let (window, start) = (self.window, span.start);
        let dialect = window.dialect;
        match rule {
            Rule::Join => self.join(span),
            Rule::Backslash if span.end == window.bytes.len() && dialect.implies_line_end() => {
                self.join(span)
            }
            // CPython meets a backslash while it is still measuring the indentation.
            Rule::Backslash => {
                let fault = Fault { cause: Cause::StrayBackslash, span: span.clone() };
                self.scratch.raw.push_urgent(fault, start);
                self.take(Kind::ERRORTOKEN, span)
            }
            Rule::Number(_)
            | Rule::LeadingZeros
            | Rule::UnfinishedNumber(_)
            | Rule::BadDigit(_) => self.judge_number(rule, span),
            Rule::VersionedOperator => self.versioned_operator(span),
            Rule::TString | Rule::OddPrefix => {
                let prefix = start..span.end - 1;
                match prefix_conflict(&window.bytes[prefix.clone()]) {
                    Some(kind) if dialect.rejects_mixed_prefixes() => {
                        self.reject(Cause::At(kind, start), prefix)
                    }
                    _ => self.take(Kind::NAME, prefix),
                }
            }
            Rule::Stray if window.bytes[start].is_ascii_graphic() => match dialect.checks_symbols()
            {
                true => self.reject(Cause::At(ErrorKind::StraySymbol, start), span),
                false => self.take(Kind::OP, span),
            },
            // Its fault has been noted, ahead of its line.
            Rule::Stray if window.bytes[start] == 0 => self.take(Kind::ERRORTOKEN, span),
            // A control character, or a name that is none.
            _ => {
                let invalid = first_invalid_in_name(window.text(span.clone()), dialect.target);
                let (offset, character) = invalid.unwrap_or((0, window.char_at(start)));
                let kind = match is_printable(character, dialect.target) {
                    true => ErrorKind::InvalidCharacter(character),
                    false => ErrorKind::NonPrintable(character),
                };
                self.reject(Cause::At(kind, start + offset), span)
            }
        }
    }

    fn join(&mut self, span: Range<usize>) -> Found {
        if span.end == self.window.bytes.len() {
            self.state.final_join = Some(span.start);
            self.skip_window();
        }
        self.scratch.raw.push(Marker::Join, span.start..self.state.cursor);
        Found::Other
    }

    /// Takes the longest start of the match that is an operator of the target.
    fn versioned_operator(&mut self, span: Range<usize>) -> Found {
        let window = self.window;
        let operator = (span.start + 1..=span.end).rev().find_map(|end| {
            Some((Kind::of_operator(window.text(span.start..end), window.dialect.target)?, end))
        });
        match operator {
            Some((kind, end)) => self.take(kind, span.start..end),
            None => self.unusual(Rule::Stray, span.start..span.start + 1),
        }
    }
}

/// The fault in a prefix that is no valid one, or `None` if a repeated letter makes it a name.
fn prefix_conflict(prefix: &[u8]) -> Option<ErrorKind> {
    let count = |letter| prefix.iter().filter(|byte| byte.eq_ignore_ascii_case(&letter)).count();
    if prefix.iter().any(|&letter| count(letter) > 1) {
        return None;
    }
    let mut conflicts = [b"ub", b"ur", b"uf", b"ut", b"bf", b"bt", b"ft"].into_iter();
    let &[first, second] = conflicts.find(|pair| pair.iter().all(|&letter| count(letter) == 1))?;
    Some(ErrorKind::IncompatiblePrefixes(first.into(), second.into()))
}
