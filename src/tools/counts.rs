//! Counts lines of code, comment, docstring and nothing.

use std::iter::Peekable;
use std::ops::{AddAssign, Range};

use fearless_simd::{Level, Simd, dispatch};

use super::comments::comments;
use super::cursor::Cursor;
use super::docstrings::{Docstring, Owner, docstrings};
use crate::hardware::vector::{BLOCK, Bits, any_of, load_padded};
use crate::language::token::Kind;
use crate::source::lines::{count_line_ends, ends_with_line_end};
use crate::source::rows::row_ends;
use crate::tokens::Tokens;

/// The lines of a source by what they hold. Each line counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineCounts {
    /// Lines with any code, and all lines of strings that are no docstrings.
    pub code: usize,
    /// Lines with only a comment.
    pub comment: usize,
    /// Lines of docstrings, blank ones too, unless they also have code.
    pub docstring: usize,
    /// Lines with only white space.
    pub blank: usize,
    /// The UTF-8 bytes of all comments from their `#` on, those after code too.
    pub comment_bytes: usize,
    /// The UTF-8 bytes of the literals of docstrings, with their quotes.
    pub docstring_bytes: usize,
}

impl LineCounts {
    /// All lines.
    pub fn total(self) -> usize {
        self.code + self.comment + self.docstring + self.blank
    }

    /// Each field with its name, for a table.
    pub fn fields(self) -> [(&'static str, usize); 6] {
        [
            ("code", self.code),
            ("comment", self.comment),
            ("docstring", self.docstring),
            ("blank", self.blank),
            ("comment_bytes", self.comment_bytes),
            ("docstring_bytes", self.docstring_bytes),
        ]
    }
}

impl AddAssign for LineCounts {
    fn add_assign(&mut self, other: Self) {
        self.code += other.code;
        self.comment += other.comment;
        self.docstring += other.docstring;
        self.blank += other.blank;
        self.comment_bytes += other.comment_bytes;
        self.docstring_bytes += other.docstring_bytes;
    }
}

impl Tokens<'_> {
    /// Counts the lines of a whole source. Those after an error count as code, unless the lexer
    /// has recovered.
    ///
    /// ```
    /// let tokens = pylex::tokenize("def f():\n    '''One.\n\n    '''\n\n    # why\n    go()\n")?;
    /// let counts = tokens.line_counts();
    /// assert_eq!((counts.code, counts.comment, counts.docstring, counts.blank), (2, 1, 3, 1));
    /// assert_eq!((counts.comment_bytes, counts.docstring_bytes), (5, 16));
    /// # Ok::<(), pylex::Error>(())
    /// ```
    pub fn line_counts(&self) -> LineCounts {
        let mut counter = Counter {
            tokens: self,
            cursor: Cursor::new(self),
            docstrings: docstrings(self).peekable(),
            docstring: 0..0,
            counts: LineCounts::default(),
        };
        let lines = dispatch!(Level::new(), simd => counter.read_lines(simd));
        counter.pass_docstrings_before(usize::MAX);
        let comment_bytes = comments(self).map(|comment| comment.len()).sum();
        let code = lines.saturating_sub(counter.counts.total());
        LineCounts { code, comment_bytes, ..counter.counts }
    }
}

/// Counts all but code, which is what remains.
struct Counter<'a, D: Iterator> {
    tokens: &'a Tokens<'a>,
    cursor: Cursor<'a>,
    docstrings: Peekable<D>,
    /// The span of the last one that has been counted.
    docstring: Range<usize>,
    counts: LineCounts,
}

impl<D: Iterator<Item = Docstring>> Counter<'_, D> {
    /// Looks at the lines that are blank or start with a `#`, and returns the number of all lines.
    #[inline(always)]
    fn read_lines<S: Simd>(&mut self, simd: S) -> usize {
        let start = self.tokens.source.start();
        let text = self.tokens.source().as_bytes().get(start..).unwrap_or_default();
        let (mut lines, mut starts_line, mut in_blanks) = (0, 1, false);
        for at in (0..text.len()).step_by(BLOCK) {
            let block = load_padded(simd, text, at);
            let (ends, blanks) = (row_ends(block, text, at), any_of(block, *b" \t\x0C"));
            // Adding the start of a line to its blanks carries over to the byte after them.
            let sum;
            (sum, in_blanks) = blanks.carrying_add(ends << 1 | starts_line, in_blanks);
            for bit in Bits(sum & !blanks & any_of(block, *b"#\n\r")) {
                self.count_codeless(start + at + bit, text[at + bit] == b'#');
            }
            (lines, starts_line) = (lines + ends.count_ones() as usize, ends >> 63);
        }
        if text.is_empty() || ends_with_line_end(text) {
            return lines;
        }
        let blanks = text.iter().rev().take_while(|byte| b" \t\x0C".contains(byte)).count();
        let before = &text[..text.len() - blanks];
        if before.is_empty() || ends_with_line_end(before) {
            self.count_codeless(start + before.len(), false);
        }
        lines + 1
    }

    /// Counts the line whose `#` or line end is at `offset`, unless that is in a string.
    #[inline(always)]
    fn count_codeless(&mut self, offset: usize, is_comment: bool) {
        self.pass_docstrings_before(offset);
        let is_between_tokens = !self.docstring.contains(&offset)
            && self.cursor.token_from(offset).is_some_and(|token| token.span().start >= offset);
        self.counts.comment += usize::from(is_between_tokens & is_comment);
        self.counts.blank += usize::from(is_between_tokens & !is_comment);
    }

    #[inline(always)]
    fn pass_docstrings_before(&mut self, offset: usize) {
        let starts = self.tokens.columns().1;
        while let Some(docstring) =
            self.docstrings.next_if(|it| (starts[it.tokens.start] as usize) < offset)
        {
            self.count_docstring(docstring);
        }
    }

    /// Its first and last line count as code if they have any.
    fn count_docstring(&mut self, Docstring { tokens, owner, next_on_line }: Docstring) {
        let (text, (kinds, starts, ends)) =
            (self.tokens.source().as_bytes(), self.tokens.columns());
        let lines_between = |from: u32, to: u32| count_line_ends(&text[from as usize..to as usize]);
        let (start, end) = (starts[tokens.start], ends[tokens.end - 1]);
        let shares_first =
            owner == Owner::OneLiner && lines_between(ends[tokens.start - 1], start) == 0;
        let shares_last = next_on_line.is_some_and(|next| lines_between(end, starts[next]) == 0);
        let shared = usize::from(shares_first) + usize::from(shares_last);
        self.counts.docstring += (lines_between(start, end) + 1).saturating_sub(shared);
        self.docstring = start as usize..end as usize;
        for index in tokens.filter(|&index| kinds[index] == Kind::STRING as u8) {
            self.counts.docstring_bytes += (ends[index] - starts[index]) as usize;
        }
    }
}
