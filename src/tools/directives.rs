//! The comments that a file needs, which stripping keeps.

use std::ops::Range;

use crate::language::token::Kind;
use crate::source::encoding::find_cookie;
use crate::source::lines::{ends_with_line_end, lines, without_line_end};
use crate::tokens::Tokens;

/// Knows the shebang, the cookie and the metadata blocks of PEP 723. Ask about comments in order.
pub(super) struct Directives<'a> {
    text: &'a str,
    /// Where the first line starts.
    start: usize,
    /// A comment before this could be the cookie.
    preamble_end: usize,
    /// The comments before this are kept.
    kept_until: usize,
    /// The comments before this have been searched for the end of a block.
    searched: usize,
}

impl<'a> Directives<'a> {
    pub fn of(tokens: &'a Tokens) -> Self {
        let (text, start) = (tokens.source(), tokens.source.start());
        // Some interpreters, such as `nix-shell`, take their options from further `#!` lines.
        let shebangs = lines_from(text, start).take_while(|(_, line)| line.starts_with("#!"));
        let has_no_code =
            |line: &str| line.trim_ascii_start().bytes().next().is_none_or(|it| it == b'#');
        let preamble = lines_from(text, start).take(2).take_while(|(_, line)| has_no_code(line));
        let kept_until = shebangs.last().map_or(0, |(end, _)| end);
        let preamble_end = preamble.last().map_or(0, |(end, _)| end);
        Self { text, start, preamble_end, kept_until, searched: 0 }
    }

    pub fn include(&mut self, comment: Range<usize>) -> bool {
        if comment.start >= self.searched && self.opens_block(comment.clone()) {
            let is_content = |line: &str| line == "#" || line.starts_with("# ");
            for (end, line) in
                lines_from(self.text, comment.start).take_while(|it| is_content(it.1))
            {
                self.searched = end;
                self.kept_until = if line == "# ///" { end } else { self.kept_until };
            }
        }
        comment.start < self.kept_until
            || (comment.start < self.preamble_end
                && find_cookie(self.text[comment].as_bytes()).is_some())
    }

    /// `# /// script`, at the very start of a line.
    fn opens_block(&self, comment: Range<usize>) -> bool {
        let before = &self.text.as_bytes()[self.start..comment.start];
        let is_name =
            |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        self.text[comment]
            .strip_prefix("# /// ")
            .is_some_and(|name| !name.is_empty() && is_name(name))
            && (before.is_empty() || ends_with_line_end(before))
    }
}

/// The lines from `start` on without their line ends, each with the offset after it.
fn lines_from(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    lines(&text[start..]).scan(start, |end, line| {
        *end += line.len();
        Some((*end, without_line_end(line)))
    })
}

/// Whether a comment in the template over `span` may be part of its value.
///
/// `f"{x=}"` and every field of a t-string record their own source. CPython takes the comments out
/// of that by looking for a `#` outside quotes, so it misses one in `f"""{f"{x # c⏎}"=}"""`, and an
/// unusual string can lead it astray.
pub(super) fn may_record_comments(tokens: &Tokens, span: Range<usize>) -> bool {
    let start = tokens.columns().1.partition_point(|&start| start as usize <= span.start) - 1;
    let (mut records, mut templates, mut has_odd_string) = (false, 0, false);
    let mut previous = Kind::LBRACE;
    let inside = tokens.iter().skip(start).take_while(|token| token.span().end < span.end);
    for token in inside.filter(|token| !token.kind.is_trivia()) {
        let ends_expression = matches!(token.kind, Kind::RBRACE | Kind::EXCLAMATION | Kind::COLON);
        records |=
            token.kind == Kind::TSTRING_START || (previous == Kind::EQUAL && ends_expression);
        templates += usize::from(token.kind.is_template_start());
        has_odd_string |= token.kind == Kind::STRING
            && tokens.text(token).matches(['"', '\'', '\\', '#']).count() > 2;
        previous = token.kind;
    }
    records && (templates > 1 || has_odd_string)
}
