//! Removes comments and docstrings, and leaves every other token on its line.

use std::ops::Range;

use super::comments::comments;
use super::compact::compacted;
use super::directives::{Directives, may_record_comments};
use super::docstrings::{Docstring, Kinds, Owner, docstrings, string_statement};
use super::splice::{Replacement, Splicer, append_apart};
use crate::hardware::memory::OutOfMemory;
use crate::language::token::Kind;
use crate::source::lines::{BLANKS, is_line_end, line_end_len, without_line_end};
use crate::tokens::Tokens;

/// What [`Tokens::stripped`] removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strip {
    /// All comments but those that the file needs: the shebang, the encoding cookie, a
    /// `# /// script` block, and one that is part of an f-string's value.
    Comments,
    /// Docstrings as well. One that its body cannot do without becomes `pass`.
    CommentsAndDocstrings,
}

impl Strip {
    /// Also drops the lines that stripping empties, so that line numbers are not kept.
    ///
    /// ```
    /// use pylex::Strip;
    ///
    /// let tokens = pylex::tokenize("# why\n\nx = 1\n")?;
    /// assert_eq!(tokens.stripped(Strip::Comments.compact(true)), "\nx = 1\n");
    /// # Ok::<(), pylex::Error>(())
    /// ```
    pub fn compact(self, is_compact: bool) -> StripOptions {
        StripOptions { what: self, is_compact }
    }
}

/// A [`Strip`], and whether it is [compact](Strip::compact).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StripOptions {
    what: Strip,
    is_compact: bool,
}

impl From<Strip> for StripOptions {
    fn from(what: Strip) -> Self {
        what.compact(false)
    }
}

const NO_MEMORY: &str = "no memory for the stripped text";

impl Tokens<'_> {
    /// The text of a whole source without its comments. Line numbers and line ends are kept.
    ///
    /// ```
    /// use pylex::Strip;
    ///
    /// let tokens = pylex::tokenize("def f():  # why\n    'Doc.'\n")?;
    /// assert_eq!(tokens.stripped(Strip::CommentsAndDocstrings), "def f():\n    pass\n");
    /// # Ok::<(), pylex::Error>(())
    /// ```
    pub fn stripped(&self, what: impl Into<StripOptions>) -> String {
        let bytes = apply(self.source().as_bytes(), false, edits(self, what.into()));
        String::from_utf8(bytes.expect(NO_MEMORY)).expect("edits lie on token boundaries")
    }

    /// As [`Self::stripped`], in the file's own encoding.
    ///
    /// # Panics
    ///
    /// It may, unless `input` is the whole source that these tokens came from.
    pub fn stripped_bytes(&self, input: &[u8], what: impl Into<StripOptions>) -> Vec<u8> {
        self.try_stripped_bytes(input, what).expect(NO_MEMORY)
    }

    /// As [`Self::stripped_bytes`], where lack of memory is to be expected.
    ///
    /// # Errors
    ///
    /// If the result does not fit.
    pub fn try_stripped_bytes(
        &self,
        input: &[u8],
        what: impl Into<StripOptions>,
    ) -> Result<Vec<u8>, OutOfMemory> {
        let in_input = |(span, text): Replacement| {
            (self.input_offset(span.start)..self.input_offset(span.end), text)
        };
        let has_shifts = self.encoding().is_some_and(|encoding| encoding.has_shifts());
        apply(input, has_shifts, edits(self, what.into()).map(in_input))
    }
}

/// In order, and with no overlap.
fn edits<'a>(
    tokens: &'a Tokens,
    options: StripOptions,
) -> Box<dyn Iterator<Item = Replacement> + 'a> {
    let edits = edits_in_place(tokens, options.what);
    if options.is_compact { Box::new(compacted(tokens, edits)) } else { Box::new(edits) }
}

fn edits_in_place(tokens: &Tokens, what: Strip) -> impl Iterator<Item = Replacement> {
    let docstrings = (what != Strip::Comments).then(|| docstrings(tokens)).into_iter().flatten();
    let mut docstrings = docstrings.map(|it| remove_docstring(tokens, &it)).peekable();
    let (mut comments, mut edited) = (removable_comments(tokens).peekable(), 0);
    std::iter::from_fn(move || {
        while comments.next_if(|comment| comment.end <= edited).is_some() {}
        let next_comment = comments.peek().map_or(usize::MAX, |comment| comment.start);
        let edit = docstrings.next_if(|(span, _)| span.start <= next_comment).or_else(|| {
            comments.next().map(|comment| (comment.start.max(edited)..comment.end, String::new()))
        })?;
        edited = edit.0.end;
        Some(edit)
    })
}

/// The spans of the comments that can go, each with the blanks before it.
fn removable_comments(tokens: &Tokens) -> impl Iterator<Item = Range<usize>> {
    let (mut directives, mut templates) =
        (Directives::of(tokens), tokens.fstring_spans().peekable());
    let mut records_comments = None;
    comments(tokens).filter_map(move |comment| {
        while templates.next_if(|span| span.end <= comment.start).is_some() {
            records_comments = None;
        }
        match templates.peek().filter(|span| span.start < comment.start) {
            _ if directives.include(comment.clone()) => None,
            // The blanks in `f"{x = }"` are part of the string's value.
            Some(span) => {
                let is_kept = records_comments
                    .get_or_insert_with(|| may_record_comments(tokens, span.clone()));
                (!*is_kept).then_some(comment)
            }
            None => Some(comment.start - blanks_before(tokens, comment.start).len()..comment.end),
        }
    })
}

fn blanks_before<'a>(tokens: &'a Tokens, offset: usize) -> &'a str {
    let before = &tokens.source()[..offset];
    &before[before.trim_end_matches(BLANKS).len()..]
}

fn remove_docstring(tokens: &Tokens, docstring: &Docstring) -> Replacement {
    let (kinds, starts, ends) = tokens.columns();
    let (kinds, owner) = (Kinds(kinds), docstring.owner);
    let start = starts[docstring.tokens.start] as usize;
    let blanks = blanks_before(tokens, start);

    let after = kinds.skip(docstring.tokens.end, &[Kind::SEMI]);
    let next = kinds.next_statement(after);
    let is_whole_body = match owner {
        Owner::Module => false,
        Owner::Block => kinds.at(next) == Kind::DEDENT,
        Owner::OneLiner => docstring.next_on_line.is_none(),
    };
    // A string that followed would become the docstring.
    let needs_pass = is_whole_body || string_statement(tokens, next, owner).is_some();

    // A statement after a `;` must stay on its line, and in its block.
    let (span, lead, joint, trail) = match docstring.next_on_line {
        None if needs_pass => (start..ends[after - 1] as usize, "pass", "", ""),
        None => (start - blanks.len()..ends[after - 1] as usize, "", "", ""),
        Some(next) if needs_pass => (start..starts[next] as usize, "pass;", "\\", ""),
        Some(next)
            if owner == Owner::OneLiner
                || follows_lone_join(
                    &tokens.source()[tokens.source.start()..start - blanks.len()],
                ) =>
        {
            (start..starts[next] as usize, "", "\\", "")
        }
        Some(next) => (start - blanks.len()..starts[next] as usize, "", "", blanks),
    };
    let mut text = Vec::from(lead);
    let (removed, mut at) = (&tokens.source().as_bytes()[span.clone()], 0);
    while let Some(skipped) = removed[at..].iter().position(|&byte| is_line_end(byte)) {
        let line_end = at + skipped..at + skipped + line_end_len(removed, at + skipped);
        at = line_end.end;
        append_apart(&mut text, joint.as_bytes());
        append_apart(&mut text, &removed[line_end]);
    }
    (span, String::from_utf8_lossy(&text).into_owned() + trail)
}

/// Whether the last line of `before` is nothing but a line join. A comment can end in one too.
fn follows_lone_join(before: &str) -> bool {
    without_line_end(before).strip_suffix('\\').is_some_and(|rest| {
        rest.trim_end_matches(BLANKS).bytes().next_back().is_none_or(is_line_end)
    })
}

fn apply(
    source: &[u8],
    has_shifts: bool,
    edits: impl Iterator<Item = Replacement>,
) -> Result<Vec<u8>, OutOfMemory> {
    let mut splicer = Splicer::new(source, has_shifts)?;
    splicer.keeps_lines = true;
    for (span, text) in edits {
        splicer.replace(span, text.as_bytes())?;
    }
    // A line join needs a line to join, though the comment on that line is gone.
    let ends_in_join =
        matches!(splicer.out[..], [.., b'\\', b'\n' | b'\r'] | [.., b'\\', b'\r', b'\n']);
    if splicer.passed == source.len() && ends_in_join {
        splicer.replace(source.len()..source.len(), b" ")?;
    }
    splicer.finish()
}
