//! Counts lines of code, comment, docstring and nothing.

use std::ops::{AddAssign, Range};

use fearless_simd::{Level, dispatch};

use super::docstrings::{Owner, docstrings};
use crate::language::token::Kind;
use crate::machine::vector::{BLOCK, any_of, load_padded};
use crate::source::{count_line_ends, ends_with_line_end, is_line_end};
use crate::tokens::Tokens;

const BEFORE_LINE: [u8; 3] = [Kind::NEWLINE as u8, Kind::NL as u8, Kind::ENCODING as u8];

/// The lines of a source by what they hold. Each line counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineCounts {
    /// Lines with any code, and all lines of strings that are no docstrings.
    pub code: usize,
    /// Lines with only a comment.
    pub comment: usize,
    /// Lines of docstrings, blank ones too, unless they also have code.
    pub docstring: usize,
    /// Lines with only white space.
    pub blank: usize,
}

impl LineCounts {
    /// All lines.
    pub fn total(self) -> usize {
        self.code + self.comment + self.docstring + self.blank
    }
}

impl AddAssign for LineCounts {
    fn add_assign(&mut self, other: Self) {
        self.code += other.code;
        self.comment += other.comment;
        self.docstring += other.docstring;
        self.blank += other.blank;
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
    /// # Ok::<(), pylex::Error>(())
    /// ```
    pub fn line_counts(&self) -> LineCounts {
        let tokens = self.with_trivia();
        let (text, (_, starts, ends)) = (tokens.source().as_bytes(), tokens.columns());
        let lines_between =
            |first: u32, last: u32| count_line_ends(&text[first as usize..last as usize]);
        let mut counts = codeless_lines(&tokens, 0..tokens.len());
        for docstring in docstrings(&tokens) {
            let indices = docstring.tokens;
            let (start, end) = (starts[indices.start], ends[indices.end - 1]);
            let shares_first = docstring.owner == Owner::OneLiner
                && lines_between(ends[indices.start - 1], start) == 0;
            let shares_last =
                docstring.next_on_line.is_some_and(|next| lines_between(end, starts[next]) == 0);
            let shared = usize::from(shares_first) + usize::from(shares_last);
            counts.docstring += (lines_between(start, end) + 1).saturating_sub(shared);
            if indices.len() > 1 {
                let inner = codeless_lines(&tokens, indices);
                counts.comment -= inner.comment;
                counts.blank -= inner.blank;
            }
        }
        let text = &text[tokens.source.start()..];
        let lines =
            count_line_ends(text) + usize::from(!text.is_empty() && !ends_with_line_end(text));
        counts.code = lines.saturating_sub(counts.total());
        counts
    }
}

/// Counts the comments and line ends among some tokens that are first on their line.
fn codeless_lines(tokens: &Tokens, indices: Range<usize>) -> LineCounts {
    let (kinds, starts, ends) = tokens.columns();
    let (kinds, starts, ends) = (&kinds[indices.clone()], &starts[indices.clone()], &ends[indices]);
    let mut counts = LineCounts::default();
    let mut starts_line = 1;
    dispatch!(Level::new(), simd => {
        for base in (0..kinds.len()).step_by(BLOCK) {
            let block = load_padded(simd, kinds, base);
            let ends_line = any_of(block, BEFORE_LINE);
            let firsts = ends_line << 1 | starts_line;
            starts_line = ends_line >> 63;
            counts.comment += (firsts & any_of(block, [Kind::COMMENT as u8])).count_ones() as usize;
            counts.blank += (firsts & any_of(block, [Kind::NL as u8])).count_ones() as usize;
        }
    });

    // A line that a backslash joins to code has no token before it to show where it starts.
    let (Some(&from), Some(&to)) = (starts.first(), ends.last()) else { return counts };
    let (text, mut judged) = (tokens.source().as_bytes(), 0);
    for at in
        memchr::memchr_iter(b'\\', &text[from as usize..to as usize]).map(|at| from as usize + at)
    {
        if !text.get(at + 1).copied().is_some_and(is_line_end) {
            continue;
        }
        let next = starts.partition_point(|&start| start as usize <= at);
        let is_join = next > judged
            && ends[next - 1] as usize <= at
            && !BEFORE_LINE.contains(&kinds[next - 1]);
        if is_join && let Some(&code) = kinds.get(next) {
            judged = next;
            counts.comment += usize::from(code == Kind::COMMENT as u8);
            counts.blank += usize::from(Kind::from_code(code).is_line_end());
        }
    }
    counts
}
