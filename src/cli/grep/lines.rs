//! Gathers the matches of one source by line, and prints the lines as ripgrep does.

use std::io::{self, Write};
use std::ops::Range;

use super::style::{MATCH, NUMBER, PATH, Shown, Style};
use crate::Tokens;
use crate::cli::job::Job;
use crate::cli::json::{open_record, push_string};
use crate::cli::numbers::{push_number, push_pair};
use crate::cli::printable::printable;
use crate::hardware::memory::{OutOfMemory, push};
use crate::source::lines::without_line_end;

/// Lines are counted from 0 here.
pub(super) struct Lines<'a> {
    style: &'a Style,
    tokens: &'a Tokens<'a>,
    /// That of the tokens, or for a cell what was typed.
    text: &'a str,
    /// How many have matched.
    count: usize,
    /// Set when the first is printed.
    name: Option<String>,
    /// The last that has matched, and its matches if they are yet to be printed.
    line: usize,
    matches: Vec<Range<usize>>,
    /// The one after the last that has been printed.
    printed: usize,
    fits: bool,
}

impl<'a> Lines<'a> {
    pub fn new(style: &'a Style, tokens: &'a Tokens, text: &'a str) -> Self {
        Self {
            style,
            tokens,
            text,
            count: 0,
            name: None,
            line: 0,
            matches: Vec::new(),
            printed: 0,
            fits: true,
        }
    }

    /// Returns from where on more matches are wanted, if any are.
    pub fn add(&mut self, job: &mut Job, span: Range<usize>) -> Option<usize> {
        if matches!(self.style.shown, Shown::Nothing | Shown::Paths) {
            self.count = 1;
            return None;
        }
        self.fits = self.try_add(job, span.clone()).is_ok();
        if !self.fits || !job.pass_on_if_full() {
            return None;
        }
        Some(if self.style.shows_each_match() {
            span.end
        } else {
            self.span_of(self.line).end.max(span.end)
        })
    }

    fn try_add(&mut self, job: &mut Job, span: Range<usize>) -> Result<(), OutOfMemory> {
        let line = self.tokens.source.index_rows()?.advance(self.line, span.start);
        // What follows the last line end is no line.
        if self.span_of(line).is_empty() {
            return Ok(());
        }
        let is_new = self.count == 0 || line > self.line;
        if is_new {
            self.print_matches(job);
        }
        self.line = line;
        self.count += usize::from(is_new || self.style.counts_matches);
        push(&mut self.matches, span)
    }

    /// Returns how many lines have matched.
    pub fn finish(mut self, job: &mut Job) -> io::Result<usize> {
        self.print_matches(job);
        self.print_after(job, usize::MAX);
        if self.fits { Ok(self.count) } else { Err(OutOfMemory.into()) }
    }

    /// With its line end.
    fn span_of(&self, line: usize) -> Range<usize> {
        self.tokens.source.row_start(line)..self.tokens.source.row_start(line + 1)
    }

    fn print_matches(&mut self, job: &mut Job) {
        match self.style.shown {
            _ if self.matches.is_empty() => return,
            Shown::Lines => {
                self.print_after(job, self.line);
                self.print_before(job);
                self.print(job, self.line, self.span_of(self.line), &self.matches);
            }
            Shown::Matches => {
                self.print_after(job, self.line);
                self.print_before(job);
                for span in self.matches.iter().filter(|span| !span.is_empty()) {
                    self.print(job, self.line, span.clone(), std::slice::from_ref(span));
                }
            }
            Shown::Records => self.print_record(job),
            Shown::Nothing | Shown::Paths | Shown::Counts => {}
        }
        self.printed = self.line + 1;
        self.matches.clear();
    }

    /// Prints the context of the last match, short of the line `limit`.
    fn print_after(&mut self, job: &mut Job, limit: usize) {
        let end = self.printed.saturating_add(self.style.context[1]).min(limit);
        while self.name.is_some() && self.printed < end && !self.span_of(self.printed).is_empty() {
            self.print(job, self.printed, self.span_of(self.printed), &[]);
            self.printed += 1;
        }
    }

    /// Prints what comes before a matching line: a heading, a `--` for a gap, and context.
    fn print_before(&mut self, job: &mut Job) {
        let style = self.style;
        let first = self.line.saturating_sub(style.context[0]).max(self.printed);
        let gap: &[u8] = if style.context == [0, 0] { b"" } else { b"--\n" };
        if self.name.is_none() {
            job.separate(if style.has_headings { b"\n" } else { gap });
            job.report.stdout.reserve(16 << 10);
            let name = self.name.insert(job.name());
            if style.has_headings {
                style.paint(PATH, &mut job.report.stdout, |out| out.extend(name.bytes()));
                job.report.stdout.push(b'\n');
            }
        } else if first > self.printed && !gap.is_empty() {
            job.report.stdout.extend_from_slice(gap);
        }
        (first..self.line).for_each(|line| self.print(job, line, self.span_of(line), &[]));
    }

    fn print(&self, job: &mut Job, line: usize, shown: Range<usize>, matches: &[Range<usize>]) {
        let (style, text, out) = (self.style, self.text, &mut job.report.stdout);
        let separator = if matches.is_empty() { b'-' } else { b':' };
        if let Some(name) = self.name.as_ref().filter(|_| style.names_files && !style.has_headings)
        {
            style.paint(PATH, out, |out| out.extend_from_slice(name.as_bytes()));
            out.push(separator);
        }
        if style.numbers_lines {
            style.paint(NUMBER, out, |out| push_number(line + 1, out));
            out.push(separator);
        }
        let mut at = shown.start;
        for span in matches.iter().filter(|span| style.colours && !span.is_empty()) {
            push_text(&text[at..span.start], out);
            style.paint(MATCH, out, |out| push_text(&text[span.clone()], out));
            at = span.end;
        }
        push_text(without_line_end(&text[at..shown.end]), out);
        out.push(b'\n');
        job.pass_on_if_full();
    }

    fn print_record(&self, job: &mut Job) {
        let (tokens, row) = (self.tokens, self.line + 1);
        let (line, mut columns) = (self.span_of(self.line), 0);
        let mut counted = line.start;
        let mut column = |offset| {
            columns += self.text[std::mem::replace(&mut counted, offset)..offset].chars().count();
            columns
        };
        open_record(job);
        _ = write!(job.report.stdout, ",\"line\":{row},\"text\":");
        push_string(without_line_end(&self.text[line]), &mut job.report.stdout);
        for (index, span) in self.matches.iter().enumerate() {
            let out = &mut job.report.stdout;
            out.extend_from_slice(if index == 0 {
                b",\"matches\":[{\"text\":"
            } else {
                b"]},{\"text\":"
            });
            push_string(&self.text[span.clone()], out);
            push_pair(b",\"start\":[", row, column(span.start), out);
            push_pair(b"],\"end\":[", row, column(span.end), out);
            push_pair(
                b"],\"span\":[",
                tokens.input_offset(span.start),
                tokens.input_offset(span.end),
                out,
            );
            job.pass_on_if_full();
        }
        job.report.stdout.extend_from_slice(b"]}]}\n");
    }
}

/// Escapes the control characters other than tabs, which could disturb a terminal.
fn push_text(text: &str, out: &mut Vec<u8>) {
    let is_control = |character: char| character.is_control() && character != '\t';
    let may_be_control =
        |byte: u8| (byte < b' ') & (byte != b'\t') | (byte == 0x7F) | (byte == 0xC2);
    // With no early exit, the loop is vectorised.
    if text.bytes().fold(0, |found, byte| found | u8::from(may_be_control(byte))) == 0 {
        return out.extend_from_slice(text.as_bytes());
    }
    for piece in text.split_inclusive(is_control) {
        let plain = piece.trim_end_matches(is_control);
        // A NUL stands for any byte that does not decode.
        let control = piece[plain.len()..].replace('\0', "\u{FFFD}");
        out.extend_from_slice(plain.as_bytes());
        out.extend(printable(&control).bytes());
    }
}
