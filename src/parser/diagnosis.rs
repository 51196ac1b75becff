//! Says why a statement has failed, by running the twin of its rule that knows the mistakes.

use std::ops::Range;

use super::machine::{Diagnosis, Failed, Machine, Mark, Parsed, Rule, Saved};
use super::{pointing, wording};
use crate::language::error::{Error, ErrorKind};
use crate::language::grammar_error::{GrammarError, LiteralError, Mistake};
use crate::language::token::Kind;

/// Twins take more stack than the rules do. A fault that lies deeper, in about 100 brackets, is not
/// explained.
const MAX_DEPTH: usize = 800;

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

    pub fn within_depth(&mut self, twin: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let Diagnosis { depth, stuck, .. } = self.diagnosis;
        if depth == MAX_DEPTH {
            return self.stop(stuck..stuck + 1, ErrorKind::InvalidSyntax);
        }
        self.diagnosis.depth += 1;
        let outcome = twin(self);
        self.diagnosis.depth = depth;
        outcome
    }

    pub fn begin_suspicion(&mut self) {
        self.is_quiet = true;
        (self.diagnosis.from, self.diagnosis.to, self.diagnosis.subject) = (None, None, None);
    }

    /// Notes that the next token has been looked at.
    pub fn peek(&mut self) {
        self.reach = self.reach.max(self.at);
    }

    /// Moves the cursor back, and keeps what has been made.
    pub fn rewind(&mut self, to: Mark) {
        self.reach = self.reach.max(self.at.saturating_sub(1));
        self.go_to(to.token as usize);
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
        self.reach = self.reach.max(self.at.saturating_sub(1));
        let Diagnosis { from, to, .. } = self.diagnosis;
        self.diagnosis.is_open_ended = from.is_some() && to.is_none();
        let tokens = from.unwrap_or(self.reach)..to.unwrap_or(self.reach + 1);
        let error = GrammarError::new(mistake, message, |name| wording::fill(self, name));
        self.stop(tokens, ErrorKind::Grammar(error))
    }

    /// The error for the rule that began at `start` and has failed. The tree stays as it was.
    pub fn explain(&mut self, start: Saved, twin: Rule) -> Error {
        self.close_all_since(start);
        self.peek();
        let failed = self.save();
        self.diagnosis.stuck = self.reach;
        // The quiet round finds only the urgent mistakes.
        for is_quiet in [true, false] {
            if self.diagnosis.cause.is_none() {
                self.go_to(start.mark.token as usize);
                (self.diagnosis.is_under_way, self.is_quiet) = (true, is_quiet);
                _ = twin(self, self.mark());
                self.diagnosis.is_under_way = false;
                _ = self.go_back(failed);
                if is_quiet {
                    self.diagnosis.stuck = self.reach;
                }
            }
        }
        let stuck = self.diagnosis.stuck;
        let unexplained = match self.significant.kind(stuck) {
            Kind::INDENT => ErrorKind::UnexpectedIndent,
            Kind::DEDENT => ErrorKind::UnexpectedDedent,
            _ => ErrorKind::InvalidSyntax,
        };
        let (tokens, kind) = self.diagnosis.cause.take().unwrap_or((stuck..stuck + 1, unexplained));
        let error = pointing::error_at(self, tokens, kind);
        let is_open_ended = std::mem::take(&mut self.diagnosis.is_open_ended);
        Error { end_offset: error.end_offset.saturating_sub(is_open_ended.into()), ..error }
    }
}
