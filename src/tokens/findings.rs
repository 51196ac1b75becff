//! Errors and warnings that the stages after the lexer add to its result.

use std::ops::Range;

use super::Tokens;
use crate::language::error::{Error, ErrorKind, Warning, WarningKind};
use crate::source::window::Window;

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

    pub(crate) fn add_warnings(&mut self, mut doubts: Vec<(Range<usize>, WarningKind)>) {
        // Without the index, each would count the lines before it.
        if doubts.is_empty() || self.index_rows().is_err() {
            return;
        }
        doubts.sort_by_key(|doubt| doubt.0.start);
        for (span, kind) in doubts {
            let at = self.source.position(span.start);
            self.output.warn(|| Warning { kind, span, line: at.row, offset: at.column + 1 });
        }
    }
}
