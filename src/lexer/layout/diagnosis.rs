//! Turns faults into errors, with CPython's words, line and offset.

use std::ops::Range;

use super::brackets::Brackets;
use crate::language::error::{Error, ErrorKind, Warning};
use crate::language::literal::Literal;
use crate::lexer::fault::{Cause, Doubt, Fault};
use crate::source::window::Window;

/// `brackets` are those that are open at the fault.
#[cold]
pub(super) fn error(window: &Window, Fault { cause, span }: Fault, brackets: &Brackets) -> Error {
    let (source, dialect) = (window.source, window.dialect);
    match cause {
        Cause::At(kind, blamed) => window.error(kind, span, blamed),
        Cause::Nul => nul(window, span),
        Cause::StrayBackslash if dialect.reports_like_module() => {
            window.error_at_line_end(ErrorKind::StrayBackslash, span)
        }
        Cause::StrayBackslash => {
            let blamed = if span.end < window.bytes.len() { span.end } else { span.start };
            window.error(ErrorKind::StrayBackslash, span, blamed)
        }
        Cause::Unterminated { literal, quotes, start, at_eof } => {
            let (is_plain, triple) = (literal == Literal::String, quotes.triple);
            if is_plain && triple && dialect.reports_like_module() {
                return window.error_from(ErrorKind::EofInString, start, span.end);
            }
            let detected_at =
                if at_eof { source.last_row() } else { source.position(span.end).row };
            let hints = is_plain && !triple && dialect.hints_at_escaped_quote();
            let escaped_quote = hints && quotes.are_escaped_in(&window.bytes[span.clone()]);
            let kind =
                ErrorKind::Unterminated { literal, triple, detected_at, escaped_quote, at_eof };
            window.error_from(kind, start, span.end)
        }
        Cause::UnclosedField { literal, levels_in, at_eof } => {
            let brace = brackets.opener_at(levels_in).filter(|_| dialect.names_open_field());
            let opened_on = brace.map(|brace| source.place(brace).position.row);
            let opened_on = opened_on.filter(|&row| row != source.position(span.start).row);
            let kind = ErrorKind::ExpectingBrace { literal, opened_on, at_eof };
            window.error(kind, span.clone(), span.start)
        }
        Cause::TooManyFields(literal) => {
            let brace = span.end - 1;
            let error = window.error(ErrorKind::TooManyFields(literal), brace..span.end, brace);
            Error { offset: error.offset - 1, ..error }
        }
    }
}

#[cold]
pub(super) fn warning(window: &Window, Doubt { kind, span }: Doubt) -> Warning {
    let (origin, position) = (window.source.origin(), window.source.position(span.end - 1));
    let span = origin + span.start..origin + span.end;
    Warning { kind, span, line: position.row, offset: position.column + 1 }
}

#[cold]
pub(super) fn indentation(window: &Window, kind: ErrorKind, blanks: Range<usize>) -> Error {
    if window.dialect.reports_like_module() || kind == ErrorKind::UnmatchedDedent {
        window.error_at_line_end(kind, blanks)
    } else {
        window.error(kind, blanks.clone(), blanks.start)
    }
}

fn nul(window: &Window, span: Range<usize>) -> Error {
    let (source, at) = (window.source, span.start);
    if let (Some(byte), Some(encoding)) = (source.undecodable_at(at), source.encoding()) {
        let (encoding, line) = (encoding.name().into(), source.position(at).row);
        return window.error(ErrorKind::Undecodable { encoding, byte, line }, span, at);
    }
    let like_module = window.dialect.reports_like_module();
    let error = window.error(ErrorKind::NullByte { in_string: !like_module }, span, at);
    Error { offset: if like_module { 0 } else { error.offset }, ..error }
}
