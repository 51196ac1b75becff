//! The result of lexing: tokens, errors and the text that they refer to.

pub(crate) mod columns;
#[cfg(feature = "parser")]
pub(crate) mod findings;
pub(crate) mod located;
pub(crate) mod output;
pub(crate) mod words;

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

use crate::hardware::memory::OutOfMemory;
use crate::language::dialect::Dialect;
use crate::language::error::{Error, Warning};
use crate::language::options::Target;
use crate::language::token::{Kind, Position, Token};
use crate::source::Source;
use crate::source::encoding::Encoding;
use crate::tokens::output::Output;

/// The tokens of a source, or of one batch of a stream, at 9 bytes each.
///
/// Text, positions and keyword status are worked out when asked for. A method that takes a
/// [`Token`] expects one of these tokens, and may panic on another's.
///
/// ```
/// use pylex::{Keyword, Kind};
///
/// let tokens = pylex::tokenize("if π:\n    go()\n")?;
/// let first = tokens.get(0).unwrap();
/// assert_eq!((first.kind, tokens.text(first)), (Kind::NAME, "if"));
/// assert_eq!(tokens.keyword(first), Some(Keyword::Hard));
///
/// let colon = tokens.located().find(|it| it.token.kind == Kind::COLON).unwrap();
/// assert_eq!((colon.token.start, colon.start.column), (5, 4));
/// assert_eq!(tokens.line(colon.token), "if π:\n");
/// # Ok::<(), pylex::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Tokens<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) output: Output,
    pub(crate) dialect: Dialect,
}

impl<'a> Tokens<'a> {
    #[inline]
    pub(crate) fn new(source: Source<'a>, dialect: Dialect) -> Self {
        Self { source, output: Output::default(), dialect }
    }

    /// The number of tokens.
    #[inline]
    pub fn len(&self) -> usize {
        self.output.tokens.len()
    }

    /// Whether there are no tokens.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The token at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Token> {
        self.output.tokens.get(index)
    }

    /// The tokens in order.
    #[inline]
    pub fn iter(&self) -> Iter<'_> {
        let (kinds, starts, ends) = self.columns();
        Iter { kinds, starts, ends, indices: 0..kinds.len() }
    }

    /// The kinds (each as `kind as u8`), starts and ends as they are stored.
    #[inline]
    pub fn columns(&self) -> (&[u8], &[u32], &[u32]) {
        self.output.tokens.slices()
    }

    /// The errors: at most one without recovery. The first is always the one that CPython gives.
    pub fn errors(&self) -> &[Error] {
        self.output.errors()
    }

    /// The warnings that CPython would issue in the stages that have run.
    pub fn warnings(&self) -> &[Warning] {
        self.output.warnings()
    }

    /// How many errors there were beyond the [`MAX_ERRORS`](crate::MAX_ERRORS) that are kept.
    pub fn omitted_errors(&self) -> usize {
        self.output.omitted_errors()
    }

    /// How many warnings there were beyond the [`MAX_ERRORS`](crate::MAX_ERRORS) that are kept.
    pub fn omitted_warnings(&self) -> usize {
        self.output.omitted_warnings()
    }

    /// The error that kept pylex from reading the source, if any. See [`Error::is_refusal`].
    pub fn refusal(&self) -> Option<&Error> {
        self.errors().last().filter(|error| error.is_refusal())
    }

    /// Whether the last error has kept the lexer from the end: any does without recovery, and a
    /// [refusal](Self::refusal) does even with it.
    pub fn is_cut_short(&self) -> bool {
        self.errors().last().is_some_and(|error| !self.dialect.recovers || error.is_refusal())
    }

    /// The text that spans index: the input as UTF-8, with its BOM if it has one. A byte that did
    /// not decode is a NUL here. In a batch of a stream, it is the lines that the tokens lie on.
    /// Input that needs decoding is decoded only up to about 1 MB past an error that stops the lexer.
    #[inline]
    pub fn source(&self) -> &str {
        self.source.text()
    }

    /// [`Self::source`] for as long as the input lives, unless it had to be decoded or buffered.
    /// With [`Token::text`], it gives text that outlives the tokens.
    #[inline]
    pub fn borrowed_source(&self) -> Option<&'a str> {
        self.source.borrowed_text()
    }

    /// Where [`Self::source`] starts in the text of the whole stream. It is 0 for other input.
    pub fn origin(&self) -> usize {
        self.source.origin()
    }

    /// The encoding of byte input.
    pub fn encoding(&self) -> Option<&Encoding> {
        self.source.encoding()
    }

    /// The Python version that the tokens are for.
    pub fn target(&self) -> Target {
        self.dialect.target
    }

    /// The text of a token, as in the source. That of ENCODING is the name of the encoding.
    /// [`Token::text`] borrows from the source instead of the tokens.
    #[inline]
    pub fn text(&self, token: Token) -> &str {
        match (token.kind, self.encoding()) {
            (Kind::ENCODING, Some(encoding)) => encoding.name(),
            _ => &self.source()[token.span()],
        }
    }

    /// The physical lines that a token lies on, as in `TokenInfo.line`.
    pub fn line(&self, token: Token) -> &str {
        let located = self.locate(token);
        self.rows(located.start.row, located.end.row)
    }

    /// The text of a row with its line end, or nothing if [`Self::source`] does not have that row.
    #[inline]
    pub fn row(&self, row: usize) -> &str {
        self.rows(row, row)
    }

    #[inline]
    fn rows(&self, first: usize, last: usize) -> &str {
        let Some(index) = first.checked_sub(self.source.first_row()) else { return "" };
        let end = self.source.row_start(index + (last - first) + 1);
        &self.source()[self.source.row_start(index)..end]
    }

    /// The position of any offset in [`Self::source`].
    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.source().len());
        self.source.position_in(self.source.rows().index_of(offset), offset)
    }

    /// The number of code points before an offset in [`Self::source`], as Python indexes a `str`.
    pub fn char_offset(&self, offset: usize) -> usize {
        self.source.rows().characters_before(offset.min(self.source().len()))
    }

    /// Builds the index behind rows and columns, of about 4 bytes a line. Otherwise the first
    /// method that needs it does so, and panics if there is no memory for it.
    ///
    /// # Errors
    ///
    /// If it does not fit.
    pub fn index_rows(&self) -> Result<(), OutOfMemory> {
        self.source.index_rows().map(drop)
    }

    /// The line that an error names, with its line end. Unlike [`Self::row`], it builds no index.
    pub fn line_of(&self, error: &Error) -> &str {
        let starts = [error.span.start, error.span.end.saturating_sub(1).max(error.span.start)];
        let last = self.source().len().saturating_sub(1);
        let offsets = starts.into_iter().filter_map(|offset| offset.checked_sub(self.origin()));
        let rows = offsets.chain([last]).map(|offset| self.source.row_around(offset));
        let mut named = rows.filter(|row| self.source.position(row.start).row == error.line);
        named.next().map_or("", |row| &self.source()[row])
    }

    /// The offset in the input's own bytes of an offset in [`Self::source`]. The two differ in a
    /// stream, and for encodings other than UTF-8.
    #[inline]
    pub fn input_offset(&self, offset: usize) -> usize {
        self.source.input_offset(offset)
    }

    /// The spans of whole f-strings and t-strings, from prefix to closing quote, outermost only.
    ///
    /// ```
    /// let tokens = pylex::tokenize(r#"print(f"{a!r:>{w}} {f'{b}'}")"#)?;
    /// let spans: Vec<_> = tokens.fstring_spans().collect();
    /// assert_eq!(spans, [6..28]);
    /// # Ok::<(), pylex::Error>(())
    /// ```
    pub fn fstring_spans(&self) -> impl Iterator<Item = Range<usize>> {
        let (mut depth, mut start) = (0_usize, 0);
        self.iter().filter_map(move |token| {
            if token.kind.is_template_start() {
                start = if depth == 0 { token.span().start } else { start };
                depth += 1;
            } else if token.kind.is_template_end() && depth > 0 {
                depth -= 1;
                return (depth == 0).then(|| start..token.span().end);
            } else if token.kind == Kind::NEWLINE {
                // Recovery has given up on any that is still open.
                depth = 0;
            }
            None
        })
    }

    /// Where a token ends, with the second half of a doubled brace, which is in no token.
    pub(crate) fn end_with_brace(&self, index: usize, token: Token) -> usize {
        let (text, end) = (self.source().as_bytes(), token.span().end);
        let is_doubled = token.kind.is_template_middle()
            && matches!(text[token.span()], [.., brace @ (b'{' | b'}')] if text.get(end) == Some(&brace))
            && self.get(index + 1).is_none_or(|next| next.span().start > end);
        end + usize::from(is_doubled)
    }

    /// Copies the source if it is borrowed.
    pub fn into_owned(self) -> Tokens<'static> {
        Tokens { source: self.source.into_owned(), output: self.output, dialect: self.dialect }
    }

    /// As [`Self::into_owned`], where lack of memory is to be expected.
    ///
    /// # Errors
    ///
    /// If the copy does not fit.
    pub fn try_into_owned(self) -> Result<Tokens<'static>, OutOfMemory> {
        let Self { source, output, dialect } = self;
        Ok(Tokens { source: source.try_into_owned()?, output, dialect })
    }
}

/// Equal tokens, findings and text, whatever options gave them.
impl PartialEq<Tokens<'_>> for Tokens<'_> {
    fn eq(&self, other: &Tokens) -> bool {
        self.output == other.output
            && (self.source(), self.origin(), self.encoding())
                == (other.source(), other.origin(), other.encoding())
    }
}

impl Eq for Tokens<'_> {}

impl fmt::Debug for Tokens<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tokens = self.iter().map(|token| (token.kind, self.text(token)));
        formatter.debug_list().entries(tokens).entries(self.errors()).finish()
    }
}

impl<'a> IntoIterator for &'a Tokens<'_> {
    type Item = Token;
    type IntoIter = Iter<'a>;

    #[inline]
    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

/// The iterator of [`Tokens::iter`].
#[derive(Clone, Debug)]
pub struct Iter<'a> {
    kinds: &'a [u8],
    starts: &'a [u32],
    ends: &'a [u32],
    indices: Range<usize>,
}

impl Iter<'_> {
    #[inline]
    fn at(&self, index: usize) -> Token {
        Token {
            kind: Kind::from_code(self.kinds[index]),
            start: self.starts[index],
            end: self.ends[index],
        }
    }
}

impl Iterator for Iter<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        self.indices.next().map(|index| self.at(index))
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Token> {
        self.indices.nth(skipped).map(|index| self.at(index))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for Iter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Token> {
        self.indices.next_back().map(|index| self.at(index))
    }
}

impl ExactSizeIterator for Iter<'_> {}
impl FusedIterator for Iter<'_> {}
