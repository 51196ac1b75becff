//! Tokens with the rows and columns that the `tokenize` module gives them.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::language::token::{Kind, Position, Token};
use crate::tokens::{Iter, Tokens};

/// A token with its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Located {
    /// The token.
    pub token: Token,
    /// Where it starts.
    pub start: Position,
    /// Where it ends, exclusive.
    pub end: Position,
}

impl Tokens<'_> {
    /// The positions of one token. For many, [`Self::located`] is faster.
    pub fn locate(&self, token: Token) -> Located {
        let rows = self.source.rows();
        self.locate_from(token, rows.index_of(token.span().start))
    }

    /// The tokens with their positions, in linear time.
    #[inline]
    pub fn located(&self) -> impl ExactSizeIterator<Item = Located> {
        let (row_starts, first_row) = (self.source.rows().starts(), self.source.first_row());
        // The first token of byte input is ENCODING, which has no place in the text.
        let is_plain = self.encoding().is_none() && self.source.rows().is_ascii();
        let cursor = Cursor {
            plain_until: if is_plain { self.source().len() } else { 0 },
            ..Cursor::default()
        };
        Locator { tokens: self, iter: self.iter(), row_starts, first_row, cursor }
    }

    /// It takes the token apart, or the caller's loop would keep each one in memory.
    #[inline(never)]
    fn locate_slowly(
        &self,
        kind: Kind,
        span: Range<usize>,
        cursor: Cursor,
    ) -> ([Position; 2], Cursor) {
        let token = Token { kind, start: span.start as u32, end: span.end as u32 };
        let rows = self.source.rows();
        let index = rows.advance(cursor.index, span.start);
        let Located { start, end, .. } = self.locate_from(token, index);
        let index = rows.advance(index, span.end);
        let plain_until = match cursor.plain_until {
            ahead if ahead > span.end => ahead,
            _ => rows.next_continuation(span.end).min(self.source().len()),
        };
        let column_zero = span.end - rows.column(index, span.end);
        ([start, end], Cursor { index, column_zero, plain_until })
    }

    /// `index` is that of the row on which the token starts.
    fn locate_from(&self, token: Token, index: usize) -> Located {
        let (source, span) = (&self.source, token.span());
        let start = source.position_in(index, span.start);
        let (start, end) = match token.kind {
            Kind::ENCODING => (Position::default(), Position::default()),
            Kind::DEDENT | Kind::ENDMARKER if span.start == source.text().len() => {
                let past_last = Position { row: source.last_row() + 1, column: 0 };
                (past_last, past_last)
            }
            // A line end stays on its row, and is one column wide even if it is only implied.
            kind if kind.is_line_end() => {
                (start, Position { column: start.column + span.len().max(1), ..start })
            }
            _ => (start, source.position_in(source.rows().advance(index, span.end), span.end)),
        };
        Located { token, start, end }
    }
}

struct Locator<'a> {
    tokens: &'a Tokens<'a>,
    iter: Iter<'a>,
    row_starts: &'a [u32],
    first_row: usize,
    cursor: Cursor,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    /// Of the current row.
    index: usize,
    /// Before `plain_until`, a column is an offset less this.
    column_zero: usize,
    plain_until: usize,
}

impl Iterator for Locator<'_> {
    type Item = Located;

    /// Line ends move the row on without a branch. Only a token with a non-ASCII character, or
    /// with a row that begins inside it or just before it, takes the slow path.
    #[inline(always)]
    fn next(&mut self) -> Option<Located> {
        let token = self.iter.next()?;
        let (span, ends_row) = (token.span(), token.kind.is_line_end());
        let Cursor { index, column_zero, plain_until } = self.cursor;
        let next_row = self.row_starts.get(index + 1).copied().unwrap_or(u32::MAX);
        let is_on_row = select_unpredictable(ends_row, token.end == next_row, token.end < next_row);
        // Only a line end can be at the very end and still be plain.
        if !(is_on_row & (span.end < plain_until + usize::from(ends_row))) {
            let (start, end);
            ([start, end], self.cursor) = self.tokens.locate_slowly(token.kind, span, self.cursor);
            return Some(Located { token, start, end });
        }
        self.cursor.index += usize::from(ends_row);
        self.cursor.column_zero = select_unpredictable(ends_row, span.end, column_zero);
        let at = |offset| Position { row: self.first_row + index, column: offset - column_zero };
        Some(Located { token, start: at(span.start), end: at(span.end) })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.iter.size_hint()
    }
}

impl ExactSizeIterator for Locator<'_> {}
