//! Widens the edits of stripping, so that they take the lines that they empty.

use super::splice::Replacement;
use crate::source::encoding::find_cookie;
use crate::source::lines::{BLANKS, end_of_line, ends_with_line_end, without_line_end};
use crate::tokens::Tokens;

pub(super) fn compacted(
    tokens: &Tokens,
    edits: impl Iterator<Item = Replacement>,
) -> impl Iterator<Item = Replacement> {
    let (source, first) = (tokens.source(), tokens.source.start());
    let (mut edits, mut templates) = (edits.peekable(), tokens.fstring_spans().peekable());
    let (mut edited, mut head) = (first, first);
    std::iter::from_fn(move || {
        let (mut span, mut text) = edits.next()?;
        while let Some((next, more)) = edits.next_if(|(next, _)| next.start == span.end) {
            (span.end, text) = (next.end, text + &more);
        }
        text.retain(|it| !matches!(it, '\\' | '\r' | '\n'));
        while templates.next_if(|template| template.end <= span.start).is_some() {}

        let rest = source[span.end..].trim_start_matches(BLANKS);
        let is_emptied = text.is_empty()
            && (span.start == first || ends_with_line_end(&source.as_bytes()[..span.start]))
            && (rest.is_empty() || rest.starts_with(['\r', '\n']));
        // A line end in a field is part of the value of `f"{x=}"`.
        let is_needed = templates.peek().is_some_and(|template| template.start < span.start)
            || without_line_end(&source[edited..span.start]).ends_with('\\');
        if is_emptied && !is_needed {
            let end = end_of_line(source.as_bytes(), span.end);
            if span.start > head || !opens_block_like_cookie(&source[end..]) {
                (head, span.end) = (if span.start == head { end } else { head }, end);
            }
        }
        edited = span.end;
        Some((span, text))
    })
}

/// Whether the second line of a metadata block would declare an encoding at the top of a file.
fn opens_block_like_cookie(text: &str) -> bool {
    let second = end_of_line(text.as_bytes(), 0);
    text.starts_with("# /// ")
        && find_cookie(&text.as_bytes()[second..end_of_line(text.as_bytes(), second)]).is_some()
}
