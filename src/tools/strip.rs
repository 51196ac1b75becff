//! Removes comments and docstrings, and leaves every other token on its line.

use std::ops::Range;

use super::comments::comments;
use super::directives::{Directives, may_record_comments};
use super::docstrings::{Docstring, Kinds, Owner, docstrings, string_statement};
use crate::language::token::Kind;
use crate::machine::memory::OutOfMemory;
use crate::source::codec::last_escape;
use crate::source::{is_line_end, line_end_len};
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

/// A span of the source and the ASCII text to put in its place.
type Edit = (Range<usize>, String);

const NO_MEMORY: &str = "no memory for the stripped text";
const BLANKS: [char; 3] = [' ', '\t', '\x0C'];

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
    pub fn stripped(&self, what: Strip) -> String {
        let bytes = Writer::new(self.source().as_bytes(), false).apply(edits(self, what));
        String::from_utf8(bytes.expect(NO_MEMORY)).expect("edits lie on token boundaries")
    }

    /// As [`Self::stripped`], in the file's own encoding.
    ///
    /// # Panics
    ///
    /// It may, unless `input` is the whole source that these tokens came from.
    pub fn stripped_bytes(&self, input: &[u8], what: Strip) -> Vec<u8> {
        self.try_stripped_bytes(input, what).expect(NO_MEMORY)
    }

    /// As [`Self::stripped_bytes`], where lack of memory is to be expected.
    ///
    /// # Errors
    ///
    /// If the result does not fit.
    pub fn try_stripped_bytes(&self, input: &[u8], what: Strip) -> Result<Vec<u8>, OutOfMemory> {
        let in_input =
            |(span, text): Edit| (self.input_offset(span.start)..self.input_offset(span.end), text);
        let has_shifts = self.encoding().is_some_and(|encoding| encoding.has_shifts());
        Writer::new(input, has_shifts).apply(edits(self, what).map(in_input))
    }
}

/// In order, and with no overlap.
fn edits(tokens: &Tokens, what: Strip) -> impl Iterator<Item = Edit> {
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

fn remove_docstring(tokens: &Tokens, docstring: &Docstring) -> Edit {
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
        append(&mut text, joint.as_bytes());
        append(&mut text, &removed[line_end]);
    }
    (span, String::from_utf8_lossy(&text).into_owned() + trail)
}

/// Whether the last line of `before` is nothing but a line join. A comment can end in one too.
fn follows_lone_join(before: &str) -> bool {
    let line = before.strip_suffix('\n').unwrap_or(before);
    let line = line.strip_suffix('\r').unwrap_or(line);
    line.strip_suffix('\\').is_some_and(|rest| {
        rest.trim_end_matches(BLANKS).bytes().next_back().is_none_or(is_line_end)
    })
}

/// Copies a source with edits.
struct Writer<'a> {
    source: &'a [u8],
    out: Vec<u8>,
    /// For ISO-2022-JP, the escape sequence that is in force at the end of `out`.
    escape: Option<&'a [u8]>,
}

impl<'a> Writer<'a> {
    fn new(source: &'a [u8], has_shifts: bool) -> Self {
        Self { source, out: Vec::new(), escape: has_shifts.then_some(b"\x1B(B") }
    }

    fn apply(mut self, edits: impl Iterator<Item = Edit>) -> Result<Vec<u8>, OutOfMemory> {
        let (source, mut copied) = (self.source, 0);
        self.out.try_reserve(source.len() + 64)?;
        for (span, text) in edits {
            self.write(&source[copied..span.start])?;
            self.write(text.as_bytes())?;
            // What follows must decode as it did.
            if let Some(before) = self.escape {
                let written = last_escape(&source[copied..span.start]).unwrap_or(before);
                let needed = last_escape(&source[span.clone()]).unwrap_or(written);
                self.write(if needed == written { b"" } else { needed })?;
                self.escape = Some(needed);
            }
            copied = span.end;
        }
        self.write(&source[copied..])?;
        // A line join needs a line to join, though the comment on that line is gone.
        let ends_in_join =
            matches!(self.out[..], [.., b'\\', b'\n' | b'\r'] | [.., b'\\', b'\r', b'\n']);
        if copied == source.len() && ends_in_join {
            self.write(b" ")?;
        }
        Ok(self.out)
    }

    fn write(&mut self, piece: &[u8]) -> Result<(), OutOfMemory> {
        self.out.try_reserve(piece.len() + 1)?;
        append(&mut self.out, piece);
        Ok(())
    }
}

/// Appends `piece` so that a CR and an LF that ended two lines do not become one line end.
fn append(out: &mut Vec<u8>, piece: &[u8]) {
    if out.ends_with(b"\r") && piece.starts_with(b"\n") {
        out.push(b' ');
    }
    out.extend_from_slice(piece);
}
