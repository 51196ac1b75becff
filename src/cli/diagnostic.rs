//! Errors and warnings for people to read.

use std::io::Write;
use std::ops::Range;

use clap::builder::styling::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::language::repr::push_escape;
use crate::language::unicode::is_printable;
use crate::{Error, ErrorKind, Target, Tokens, Warning};

/// The most bytes that an excerpt shows on each side of the start of a fault.
const CONTEXT: usize = 60;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const MARGIN: Style = AnsiColor::Blue.on_default().bold();

/// An error or a warning.
pub(super) struct Finding {
    pub class: &'static str,
    pub message: String,
    pub line: usize,
    pub offset: usize,
    /// The line and the offset at which an error ends.
    pub end: Option<(usize, usize)>,
    /// From the start of the whole text.
    pub span: Range<usize>,
    opener: Option<usize>,
    is_error: bool,
}

impl From<&Error> for Finding {
    fn from(error: &Error) -> Self {
        let opener = match error.kind {
            ErrorKind::MismatchedCloser { opener_offset, .. } => Some(opener_offset),
            _ => None,
        };
        let (line, offset, span) = (error.line, error.offset, error.span.clone());
        Self {
            class: error.class.name(),
            message: error.kind.to_string(),
            line,
            offset,
            span,
            end: Some((error.end_line, error.end_offset)),
            opener,
            is_error: true,
        }
    }
}

impl From<&Warning> for Finding {
    fn from(warning: &Warning) -> Self {
        let (line, offset, span) = (warning.line, warning.offset, warning.span.clone());
        Self {
            class: "SyntaxWarning",
            message: warning.kind.to_string(),
            line,
            offset,
            span,
            end: None,
            opener: None,
            is_error: false,
        }
    }
}

impl Finding {
    /// Writes `path:line:col: error: message`.
    pub fn write_heading(&self, name: &str, colours: bool, out: &mut Vec<u8>) {
        let severity = if self.is_error { "error" } else { "warning" };
        let (style, bold) = (shown(self.style(), colours), shown(Style::new().bold(), colours));
        let Self { line, offset, message, .. } = self;
        let offset = offset.max(&1);
        _ = writeln!(
            out,
            "{bold}{name}:{line}:{offset}:{bold:#} {style}{severity}:{style:#} {message}"
        );
    }

    /// Writes the faulty line with carets, and that of the opener which a bracket fails to match.
    pub fn write_excerpts(&self, tokens: &Tokens, colours: bool, out: &mut Vec<u8>) {
        let mut write = |span: Range<usize>, mark: &str, label: &str, style: Style| {
            let Some(excerpt) = Excerpt::of(tokens, span) else { return };
            let (margin, style) = (shown(MARGIN, colours), shown(style, colours));
            let Excerpt { row, before, marked, after } = &excerpt;
            let digits = self.line.max(*row).to_string().len() + 2;
            let (indent, marks) = (" ".repeat(before.width()), mark.repeat(marked.width().max(1)));
            _ = writeln!(out, "{margin}{row:digits$} |{margin:#} {before}{marked}{after}");
            _ = writeln!(
                out,
                "{margin}{:digits$} |{margin:#} {indent}{style}{marks}{label}{style:#}",
                ""
            );
        };
        if let Some(opener) = self.opener {
            write(opener..opener + 1, "-", " opened here", MARGIN);
        }
        write(self.span.clone(), "^", "", self.style());
        out.push(b'\n');
    }

    fn style(&self) -> Style {
        if self.is_error { ERROR } else { WARNING }
    }
}

fn shown(style: Style, colours: bool) -> Style {
    if colours { style } else { Style::new() }
}

/// A printable piece of one line.
struct Excerpt {
    row: usize,
    before: String,
    marked: String,
    after: String,
}

impl Excerpt {
    /// Returns `None` if a stream has left that line behind.
    fn of(tokens: &Tokens, span: Range<usize>) -> Option<Self> {
        let text = tokens.source();
        let start = span.start.checked_sub(tokens.origin()).filter(|_| !text.is_empty())?;
        let row = tokens.source.row_around(start);
        let (start, line_end) = (
            start.max(row.start),
            row.start + text[row.clone()].trim_end_matches(['\n', '\r']).len(),
        );
        let start = start.min(line_end);
        let from = text.ceil_char_boundary(start.saturating_sub(CONTEXT).max(row.start));
        let to = text.floor_char_boundary((start + CONTEXT).min(line_end));
        let end = (span.end - tokens.origin()).clamp(start, to);
        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
        // Show a byte that did not decode as itself, not as the NUL that stands in for it.
        let show = |range: Range<usize>| -> String {
            let mut shown = String::new();
            for (offset, character) in text[range.clone()].char_indices() {
                match tokens.source.undecodable_at(range.start + offset) {
                    Some(byte) => shown += &format!("\\x{byte:02x}"),
                    None if character == '\t' => shown += "    ",
                    None => shown += &printable(character.encode_utf8(&mut [0; 4])),
                }
            }
            shown
        };
        Some(Self {
            row: tokens.source.position(start).row,
            before: ellipsis(from > row.start).to_owned() + &show(from..start),
            marked: show(start..end),
            after: show(end..to) + ellipsis(to < line_end),
        })
    }
}

/// `text` with escapes for the characters that could disturb a terminal.
pub(super) fn printable(text: &str) -> String {
    let mut shown = Vec::with_capacity(text.len());
    for character in text.chars() {
        match is_printable(character, Target::default()) {
            true => shown.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            false => push_escape(character.into(), &mut shown),
        }
    }
    String::from_utf8_lossy(&shown).into_owned()
}
