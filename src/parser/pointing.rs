//! Turns the tokens that are to blame into the lines and offsets that CPython gives.

use std::ops::Range;

use super::machine::Machine;
use crate::language::error::{Error, ErrorKind};
use crate::language::grammar_error::Mistake;
use crate::language::token::Kind;

pub(super) fn error_at(m: &Machine, blamed: Range<usize>, kind: ErrorKind) -> Error {
    let span = |token| m.significant.span(m.tokens, token);
    let (first, last) = (blamed.start, blamed.end.max(blamed.start + 1) - 1);
    let is_at_line_end = m.significant.is(last, Kind::NEWLINE);
    let end = if is_at_line_end { span(last).start } else { span(last).end };
    let start = match (m.significant.kind(first), kind.mistake()) {
        (Kind::INDENT | Kind::DEDENT | Kind::ENDMARKER, _) => return at_layout(m, end, kind),
        (Kind::NEWLINE, _) => comment_before(m, first).unwrap_or(end),
        (_, Some(Mistake::KeyWithoutValue)) => {
            return at_end_of_key(m, span(first).start..end, kind);
        }
        (_, Some(Mistake::NoComma)) => match long_item(m) {
            Some(item) => return on_last_line(m, item, kind),
            None => span(first).start,
        },
        _ => span(first).start,
    };
    let error = m.tokens.error_over(start..end, kind);
    Error { end_offset: error.end_offset + usize::from(is_at_line_end), ..error }
}

/// Such a token lies on no character, and CPython points just before where it has read to.
fn at_layout(m: &Machine, end: usize, kind: ErrorKind) -> Error {
    let text = m.tokens.source();
    let follows_line_end = text[..end].ends_with(['\n', '\r']);
    let is_last = end == text.len();
    // A last line that lacks its line end is given one.
    let stays = is_last != follows_line_end;
    let start = if stays { end } else { text.floor_char_boundary(end.saturating_sub(1)) };
    let start = start.max(m.tokens.source.start());
    let error = m.tokens.error_over(start..end.max(start), kind);
    if follows_line_end && !is_last { Error { offset: 0, ..error } } else { error }
}

/// A NEWLINE takes in the comment before it.
fn comment_before(m: &Machine, newline: usize) -> Option<usize> {
    let before = m.tokens.get((m.significant.indices[newline] as usize).checked_sub(1)?)?;
    let is_own_token = newline > 0 && m.significant.is(newline - 1, Kind::TYPE_COMMENT);
    (before.kind == Kind::COMMENT && !is_own_token).then(|| before.span().start)
}

/// The line is that on which the key starts, even if the offset is from a later one.
fn at_end_of_key(m: &Machine, key: Range<usize>, kind: ErrorKind) -> Error {
    let last = m.tokens.source().floor_char_boundary(key.end - 1);
    Error {
        line: m.tokens.source.position(key.start).row,
        ..m.tokens.error_over(last..key.end, kind)
    }
}

/// What a comma should follow, if it has several lines and the target then blames it alone.
fn long_item(m: &Machine) -> Option<Range<usize>> {
    let tokens = m.diagnosis.subject?.tokens();
    let [first, last] = [tokens.start, tokens.end - 1].map(|it| m.significant.span(m.tokens, it));
    let is_long = m.tokens.source()[first.start..last.end].contains(['\n', '\r']);
    (is_long && m.tokens.dialect.blames_end_of_long_item()).then_some(first.start..last.end)
}

/// The offset stays that of the first line.
fn on_last_line(m: &Machine, item: Range<usize>, kind: ErrorKind) -> Error {
    let row = m.tokens.source.row_around(item.end - 1);
    let start = item.end - m.tokens.source()[row.start..item.end].trim_start().len();
    let error = m.tokens.error_over(item.clone(), kind);
    Error { line: error.end_line, span: start..item.end, ..error }
}
