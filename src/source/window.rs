//! The lines that the stages are working on, and the wording of errors within them.

use std::ops::Range;

use crate::language::dialect::Dialect;
use crate::language::error::{Error, ErrorKind};
use crate::source::lines::ends_with_line_end;
use crate::source::{Anchor, Source};

/// Whole lines. If the last lacks its line end, the stages read it as if it had an LF.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a> {
    /// The source's text, or a prefix of it.
    pub bytes: &'a [u8],
    pub source: &'a Source<'a>,
    pub dialect: Dialect,
}

impl Window<'_> {
    pub fn text(&self, span: Range<usize>) -> &str {
        &self.source.text()[span]
    }

    pub fn char_at(&self, offset: usize) -> char {
        self.source.text()[offset..].chars().next().unwrap_or('\n')
    }

    #[inline]
    pub fn lacks_line_end(&self) -> bool {
        !ends_with_line_end(self.bytes)
    }

    /// An error over `span` that points at the character at `blamed`.
    #[cold]
    pub fn error(&self, kind: ErrorKind, span: Range<usize>, blamed: usize) -> Error {
        let origin = self.source.origin();
        let width = match kind {
            ErrorKind::IncompatiblePrefixes(..) => span.len(),
            ErrorKind::LeadingZeros => {
                self.text(span.clone()).find(|it| !matches!(it, '0' | '_')).unwrap_or(0)
            }
            _ => 0,
        };
        let error = self.error_from(kind, Anchor::Live(blamed), span.end);
        Error {
            span: origin + span.start..origin + span.end,
            end_offset: error.offset + width,
            ..error
        }
    }

    /// An error that runs from `start` to `end` and points at its first character.
    #[cold]
    pub fn error_from(&self, kind: ErrorKind, start: Anchor, end: usize) -> Error {
        let start = self.source.place(start);
        Error {
            class: kind.class(self.dialect.reports_like_module()),
            kind,
            span: start.absolute..self.source.origin() + end,
            line: start.position.row,
            offset: start.position.column + 1,
            end_line: start.position.row,
            end_offset: start.position.column + 1,
        }
    }

    /// An error over `span` that points at the end of the line, as several of CPython's do.
    #[cold]
    pub fn error_at_line_end(&self, kind: ErrorKind, span: Range<usize>) -> Error {
        let row = self.source.row_around(span.start);
        let text = self.text(row.clone());
        // To the `tokenize` module, the CR of a CRLF is part of the line.
        let kept = match text.strip_suffix('\n') {
            Some(kept) if self.dialect.reports_like_module() => kept,
            _ => text.trim_end_matches(['\n', '\r']),
        };
        self.error(kind, span, row.start + kept.len())
    }
}
