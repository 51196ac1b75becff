//! Errors and warnings for people to read, in a terminal or on GitHub.

use std::io::Write;

use clap::builder::styling::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::excerpt::Excerpt;
use super::finding::Finding;
use super::printable::printable;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const MARGIN: Style = AnsiColor::Blue.on_default().bold();

impl Finding<'_> {
    /// Writes `path:line:col: error: message`.
    pub fn write_heading(&self, name: &str, colours: bool, out: &mut Vec<u8>) {
        let (style, bold) = (shown(self.style(), colours), shown(Style::new().bold(), colours));
        let (line, offset) = (self.line, self.offset.max(1));
        let (severity, message) = (self.severity(), self.full_message());
        _ = writeln!(
            out,
            "{bold}{name}:{line}:{offset}:{bold:#} {style}{severity}:{style:#} {message}"
        );
    }

    /// Writes the faulty lines with carets, and that of the opener which a bracket fails to match.
    pub fn write_excerpts(&self, colours: bool, out: &mut Vec<u8>) {
        let last_line = self.end.map_or(self.line, |(line, _)| line.max(self.line));
        let mut write = |excerpt: Excerpt, mark: &str, label: &str, style: Style| {
            let (margin, style) = (shown(MARGIN, colours), shown(style, colours));
            let Excerpt { row, before, marked, after } = &excerpt;
            let digits = last_line.max(*row).to_string().len() + 2;
            let (indent, marks) = (" ".repeat(before.width()), mark.repeat(marked.width().max(1)));
            _ = writeln!(out, "{margin}{row:digits$} |{margin:#} {before}{marked}{after}");
            _ = writeln!(
                out,
                "{margin}{:digits$} |{margin:#} {indent}{style}{marks}{label}{style:#}",
                ""
            );
        };
        if let Some(opener) = self.opener.and_then(|it| Excerpt::of(self.tokens, it..it + 1)) {
            write(opener, "-", " opened here", MARGIN);
        }
        let faulty = match last_line > self.line {
            true => Excerpt::of_each_row(self.tokens, self.span.clone()),
            false => Vec::from_iter(Excerpt::of(self.tokens, self.span.clone())),
        };
        faulty.into_iter().for_each(|excerpt| write(excerpt, "^", "", self.style()));
        out.push(b'\n');
    }

    /// Writes a workflow command. GitHub takes columns only within one line, and knows no cells.
    pub fn write_annotation(&self, file: &str, name: &str, is_cell: bool, out: &mut Vec<u8>) {
        let Self { class, line, offset, .. } = *self;
        let file = file.strip_prefix("./").unwrap_or(file);
        let file = file.replace('%', "%25").replace(':', "%3A").replace(',', "%2C");
        let column = offset.max(1);
        let range = match self.end.unwrap_or((line, offset)) {
            _ if is_cell => String::new(),
            (end_line, _) if end_line > line => format!(",line={line},endLine={end_line}"),
            (_, end) => format!(",line={line},col={column},endColumn={}", end.max(column)),
        };
        // The log shows only the message, so that names the place too.
        let message =
            format!("{name}:{line}:{column}: {}", self.full_message()).replace('%', "%25");
        _ = writeln!(out, "::{} title={class},file={file}{range}::{message}", self.severity());
    }

    fn full_message(&self) -> String {
        let targets = Vec::from_iter(self.targets.iter().map(|target| target.name())).join(", ");
        let message = printable(&self.message);
        if targets.is_empty() { message } else { format!("{message} [Python {targets}]") }
    }

    fn severity(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    fn style(&self) -> Style {
        if self.is_error() { ERROR } else { WARNING }
    }
}

fn shown(style: Style, colours: bool) -> Style {
    if colours { style } else { Style::new() }
}
