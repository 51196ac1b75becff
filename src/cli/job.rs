//! The work on one file: getting its tokens, and gathering what is to be printed.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::excerpt::printable;
use super::finding::Finding;
use super::tally::Tally;
use crate::batch::{FileError, Loader, Outbox, check_refusal};
use crate::{Lexer, MAX_ERRORS, Parser, Tokens, Tree};

/// Output is passed on in parts of about this size, which stay in the cache.
pub(super) const PART_LEN: usize = 128 << 10;
/// Standard input beyond this is lexed as it streams by.
const MAX_BUFFERED_STDIN: u64 = 1 << 20;
/// The tokens of a larger file are not held unless they are sure to be needed all at once.
const LARGE_FILE: usize = 8 << 20;

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path for people to read.
pub(super) fn shown_path(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { printable(&path.to_string_lossy()) }
}

/// All or a part of what one file adds to the output.
#[derive(Default)]
pub(super) struct Report {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub tally: Tally,
}

pub(super) struct Job<'a, 'q, 'd> {
    pub path: &'a Path,
    pub report: Report,
    /// The errors and the warnings of the batches before the current one, and with it.
    found_before: [usize; 2],
    found: [usize; 2],
    outbox: &'a mut Outbox<'q, 'd, Report>,
    is_closed: &'a AtomicBool,
    /// Cleared once the run has ended.
    is_wanted: bool,
}

impl<'a, 'q, 'd> Job<'a, 'q, 'd> {
    pub fn new(
        path: &'a Path,
        outbox: &'a mut Outbox<'q, 'd, Report>,
        is_closed: &'a AtomicBool,
    ) -> Self {
        let (report, found) = (Report::default(), [0; 2]);
        Self { path, report, found_before: found, found, outbox, is_closed, is_wanted: true }
    }

    /// Whether no one will read any more output.
    #[inline]
    pub fn is_unread(&self) -> bool {
        !self.is_wanted || self.is_closed.load(Ordering::Relaxed)
    }

    pub fn is_stdin(&self) -> bool {
        is_stdin(self.path)
    }

    /// The path for people to read.
    pub fn name(&self) -> String {
        shown_path(self.path)
    }

    /// Calls `take` with the whole input.
    pub fn read(
        &mut self,
        loader: &mut Loader,
        take: impl FnOnce(&mut Self, &[u8]) -> io::Result<()>,
    ) {
        let outcome = self.load(loader).and_then(|bytes| take(self, bytes));
        self.conclude(outcome);
    }

    /// Calls `take` with the whole input and its tokens. Without recovery, a faulty file may come
    /// with its error alone.
    pub fn lex_whole(
        &mut self,
        loader: &mut Loader,
        lexer: Lexer,
        take: impl FnOnce(&mut Self, &[u8], &Tokens) -> io::Result<()>,
    ) {
        if self.is_unread() {
            return self.lex(loader, lexer, |_, _| Ok(()));
        }
        self.read(loader, |job, bytes| {
            let tokens = early_error(lexer, bytes).unwrap_or_else(|| lexer.lex_bytes(bytes));
            job.count(&tokens, true)?;
            take(job, bytes, &tokens)
        });
    }

    /// Calls `take` with the tokens of the whole input, and its tree if it has one.
    pub fn parse(
        &mut self,
        loader: &mut Loader,
        parser: Parser,
        take: impl FnOnce(&mut Self, &Tokens, Option<&Tree>),
    ) {
        self.read(loader, |job, bytes| {
            let parsed = parser.parse_bytes_or_tokens(bytes);
            let tokens = parsed.as_ref().map_or_else(|tokens| &**tokens, Tree::tokens);
            job.count(tokens, true).map(|()| take(job, tokens, parsed.as_ref().ok()))
        });
    }

    /// Calls `take` with each batch of tokens. Only a long input has more than one.
    pub fn lex(
        &mut self,
        loader: &mut Loader,
        lexer: Lexer,
        mut take: impl FnMut(&mut Self, &Tokens) -> io::Result<()>,
    ) {
        // If no one reads on, only the exit status is wanted.
        let lexer = lexer.errors_only(lexer.is_errors_only() || self.is_unread());
        let is_stdin = self.is_stdin();
        let head = match is_stdin {
            true => loader.read_unsized(io::stdin().take(MAX_BUFFERED_STDIN)),
            false => self.load(loader),
        };
        let holds_tokens = !lexer.is_errors_only() && !lexer.recovers();
        let outcome = head.and_then(|head| match head.len() {
            len if is_stdin && len as u64 == MAX_BUFFERED_STDIN => {
                self.stream(lexer, head.chain(io::stdin()), take)
            }
            LARGE_FILE.. if holds_tokens => self.stream(lexer, head, take),
            _ => {
                let tokens = lexer.lex_bytes(head);
                self.count(&tokens, true).and_then(|()| take(self, &tokens))
            }
        });
        self.conclude(outcome);
    }

    fn load<'l>(&self, loader: &'l mut Loader) -> io::Result<&'l [u8]> {
        match self.is_stdin() {
            true => loader.read_unsized(io::stdin()),
            false => loader.load(self.path).map_err(|FileError { cause, .. }| cause),
        }
    }

    fn stream(
        &mut self,
        lexer: Lexer,
        input: impl Read,
        mut take: impl FnMut(&mut Self, &Tokens) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut reader, mut is_first) = (lexer.reader(input), true);
        while let Some(batch) = reader.next_batch()? {
            self.count(batch, std::mem::take(&mut is_first))?;
            if !self.is_unread() {
                take(self, batch)?;
            } else if self.is_stdin() && self.found[0] == 0 {
                // It may never end, so it stays unchecked.
                return Err(io::ErrorKind::BrokenPipe.into());
            } else if !self.is_wanted || self.found[0] > 0 {
                break;
            }
        }
        Ok(())
    }

    fn count(&mut self, batch: &Tokens, is_first: bool) -> io::Result<()> {
        check_refusal(batch)?;
        let errors = batch.errors().len() + batch.omitted_errors();
        let warnings = batch.warnings().len() + batch.omitted_warnings();
        self.found_before = self.found;
        self.found = [self.found[0] + errors, self.found[1] + warnings];
        let (files, tokens) = (usize::from(is_first), batch.len());
        self.report.tally += Tally { files, tokens, errors, warnings, ..Tally::default() };
        Ok(())
    }

    fn conclude(&mut self, outcome: io::Result<()>) {
        if let Err(cause) = outcome {
            self.fail(&cause);
        }
    }

    /// Those findings of the current batch that are within the cap for the whole source.
    pub fn findings<'t>(&self, batch: &'t Tokens) -> Vec<Finding<'t>> {
        Finding::all_in(batch, self.room())
    }

    fn room(&self) -> [usize; 2] {
        self.found_before.map(|found| MAX_ERRORS.saturating_sub(found))
    }

    /// Counts the results of one source on several targets, and returns their findings.
    pub fn findings_across<'t>(&mut self, results: &'t [Tokens]) -> io::Result<Vec<Finding<'t>>> {
        results.iter().try_for_each(check_refusal)?;
        let findings = Finding::across(results);
        let most = |count: fn(&Tokens<'t>) -> usize| results.iter().map(count).max().unwrap_or(0);
        let omitted = [most(Tokens::omitted_errors), most(Tokens::omitted_warnings)];
        self.found = omitted.map(|omitted| MAX_ERRORS + omitted);
        let errors = findings.iter().filter(|it| it.is_error()).count();
        let (errors, warnings) = (errors + omitted[0], findings.len() - errors + omitted[1]);
        self.report.tally += Tally { files: 1, errors, warnings, ..Tally::default() };
        Ok(findings)
    }

    /// How many errors, and how many warnings, were past the cap.
    pub fn omitted(&self) -> [usize; 2] {
        self.found.map(|found| found.saturating_sub(MAX_ERRORS))
    }

    /// A line for each of those numbers that is not 0.
    pub fn note_on_omitted(&self) -> String {
        let numbers = self.omitted().into_iter().zip(["errors", "warnings"]).filter(|it| it.0 > 0);
        numbers
            .map(|(count, what)| format!("{}: {count} more {what} are not shown\n", self.name()))
            .collect()
    }

    /// Prints up to `most` errors of the current batch to standard error, one line each.
    pub fn complain(&mut self, batch: &Tokens, most: usize) {
        for finding in Finding::all_in(batch, [self.room()[0].min(most), 0]) {
            finding.write_heading(&self.name(), false, &mut self.report.stderr);
            self.pass_on_if_full();
        }
    }

    pub fn fail(&mut self, cause: &io::Error) {
        let name = self.name();
        self.report.tally.unreadable += 1;
        _ = writeln!(self.report.stderr, "pylex: {name}: {}", printable(&cause.to_string()));
    }

    /// Returns whether more output is wanted.
    #[inline]
    pub fn pass_on_if_full(&mut self) -> bool {
        if self.report.stdout.len() + self.report.stderr.len() >= PART_LEN {
            self.pass_on();
            self.report.stdout.reserve(PART_LEN + PART_LEN / 8);
            return !self.is_unread();
        }
        true
    }

    pub fn pass_on(&mut self) {
        let report = std::mem::take(&mut self.report);
        let bytes = report.stdout.capacity() + report.stderr.capacity();
        self.is_wanted = self.outbox.send(report, bytes);
    }
}

/// Finds out at no cost in memory whether a large file stops the lexer.
fn early_error(lexer: Lexer, bytes: &[u8]) -> Option<Tokens<'_>> {
    let is_worth_it = bytes.len() >= LARGE_FILE && !lexer.recovers();
    let checked = is_worth_it.then(|| lexer.errors_only(true).lex_bytes(bytes));
    checked.filter(|checked| !checked.errors().is_empty())
}
