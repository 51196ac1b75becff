//! What a run adds up, and the exit status that follows from it.

use std::ops::AddAssign;

use crate::LineCounts;

/// The exit status.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Clean,
    /// A file has an error, or a search has found nothing.
    Failed,
    Trouble,
}

/// The sums over some files.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub files: usize,
    /// The paths that could not be read or written.
    pub failures: usize,
    pub errors: usize,
    pub warnings: usize,
    pub tokens: usize,
    pub lines: LineCounts,
    /// Whether the output was closed before the end.
    pub is_output_closed: bool,
}

impl Tally {
    pub fn status(&self) -> Status {
        match (self.failures, self.errors) {
            (1.., _) => Status::Trouble,
            (_, 1..) => Status::Failed,
            _ => Status::Clean,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.failures += other.failures;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.tokens += other.tokens;
        self.lines += other.lines;
    }
}
