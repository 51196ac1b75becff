//! The work on one file: where it is at, and what it has gathered to be printed.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::printable::printable;
use super::tally::Tally;
use crate::batch::{Outbox, cell_suffix, reason};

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
    pub found_before: [usize; 2],
    pub found: [usize; 2],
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
        shown_path(self.path) + &cell_suffix(self.cell)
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
