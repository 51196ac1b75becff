//! Tokens with the rows and columns that the `tokenize` module gives them.

use std::hint::select_unpredictable;

use crate::token::{Kind, Position, Token};

use crate::tokens::Tokens;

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
        let (rows, first_row) = (self.source.rows(), self.source.first_row());
        let starts = rows.starts();
        // The index of the current row, and an offset up to which its bytes are its columns.
        let (mut index, mut plain_until) = (0, 0);
        self.iter().map(
            #[inline(always)]
            move |token| {
                let (span, ends_row) = (token.span(), token.kind.is_line_end());
                // Line ends move the row on without a branch, so only the rows that begin inside a
                // token or after a join take the slow path.
                if let Some(&[row_start, next_row]) = starts.get(index..index + 2)
                    && select_unpredictable(ends_row, token.end == next_row, token.end < next_row)
                        & (span.end < plain_until)
                {
                    let at = |offset| Position {
                        row: first_row + index,
                        column: offset - row_start as usize,
                    };

                    let located = Located { token, start: at(span.start), end: at(span.end) };
                    index += usize::from(ends_row);
                    return located;
                }
                let located;
                (located, index, plain_until) = self.locate_slowly(token, index, plain_until);
                located
            },
        )
    }

    #[inline(never)]
    fn locate_slowly(
        &self,
        token: Token,
        index: usize,
        plain_until: usize,
    ) -> (Located, usize, usize) {
        let rows = self.source.rows();
        let index = rows.advance(index, token.span().start);
        let located = self.locate_from(token, index);
        let index = rows.advance(index, token.span().end);
        let row_start = self.source.row_start(index);
        let is_stale = plain_until <= row_start;
        (located, index, if is_stale { rows.next_continuation(row_start) } else { plain_until })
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
