//! What the lexer writes to, and the one place that decides whether an error stops it.

use super::columns::Columns;
use crate::hardware::memory::OutOfMemory;
use crate::language::error::{Error, MAX_ERRORS, Warning};

/// Returned once an error has ended the lexing.
pub(crate) struct Stopped;

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Output {
    pub tokens: Columns,
    /// Most sources have none, and a small result is quicker to hand back.
    findings: Option<Box<Findings>>,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Findings {
    errors: Capped<Error>,
    warnings: Capped<Warning>,
}

/// The first [`MAX_ERRORS`] items, and the number of the others, which are never worded.
#[derive(Clone, PartialEq, Eq)]
struct Capped<T> {
    kept: Vec<T>,
    omitted: usize,
}

impl<T> Default for Capped<T> {
    fn default() -> Self {
        Self { kept: Vec::new(), omitted: 0 }
    }
}

impl<T> Capped<T> {
    fn push(&mut self, item: impl FnOnce() -> T) {
        if self.kept.len() < MAX_ERRORS { self.kept.push(item()) } else { self.omitted += 1 }
    }
}

impl Output {
    #[inline]
    pub fn clear(&mut self) {
        self.tokens.truncate(0);
        if self.findings.is_some() {
            self.findings = None;
        }
    }

    /// Makes room for `count` raw tokens and, going by those of the `scanned` bytes, for the `rest`.
    #[inline(always)]
    pub fn make_room(
        &mut self,
        count: usize,
        scanned: usize,
        rest: usize,
    ) -> Result<(), OutOfMemory> {
        // An early error should not have cost room for the whole source.
        const FIRST_INSTALMENT: usize = 256 << 10;
        let so_far = self.tokens.len() + count;
        self.tokens.reserve(count + count / 8, || {
            if rest == 0 {
                return 0;
            }
            let expected = (rest as u64 * so_far as u64 / scanned.max(1) as u64) as usize;
            // Files open with licences and docstrings, so their start promises too few.
            let expected = (expected + expected / 4).max(rest / 6).min(rest + rest / 8);
            if so_far < FIRST_INSTALMENT / 2 { expected.min(FIRST_INSTALMENT) } else { expected }
        })
    }

    #[inline]
    pub fn errors(&self) -> &[Error] {
        self.findings.as_ref().map_or(&[], |it| &it.errors.kept)
    }

    #[inline]
    pub fn warnings(&self) -> &[Warning] {
        self.findings.as_ref().map_or(&[], |it| &it.warnings.kept)
    }

    pub fn omitted_errors(&self) -> usize {
        self.findings.as_ref().map_or(0, |it| it.errors.omitted)
    }

    pub fn omitted_warnings(&self) -> usize {
        self.findings.as_ref().map_or(0, |it| it.warnings.omitted)
    }

    /// Notes an error, and says whether the lexer is to go on.
    #[cold]
    pub fn report(&mut self, recovers: bool, error: impl FnOnce() -> Error) -> Result<(), Stopped> {
        self.findings.get_or_insert_default().errors.push(error);
        if recovers { Ok(()) } else { Err(Stopped) }
    }

    /// Ends the lexing with an error that no recovery gets past, and that no cap may hide.
    #[cold]
    pub fn refuse(&mut self, error: Error) -> Stopped {
        let errors = &mut self.findings.get_or_insert_default().errors;
        errors.omitted += usize::from(errors.kept.len() == MAX_ERRORS);
        errors.kept.truncate(MAX_ERRORS - 1);
        errors.kept.push(error);
        Stopped
    }

    /// For the parser, once it has weighed its own errors against the lexer's.
    #[cfg(feature = "parser")]
    #[cold]
    pub fn replace_errors(&mut self, mut kept: Vec<Error>, omitted: usize) {
        let omitted = omitted + kept.len().saturating_sub(MAX_ERRORS);
        kept.truncate(MAX_ERRORS);
        self.findings.get_or_insert_default().errors = Capped { kept, omitted };
    }

    #[cfg(feature = "parser")]
    pub fn omit_warnings(&mut self, count: usize) {
        self.findings.get_or_insert_default().warnings.omitted += count;
    }

    #[cold]
    pub fn warn(&mut self, warning: impl FnOnce() -> Warning) {
        self.findings.get_or_insert_default().warnings.push(warning);
    }
}
