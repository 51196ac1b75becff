//! What becomes of a statement that has failed: the end of the parse or, with recovery, an Error node.

use super::checks::require;
use super::feed::GUARDS;
use super::machine::{Failed, Machine, Parsed, Rule, Saved};
use crate::language::error::{ErrorKind, MAX_ERRORS};
use crate::language::keyword::Word;
use crate::language::token::Kind;
use crate::tree::record::roots_backwards;
use crate::tree::schema::{Field, NodeKind};
use crate::tree::significant::code_of;

const CLAUSES: [u8; 4] =
    [code_of(Word::Elif), code_of(Word::Else), code_of(Word::Except), code_of(Word::Finally)];

impl Machine<'_> {
    #[inline]
    pub fn recovering(&mut self, statement: Rule, twin: Rule) -> Parsed {
        let start = self.save();
        statement(self, start.mark).or_else(|Failed| self.recover(start, statement, twin))
    }

    #[inline]
    pub fn mending(&mut self, line: Rule, twin: Rule) -> Parsed {
        let start = self.save();
        line(self, start.mark).or_else(|Failed| {
            require(self.tokens.dialect.recovers)?;
            self.note_error(start, twin)?;
            self.keep_statements(start);
            self.skip_line();
            self.label_all(start.mark, Field::Body);
            self.end_node(start.mark, NodeKind::Error)
        })
    }

    #[cold]
    #[inline(never)]
    fn recover(&mut self, start: Saved, statement: Rule, twin: Rule) -> Parsed {
        if self.diagnosis.has_stopped {
            return Err(Failed);
        }
        self.note_error(start, twin)?;
        self.keep_statements(start);
        let first = start.mark.token as usize;
        let indents = (first..self.at).map(|it| {
            i32::from(self.significant.is(it, Kind::INDENT))
                - i32::from(self.significant.is(it, Kind::DEDENT))
        });
        // Only among the cases of a `match` can it have failed within a block of its own.
        let mut in_cases = indents.sum::<i32>() > 0;
        let is_at_line_start = self.at > first
            && matches!(self.significant.kind(self.at - 1), Kind::NEWLINE | Kind::DEDENT);
        if !is_at_line_start {
            self.skip_line();
        }
        loop {
            if self.next == Kind::INDENT as u8 {
                self.advance();
                if self.next == code_of(Word::Case)
                    && self.significant.codes[first] == code_of(Word::Match)
                    && !in_cases
                {
                    in_cases = true;
                    continue;
                }
                while !self.is_at_block_end() {
                    self.recovering(statement, twin)?;
                }
            } else if !self.is_at_block_end() && (in_cases || CLAUSES.contains(&self.next)) {
                self.skip_line();
                continue;
            } else if !std::mem::take(&mut in_cases) {
                break;
            }
            self.go_to(self.at + usize::from(self.next == Kind::DEDENT as u8));
        }
        self.label_all(start.mark, Field::Body);
        self.end_node(start.mark, NodeKind::Error)
    }

    /// Fails if the parse is to end.
    fn note_error(&mut self, start: Saved, twin: Rule) -> Parsed {
        let (at, recovers) = (self.at, self.tokens.dialect.recovers);
        let is_spoiled = recovers && self.has_lexical_fault(start);
        let is_wanted = self.diagnosis.errors.len() < MAX_ERRORS;
        let is_refused = matches!(self.diagnosis.cause, Some((_, ErrorKind::OutOfMemory)));
        if is_refused || is_wanted && !is_spoiled {
            let error = self.explain(start, twin);
            self.diagnosis.errors.push((error, self.reach));
        } else {
            self.diagnosis.omitted += usize::from(!is_spoiled);
        }
        self.close_all_since(start);
        self.go_to(at);
        (self.reach, self.diagnosis.cause) = (0, None);
        self.diagnosis.has_stopped = !recovers || is_refused;
        if self.diagnosis.has_stopped { Err(Failed) } else { Ok(()) }
    }

    /// Whether the lexer has an error on the line that has failed, so that one slip costs one error.
    fn has_lexical_fault(&self, start: Saved) -> bool {
        let is_end = |&token: &usize| {
            matches!(self.significant.kind(token), Kind::NEWLINE | Kind::ENDMARKER)
        };
        let first = (start.mark.token as usize..self.at)
            .rfind(is_end)
            .map_or(start.mark.token as usize, |it| it + 1);
        let last = (self.at..).find(is_end).unwrap_or(self.at);
        let [from, to] = [first, last].map(|token| self.significant.span(self.tokens, token).start);
        let from = self.tokens.source.row_around(from).start;
        (first..last).any(|token| self.significant.is(token, Kind::ERRORTOKEN))
            || self.tokens.errors().iter().any(|error| (from..=to).contains(&error.span.start))
    }

    /// Drops all that the failed statement has made, but the statements and clauses in its blocks.
    fn keep_statements(&mut self, start: Saved) {
        let from = start.mark.record as usize;
        let roots = Vec::from_iter(roots_backwards(&self.records, from, self.records.len()));
        let (mut end, mut dropped_leaves) = (from, 0);
        for root in roots.into_iter().rev() {
            let record = self.records[root];
            let subtree = root + 1 - record.size as usize..root + 1;
            if record
                .kind()
                .is_some_and(|it| matches!(it.group(), "stmt" | "excepthandler" | "match_case"))
            {
                self.records.copy_within(subtree.clone(), end);
                end += subtree.len();
            } else {
                dropped_leaves += self.records[subtree].iter().filter(|it| !it.is_node()).count();
            }
        }
        self.records.truncate(end);
        self.leaves -= dropped_leaves;
    }

    fn is_at_block_end(&self) -> bool {
        self.next == Kind::DEDENT as u8
            || self.next == Kind::ENDMARKER as u8
            || self.at + GUARDS >= self.type_ignores.start
    }

    fn skip_line(&mut self) {
        while !self.is_at_block_end() && self.next != Kind::INDENT as u8 {
            self.advance();
            if self.significant.is(self.at - 1, Kind::NEWLINE) {
                return;
            }
        }
    }

    /// Passes over a line and its block. One in the way of an explanation has been judged already.
    pub fn skip_statement(&mut self) -> Parsed {
        let (start, mut depth) = (self.at, 0);
        self.skip_line();
        while (depth > 0 || self.next == Kind::INDENT as u8)
            && self.at + GUARDS < self.type_ignores.start
        {
            depth += i32::from(self.next == Kind::INDENT as u8)
                - i32::from(self.next == Kind::DEDENT as u8);
            self.advance();
        }
        if self.at > start { self.end_node(self.mark(), NodeKind::Error) } else { Err(Failed) }
    }
}
