//! Drops the errors that only follow from an earlier one, so that one slip costs one error.

use crate::language::error::{Error, ErrorKind};
use crate::source::Source;

/// `first` is the error without recovery. It leads, and the rest are in the order of the source.
pub(super) fn without_echoes(first: Error, mut errors: Vec<Error>, source: &Source) -> Vec<Error> {
    errors.push(first.clone());
    errors.sort_by_key(|error| error.span.start);
    let slips = errors.chunk_by(|earlier, later| is_echo(earlier, later, source));
    let others = slips.filter(|slip| !slip.contains(&first)).map(|slip| slip[0].clone());
    [first.clone()].into_iter().chain(others).collect()
}

fn is_echo(earlier: &Error, later: &Error, source: &Source) -> bool {
    use ErrorKind::*;
    if earlier.line == later.line {
        return true;
    }
    let [from, to] = [earlier, later].map(|error| source.row_around(error.span.start));
    let text = source.text();
    let between = text[from.end.min(to.end)..to.end].split(['\n', '\r']);
    let mut indents = between.filter_map(indent_of_statement);
    match later.kind {
        // A line at the wrong depth upsets the blocks up to the next top-level statement.
        UnexpectedIndent | UnexpectedDedent | UnmatchedDedent => indents.all(|indent| indent > 0),
        // A lost or stray bracket upsets the lines that went on with its statement.
        UnmatchedCloser(_) | MismatchedCloser { .. } | NeverClosed(_) => {
            let own = indent_of_statement(&text[from]).unwrap_or_default();
            indents.all(|indent| indent + usize::from(earlier.kind == UnexpectedIndent) > own)
        }
        _ => false,
    }
}

/// `None` for a line that can begin no statement.
fn indent_of_statement(line: &str) -> Option<usize> {
    line.find(|it| !matches!(it, ' ' | '\t'))
        .filter(|&it| !line[it..].starts_with(['#', ')', ']', '}']))
}
