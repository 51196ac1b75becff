//! Line ends, which are LF, CRLF or a lone CR.

use std::ops::Range;

#[inline]
pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[inline]
pub(crate) fn ends_with_line_end(bytes: &[u8]) -> bool {
    bytes.last().copied().is_some_and(is_line_end)
}

/// The length of the CRLF at `at`, or 1 for any other byte.
#[inline]
pub(crate) fn line_end_len(bytes: &[u8], at: usize) -> usize {
    1 + usize::from(bytes.get(at..at + 2) == Some(b"\r\n"))
}

pub(crate) fn count_line_ends(bytes: &[u8]) -> usize {
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(|&at| line_end_len(bytes, at) == 1);
    memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()
}

/// The offset past the last line end in `span`, or its start.
pub(crate) fn start_of_line(bytes: &[u8], span: Range<usize>) -> usize {
    span.start + memchr::memrchr2(b'\n', b'\r', &bytes[span]).map_or(0, |at| at + 1)
}

/// The offset past the first line end at or after `from`, or the length.
pub(crate) fn end_of_line(bytes: &[u8], from: usize) -> usize {
    let found = memchr::memchr2(b'\n', b'\r', &bytes[from..]).map(|at| from + at);
    found.map_or(bytes.len(), |at| at + line_end_len(bytes, at))
}

#[inline]
pub(crate) fn without_line_end(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}

/// The white space of a line.
pub(crate) const BLANKS: [char; 3] = [' ', '\t', '\x0C'];

/// Each with its line end.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(end_of_line(text.as_bytes(), 0));
        (!line.is_empty()).then_some(line)
    })
}
