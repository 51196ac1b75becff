//! Errors and warnings that the stages after the lexer add to its result.

use std::ops::Range;

use super::Tokens;
use crate::language::error::{Error, ErrorKind, MAX_ERRORS, Warning, WarningKind};
use crate::source::window::Window;

/// What is to be warned of, gathered in any order. Of many, only the earliest are kept.
#[derive(Default)]
pub(crate) struct Doubts {
    kept: Vec<(Range<usize>, WarningKind)>,
    omitted: usize,
}

impl Doubts {
    #[cold]
    pub fn push(&mut self, span: Range<usize>, kind: WarningKind) {
        if self.kept.len() == 2 * MAX_ERRORS {
            self.keep_earliest();
        }
        self.kept.push((span, kind));
    }

    fn keep_earliest(&mut self) {
        self.kept.sort_by_key(|doubt| doubt.0.start);
        self.omitted += self.kept.len().saturating_sub(MAX_ERRORS);
        self.kept.truncate(MAX_ERRORS);
    }
}

impl Extend<(Range<usize>, WarningKind)> for Doubts {
    #[inline]
    fn extend<I: IntoIterator<Item = (Range<usize>, WarningKind)>>(&mut self, doubts: I) {
        doubts.into_iter().for_each(|(span, kind)| self.push(span, kind));
    }
}

impl Tokens<'_> {
    /// An error that points at the start of `span`, and ends at its end.
    #[cold]
    pub(crate) fn error_over(&self, span: Range<usize>, kind: ErrorKind) -> Error {
        let source = &self.source;
        let window = Window { bytes: source.text().as_bytes(), source, dialect: self.dialect };
        let end = source.position(span.end);
        let error = window.error(kind, span.clone(), span.start);
        Error { end_line: end.row, end_offset: end.column + 1, ..error }
    }

    pub(crate) fn add_warnings(&mut self, mut doubts: Doubts) {
        // Without the index, each would count the lines before it.
        if doubts.kept.is_empty() || self.index_rows().is_err() {
            return;
        }
        doubts.keep_earliest();
        self.output.omit_warnings(doubts.omitted);
        for (span, kind) in doubts.kept {
            let at = self.source.position(span.start);
            self.output.warn(|| Warning { kind, span, line: at.row, offset: at.column + 1 });
        }
    }
}
