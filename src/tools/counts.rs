//! Counts lines of code, comment, docstring and nothing.

use std::ops::AddAssign;

use fearless_simd::{Level, dispatch};

use super::docstrings::{Owner, docstrings};
use crate::source::ends_with_line_end;
use crate::token::Kind;
use crate::tokens::Tokens;
use crate::vector::{BLOCK, any_of, load_padded};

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
        let (text, (kinds, starts, ends)) = (tokens.source().as_bytes(), tokens.columns());
        let mut counts = codeless_lines(kinds);
        for docstring in docstrings(&tokens) {
            let indices = docstring.tokens;
            let lines =
                count_lines(&text[starts[indices.start] as usize..ends[indices.end - 1] as usize]);
            let shared = usize::from(docstring.owner == Owner::OneLiner)
                + usize::from(docstring.next_on_line.is_some());
            counts.docstring += lines.saturating_sub(shared);
            if indices.len() > 1 {
                let inner = codeless_lines(&kinds[indices]);
                counts.comment -= inner.comment;
                counts.blank -= inner.blank;
            }
        }
        counts.code = count_lines(&text[tokens.source.start()..]).saturating_sub(counts.total());
        counts
    }
}

/// Counts the COMMENT and NL tokens that are first on their line.
fn codeless_lines(kinds: &[u8]) -> LineCounts {
    let mut counts = LineCounts::default();
    let mut starts_line = 1;
    dispatch!(Level::new(), simd => {
        for base in (0..kinds.len()).step_by(BLOCK) {
            let block = load_padded(simd, kinds, base);
            let ends_line = any_of(block, [Kind::NEWLINE as u8, Kind::NL as u8, Kind::ENCODING as u8]);
            let firsts = ends_line << 1 | starts_line;
            starts_line = ends_line >> 63;
            counts.comment += (firsts & any_of(block, [Kind::COMMENT as u8])).count_ones() as usize;
            counts.blank += (firsts & any_of(block, [Kind::NL as u8])).count_ones() as usize;
        }
    });
    counts
}

fn count_lines(text: &[u8]) -> usize {
    let lone_returns =
        memchr::memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    let is_unended = !text.is_empty() && !ends_with_line_end(text);
    memchr::memchr_iter(b'\n', text).count() + lone_returns.count() + usize::from(is_unended)
}
