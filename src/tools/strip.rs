//! Removes comments and docstrings, and leaves every other token on its line.

use std::ops::Range;

use super::docstrings::{Docstring, Kinds, Owner, TRIVIA, docstrings, string_statement};
use crate::language::token::{Kind, Token};
use crate::source::encoding::find_cookie;
use crate::source::{is_line_end, line_end_len};
use crate::tokens::Tokens;

/// What [`Tokens::stripped`] removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strip {
    /// All comments but the shebang and the encoding cookie.
    Comments,
    /// Docstrings as well. One that its body cannot do without becomes `pass`.
    CommentsAndDocstrings,
}

/// A span of the source and the ASCII text to put in its place.
type Edit = (Range<usize>, String);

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
        let bytes = apply(self.source().as_bytes(), edits(&self.with_trivia(), what).into_iter());
        String::from_utf8(bytes).expect("edits lie on token boundaries")
    }

    /// As [`Self::stripped`], in the file's own encoding.
    ///
    /// # Panics
    ///
    /// It may, unless `input` is the whole source that these tokens came from.
    pub fn stripped_bytes(&self, input: &[u8], what: Strip) -> Vec<u8> {
        let edits = edits(&self.with_trivia(), what).into_iter();
        apply(
            input,
            edits.map(|(span, text)| {
                (self.input_offset(span.start)..self.input_offset(span.end), text)
            }),
        )
    }
}

fn edits(tokens: &Tokens, what: Strip) -> Vec<Edit> {
    let docstrings = if what == Strip::Comments { Vec::new() } else { docstrings(tokens) };
    let mut docstrings = docstrings.iter().peekable();
    let mut fstrings = tokens.fstring_spans().peekable();
    let mut edits = Vec::<Edit>::new();
    for (index, token) in tokens.iter().enumerate() {
        let edited = edits.last().map_or(0, |edit| edit.0.end);
        if let Some(docstring) = docstrings.next_if(|it| it.tokens.start == index) {
            edits.push(remove_docstring(tokens, docstring));
        } else if token.kind == Kind::COMMENT
            && token.span().start >= edited
            && !is_directive(tokens, index, token)
        {
            // The blanks in `f"{x = }"` are part of the string's value.
            while fstrings.next_if(|span| span.end <= token.span().start).is_some() {}
            let is_in_fstring = fstrings.peek().is_some_and(|span| span.start < token.span().start);
            let blanks =
                if is_in_fstring { 0 } else { blanks_before(tokens, token.span().start).len() };
            edits
                .push(((token.span().start - blanks).max(edited)..token.span().end, String::new()));
        }
    }
    edits
}

/// Whether a comment is the shebang or could be the encoding cookie.
fn is_directive(tokens: &Tokens, index: usize, comment: Token) -> bool {
    let text = tokens.text(comment);
    let is_in_preamble =
        index <= 3 && tokens.iter().take(index).all(|token| TRIVIA.contains(&token.kind));
    (comment.span().start == tokens.source.start() && text.starts_with("#!"))
        || (is_in_preamble
            && find_cookie(text.as_bytes()).is_some()
            && tokens.locate(comment).start.row <= 2)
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
    let next = kinds.skip(after, &[Kind::COMMENT, Kind::NL, Kind::NEWLINE]);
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
                || ends_with_join(&tokens.source().as_bytes()[..start - blanks.len()]) =>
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

fn apply(source: &[u8], edits: impl Iterator<Item = Edit>) -> Vec<u8> {
    let (mut out, mut copied) = (Vec::with_capacity(source.len()), 0);
    for (span, text) in edits {
        append(&mut out, &source[copied..span.start]);
        append(&mut out, text.as_bytes());
        copied = span.end;
    }
    append(&mut out, &source[copied..]);
    // A line join needs a line to join, though the comment on that line is gone.
    if copied == source.len() && ends_with_join(&out) {
        out.push(b' ');
    }
    out
}

fn ends_with_join(text: &[u8]) -> bool {
    matches!(text, [.., b'\\', b'\n' | b'\r'] | [.., b'\\', b'\r', b'\n'])
}

/// Appends `piece` so that a CR and an LF that ended two lines do not become one line end.
fn append(out: &mut Vec<u8>, piece: &[u8]) {
    if out.ends_with(b"\r") && piece.starts_with(b"\n") {
        out.push(b' ');
    }
    out.extend_from_slice(piece);
}
