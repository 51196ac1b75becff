//! Counts a job's findings, and says which of them are within the cap for one source.

use std::io;

use super::finding::Finding;
use super::job::Job;
use super::tally::Tally;
use crate::batch::check_refusal;
use crate::{MAX_ERRORS, Tokens};

impl Job<'_, '_, '_> {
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
}
