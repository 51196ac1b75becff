//! The work on one file: getting its tokens, and gathering what is to be printed.

use std::io::{self, Read, Write};
use std::ops::AddAssign;
use std::path::Path;

use super::diagnostic::{Finding, printable};
use crate::batch::{FileError, Loader, Outbox};
use crate::{Lexer, LineCounts, Tokens};

/// Output is passed on in parts of about this size, which stay in the cache.
const PART_LEN: usize = 128 << 10;
/// Standard input beyond this is lexed as it streams by.
const MAX_BUFFERED_STDIN: u64 = 1 << 20;

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The exit status.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Clean,
    LexicalError,
    Trouble,
}

/// The sums over some files.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub files: usize,
    pub unreadable: usize,
    pub errors: usize,
    pub warnings: usize,
    pub tokens: usize,
    pub lines: LineCounts,
    /// Whether the output was closed before the end.
    pub is_cut_short: bool,
}

impl Tally {
    pub fn status(&self) -> Status {
        match (self.unreadable, self.errors) {
            (1.., _) => Status::Trouble,
            (_, 1..) => Status::LexicalError,
            _ => Status::Clean,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.unreadable += other.unreadable;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.tokens += other.tokens;
        self.lines += other.lines;
    }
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
    outbox: &'a mut Outbox<'q, 'd, Report>,
    /// Cleared once the output is closed.
    is_wanted: bool,
}

impl<'a, 'q, 'd> Job<'a, 'q, 'd> {
    pub fn new(path: &'a Path, outbox: &'a mut Outbox<'q, 'd, Report>) -> Self {
        Self { path, report: Report::default(), outbox, is_wanted: true }
    }

    pub fn is_stdin(&self) -> bool {
        is_stdin(self.path)
    }

    /// The path for people to read.
    pub fn name(&self) -> String {
        if self.is_stdin() { "<stdin>".into() } else { printable(&self.path.to_string_lossy()) }
    }

    /// Calls `take` with the whole input and its tokens.
    pub fn lex_whole(
        &mut self,
        loader: &mut Loader,
        lexer: Lexer,
        take: impl FnOnce(&mut Self, &[u8], &Tokens),
    ) {
        let bytes = match self.is_stdin() {
            true => loader.read_unsized(io::stdin()),
            false => loader.load(self.path).map_err(|FileError { cause, .. }| cause),
        };
        match bytes {
            Ok(bytes) => self.lex_bytes(bytes, lexer, |job, tokens| take(job, bytes, tokens)),
            Err(cause) => self.fail(&cause),
        }
    }

    /// Calls `take` with each batch of tokens. Only a long standard input has more than one.
    pub fn lex(
        &mut self,
        loader: &mut Loader,
        lexer: Lexer,
        mut take: impl FnMut(&mut Self, &Tokens),
    ) {
        if !self.is_stdin() {
            self.lex_whole(loader, lexer, |job, _, tokens| take(job, tokens));
        } else if let Err(cause) = self.lex_stdin(loader, lexer, take) {
            self.fail(&cause);
        }
    }

    fn lex_stdin(
        &mut self,
        loader: &mut Loader,
        lexer: Lexer,
        mut take: impl FnMut(&mut Self, &Tokens),
    ) -> io::Result<()> {
        let head = loader.read_unsized(io::stdin().take(MAX_BUFFERED_STDIN))?;
        if (head.len() as u64) < MAX_BUFFERED_STDIN {
            self.lex_bytes(head, lexer, take);
            return Ok(());
        }
        self.report.tally.files += 1;
        let mut reader = lexer.reader(head.chain(io::stdin()));
        while self.is_wanted
            && let Some(batch) = reader.next_batch()?
        {
            self.count(batch);
            take(self, batch);
        }
        Ok(())
    }

    fn lex_bytes(&mut self, bytes: &[u8], lexer: Lexer, take: impl FnOnce(&mut Self, &Tokens)) {
        let tokens = lexer.lex_bytes(bytes);
        self.report.tally.files += 1;
        self.count(&tokens);
        take(self, &tokens);
    }

    fn count(&mut self, tokens: &Tokens) {
        let tally = &mut self.report.tally;
        tally.tokens += tokens.len();
        tally.errors += tokens.errors().len();
        tally.warnings += tokens.warnings().len();
    }

    /// Prints errors to standard error, one line each.
    pub fn complain(&mut self, errors: &[crate::Error]) {
        for error in errors {
            let name = self.name();
            Finding::from(error).write_heading(&name, false, &mut self.report.stderr);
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
        }
        self.is_wanted
    }

    pub fn pass_on(&mut self) {
        let report = std::mem::take(&mut self.report);
        let bytes = report.stdout.capacity() + report.stderr.capacity();
        self.is_wanted = self.outbox.send(report, bytes);
    }
}
