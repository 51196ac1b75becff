//! The faulty lines of a source, cut short and made safe to print.

use std::ops::Range;

use super::printable::printable;
use crate::Tokens;

/// The most bytes that are shown on each side of a fault, and of the fault itself on one line.
const CONTEXT: usize = 60;
const MAX_MARKED: usize = 240;
/// Of a longer fault, the lines before the last are left out.
const MAX_ROWS: usize = 6;

/// A printable piece of one line.
pub(super) struct Excerpt {
    pub row: usize,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Excerpt {
    /// One for each line of `span`, in a source that is not a stream.
    pub fn of_each_row(tokens: &Tokens, span: Range<usize>) -> Vec<Self> {
        let code_from = |row: usize| span.end - tokens.source()[row..span.end].trim_start().len();
        let next = |&at: &usize| {
            Some(code_from(tokens.source.row_around(at).end.min(span.end)))
                .filter(|&it| it < span.end)
        };
        let mut starts =
            Vec::from_iter(std::iter::successors(Some(span.start), next).take(MAX_ROWS));
        if starts.len() == MAX_ROWS {
            starts[MAX_ROWS - 1] = code_from(tokens.source.row_around(span.end - 1).start);
        }
        starts.into_iter().filter_map(|start| Self::of(tokens, start..span.end)).collect()
    }

    /// Of the first line of `span`. Returns `None` if a stream has left that line behind.
    pub fn of(tokens: &Tokens, span: Range<usize>) -> Option<Self> {
        let text = tokens.source();
        let start = span.start.checked_sub(tokens.origin()).filter(|_| !text.is_empty())?;
        let row = tokens.source.row_around(start);
        let (start, line_end) = (
            start.max(row.start),
            row.start + text[row.clone()].trim_end_matches(['\n', '\r']).len(),
        );
        let start = start.min(line_end);
        let from = text.ceil_char_boundary(start.saturating_sub(CONTEXT).max(row.start));
        let end = (span.end - tokens.origin()).clamp(start, line_end.min(start + MAX_MARKED));
        let [end, to] = [end, line_end.min(end + CONTEXT)].map(|it| text.floor_char_boundary(it));
        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
        // Show a byte that did not decode as itself, not as the NUL that stands in for it.
        let show = |range: Range<usize>| -> String {
            let mut shown = String::new();
            for (offset, character) in text[range.clone()].char_indices() {
                match tokens.source.undecodable_at(range.start + offset) {
                    Some(byte) => shown += &format!("\\x{byte:02x}"),
                    None if character == '\t' => shown += "    ",
                    None => shown += &printable(character.encode_utf8(&mut [0; 4])),
                }
            }
            shown
        };
        Some(Self {
            row: tokens.source.position(start).row,
            before: ellipsis(from > row.start).to_owned() + &show(from..start),
            marked: show(start..end),
            after: show(end..to) + ellipsis(to < line_end),
        })
    }
}
