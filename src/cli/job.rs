//! The work on one file: counting its findings, and gathering what is to be printed.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::excerpt::printable;
use super::finding::Finding;
use super::tally::Tally;
use crate::batch::{Outbox, check_refusal, reason};
use crate::{MAX_ERRORS, Tokens};

/// Output is passed on in parts of about this size, which stay in the cache.
pub(super) const PART_LEN: usize = 128 << 10;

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
    /// Printed first, unless nothing has been printed before.
    pub separator: &'static [u8],
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub tally: Tally,
}

pub(super) struct Job<'a, 'q, 'd> {
    pub path: &'a Path,
    /// The number of the cell that it is at, in a notebook.
    pub cell: Option<usize>,
    pub report: Report,
    /// Whether the file has been read, and is Python.
    pub is_counted: bool,
    /// The errors and the warnings of the batches before the current one, and with it.
    found_before: [usize; 2],
    found: [usize; 2],
    outbox: &'a mut Outbox<'q, 'd, Report>,
    is_closed: &'a AtomicBool,
    /// Cleared once the run has ended.
    pub is_wanted: bool,
}

impl<'a, 'q, 'd> Job<'a, 'q, 'd> {
    pub fn new(
        path: &'a Path,
        outbox: &'a mut Outbox<'q, 'd, Report>,
        is_closed: &'a AtomicBool,
    ) -> Self {
        let (report, found) = (Report::default(), [0; 2]);
        Self {
            path,
            cell: None,
            report,
            is_counted: false,
            found_before: found,
            found,
            outbox,
            is_closed,
            is_wanted: true,
        }
    }

    /// Whether no one will read any more output.
    #[inline]
    pub fn is_unread(&self) -> bool {
        !self.is_wanted || self.is_closed.load(Ordering::Relaxed)
    }

    pub fn is_stdin(&self) -> bool {
        is_stdin(self.path)
    }

    /// The path and the cell, for people to read.
    pub fn name(&self) -> String {
        shown_path(self.path) + &self.cell.map(|cell| format!(":cell {cell}")).unwrap_or_default()
    }

    pub fn begin_cell(&mut self, cell: Option<usize>) {
        (self.cell, self.found_before, self.found) = (cell, [0; 2], [0; 2]);
    }

    pub fn has_errors(&self) -> bool {
        self.found[0] > 0
    }

    pub fn count_file(&mut self) {
        self.report.tally.files += usize::from(!std::mem::replace(&mut self.is_counted, true));
    }

    pub fn count(&mut self, batch: &Tokens) -> io::Result<()> {
        check_refusal(batch)?;
        let errors = batch.errors().len() + batch.omitted_errors();
        let warnings = batch.warnings().len() + batch.omitted_warnings();
        self.found_before = self.found;
        self.found = [self.found[0] + errors, self.found[1] + warnings];
        self.count_file();
        self.report.tally += Tally { tokens: batch.len(), errors, warnings, ..Tally::default() };
        Ok(())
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
        self.count_file();
        self.report.tally += Tally { errors, warnings, ..Tally::default() };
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

    /// Parts what is printed next from what was printed before, if anything was.
    pub fn separate(&mut self, separator: &'static [u8]) {
        match self.report.stdout.is_empty() {
            true => self.report.separator = separator,
            false => self.report.stdout.extend_from_slice(separator),
        }
    }

    pub fn fail(&mut self, cause: &io::Error) {
        let name = self.name();
        self.report.tally.failures += 1;
        _ = writeln!(self.report.stderr, "pylex: {name}: {}", printable(&reason(cause)));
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
