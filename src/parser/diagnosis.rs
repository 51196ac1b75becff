//! Says why a statement has failed, by running the twin of its rule that knows the mistakes.

use std::ops::Range;

use super::machine::{Failed, Machine, Parsed, Rule, Saved};
use super::wording;
use crate::language::error::{Error, ErrorKind};
use crate::language::grammar_error::{GrammarError, LiteralError, Mistake};
use crate::language::token::Kind;
use crate::tree::record::Record;

#[derive(Default)]
pub(super) struct Diagnosis {
    pub is_under_way: bool,
    /// The tokens to blame for the mistake that is being matched, and the node that it is about.
    pub from: Option<usize>,
    to: Option<usize>,
    pub subject: Option<Record>,
    /// Once it is known, the tokens at fault and why.
    pub cause: Option<(Range<usize>, ErrorKind)>,
    /// Set once a failure has ended the parse.
    pub has_stopped: bool,
    /// Each with the furthest token that it took to find it.
    pub errors: Vec<(Error, usize)>,
    pub omitted: usize,
}

impl Machine<'_> {
    /// Fails for a cause that needs no more explaining.
    #[cold]
    pub fn stop(&mut self, tokens: Range<usize>, kind: ErrorKind) -> Parsed {
        self.reach = self.reach.max(self.at.saturating_sub(1));
        self.diagnosis.cause.get_or_insert((tokens, kind));
        Err(Failed)
    }

    #[cold]
    pub fn reject_literal(&mut self, token: usize, error: LiteralError) -> Parsed {
        self.stop(token..token + 1, ErrorKind::Literal(error))
    }

    pub fn begin_suspicion(&mut self) {
        self.is_quiet = true;
        (self.diagnosis.from, self.diagnosis.to, self.diagnosis.subject) = (None, None, None);
    }

    pub fn blame_from_next(&mut self) {
        self.diagnosis.from = Some(self.at);
    }

    pub fn blame_to_previous(&mut self) {
        self.diagnosis.to = Some(self.at);
    }

    pub fn blame_next(&mut self) {
        self.blame(self.at..self.at + 1);
    }

    pub fn blame_from_last(&mut self) {
        let last = *self.last();
        (self.diagnosis.from, self.diagnosis.subject) = (Some(last.first as usize), Some(last));
    }

    pub fn blame_to_last(&mut self) {
        self.diagnosis.to = Some(self.last().end as usize);
    }

    pub fn blame_last(&mut self) {
        self.blame_record(self.records.len() - 1);
    }

    pub fn blame_record(&mut self, index: usize) {
        self.diagnosis.subject = Some(self.records[index]);
        self.blame(self.records[index].tokens());
    }

    pub fn blame(&mut self, tokens: Range<usize>) {
        (self.diagnosis.from, self.diagnosis.to) = (Some(tokens.start), Some(tokens.end));
    }

    /// What has not been blamed is the furthest token that any try has got to, as in CPython.
    pub fn raise(&mut self, mistake: Mistake, message: usize) -> Parsed {
        self.reach = self.reach.max(self.at);
        let tokens =
            self.diagnosis.from.unwrap_or(self.reach)..self.diagnosis.to.unwrap_or(self.reach + 1);
        let error = GrammarError::new(mistake, message, |name| wording::fill(self, name));
        self.stop(tokens, ErrorKind::Grammar(error))
    }

    /// The error for the rule that began at `start` and has failed. The tree stays as it was.
    pub fn explain(&mut self, start: Saved, twin: Rule) -> Error {
        self.close_all_since(start);
        self.reach = self.reach.max(self.at);
        let (failed, stuck) = (self.save(), self.reach);
        if self.diagnosis.cause.is_none() {
            self.go_to(start.mark.token as usize);
            self.diagnosis.is_under_way = true;
            _ = twin(self, self.mark());
            self.diagnosis.is_under_way = false;
            _ = self.go_back(failed);
        }
        let (tokens, kind) =
            self.diagnosis.cause.take().unwrap_or((stuck..stuck + 1, ErrorKind::InvalidSyntax));
        self.error_at(tokens, kind)
    }

    fn error_at(&self, blamed: Range<usize>, kind: ErrorKind) -> Error {
        let span = |token| self.significant.span(self.tokens, token);
        let (first, last, text) =
            (blamed.start, blamed.end.max(blamed.start + 1) - 1, self.tokens.source());
        let (mut start, end) = (span(first).start, span(last).end);
        let is_about_key =
            matches!(&kind, ErrorKind::Grammar(it) if it.mistake == Mistake::KeyWithoutValue);
        match self.significant.kind(first) {
            // These lie on no character, and CPython points just before where it has read to.
            Kind::INDENT | Kind::DEDENT | Kind::ENDMARKER => {
                let has_line = end == text.len() || !text[..end].ends_with(['\n', '\r']);
                start =
                    if has_line { text.floor_char_boundary(end.saturating_sub(1)) } else { end };
                start = start.max(self.tokens.source.start());
                let error = self.tokens.error_over(start..end.max(start), kind);
                return Error { offset: if has_line { error.offset } else { 0 }, ..error };
            }
            // A NEWLINE takes in the comment before it.
            Kind::NEWLINE => {
                let before =
                    self.tokens.get((self.significant.indices[first] as usize).saturating_sub(1));
                let is_own_token = first > 0 && self.significant.is(first - 1, Kind::TYPE_COMMENT);
                let comment = before.filter(|it| it.kind == Kind::COMMENT && !is_own_token);
                start = comment.map_or(start, |it| it.span().start);
            }
            _ if is_about_key => start = text.floor_char_boundary(end - 1),
            _ => {}
        }
        let is_at_line_end = self.significant.is(last, Kind::NEWLINE);
        let error = self
            .tokens
            .error_over(start..if is_at_line_end { span(last).start } else { end }, kind);
        Error { end_offset: error.end_offset + usize::from(is_at_line_end), ..error }
    }
}
