//! Prints matches as ripgrep does.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;

use super::args::GrepArgs;
use crate::Tokens;
use crate::batch::is_notebook;
use crate::cli::excerpt::printable;
use crate::cli::job::Job;
use crate::cli::json::{open_record, push_string};
use crate::cli::numbers::{push_number, push_pair};
use crate::cli::options::Format;
use crate::cli::session::has_colours;
use crate::source::{count_line_ends, end_of_line, start_of_line};

/// ripgrep's own sequences.
const RESET: &[u8] = b"\x1B[0m";
const PATH: &[u8] = b"\x1B[0m\x1B[35m";
const NUMBER: &[u8] = b"\x1B[0m\x1B[32m";
const MATCH: &[u8] = b"\x1B[0m\x1B[1m\x1B[31m";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    Nothing,
    Paths,
    Counts,
    Lines,
    Matches,
    Records,
}

pub(super) struct Style {
    shown: Shown,
    colours: bool,
    names_files: bool,
    /// Whether a name stands above its lines rather than before each.
    has_headings: bool,
    numbers_lines: bool,
    /// The lines to show before and after one that matches.
    context: [usize; 2],
}

impl Style {
    pub fn new(args: &GrepArgs) -> Self {
        let (options, is_on_screen) = (&args.printing, io::stdout().is_terminal());
        let choices = [
            (options.quiet, Shown::Nothing),
            (options.files_with_matches, Shown::Paths),
            (options.count, Shown::Counts),
            (options.format == Format::Jsonl, Shown::Records),
            (options.only_matching, Shown::Matches),
        ];
        let shown = choices.into_iter().find(|it| it.0).map_or(Shown::Lines, |it| it.1);
        let has_many =
            args.paths.len() > 1 || args.paths.iter().any(|it| it.is_dir() || is_notebook(it));
        let names_files = (has_many || options.with_filename) && !options.no_filename;
        let context =
            [options.before_context, options.after_context].map(|it| it.or(options.context));
        Self {
            shown,
            colours: has_colours(options.color) && options.format == Format::Text,
            names_files,
            has_headings: names_files && (is_on_screen || options.heading) && !options.no_heading,
            numbers_lines: (is_on_screen || options.line_number) && !options.no_line_number,
            context: context.map(|it| it.filter(|_| shown == Shown::Lines).unwrap_or(0)),
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.shown == Shown::Nothing
    }

    fn paint(&self, colour: &[u8], out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        out.extend_from_slice(if self.colours { colour } else { b"" });
        write(out);
        out.extend_from_slice(if self.colours { RESET } else { b"" });
    }
}

/// For one file.
pub(super) struct Printer<'s> {
    style: &'s Style,
    matching_lines: usize,
}

impl<'s> Printer<'s> {
    pub fn new(style: &'s Style) -> Self {
        Self { style, matching_lines: 0 }
    }

    pub fn lines_of<'p>(&'p mut self, tokens: &'p Tokens<'p>) -> Lines<'p> {
        Lines {
            style: self.style,
            matching_lines: &mut self.matching_lines,
            tokens,
            name: None,
            line: 0..0,
            matches: Vec::new(),
            printed: tokens.source.start(),
            counted: (0, 1),
        }
    }

    /// Returns whether anything has matched.
    pub fn finish(self, job: &mut Job) -> bool {
        let Self { style, matching_lines: count } = self;
        if count == 0 || !matches!(style.shown, Shown::Paths | Shown::Counts) {
            return count > 0;
        }
        let (name, is_count) = (job.name(), style.shown == Shown::Counts);
        if style.names_files || !is_count {
            style.paint(PATH, &mut job.report.stdout, |out| out.extend(name.bytes()));
            job.report.stdout.extend(is_count.then_some(b':'));
        }
        _ = if is_count {
            writeln!(job.report.stdout, "{count}")
        } else {
            writeln!(job.report.stdout)
        };
        true
    }
}

/// Gathers the matches of one source by line.
pub(super) struct Lines<'p> {
    style: &'p Style,
    matching_lines: &'p mut usize,
    tokens: &'p Tokens<'p>,
    /// Set when the first line is printed.
    name: Option<String>,
    /// The last that has matched, with its line end.
    line: Range<usize>,
    matches: Vec<Range<usize>>,
    /// Where the printed lines end.
    printed: usize,
    /// An offset and its row.
    counted: (usize, usize),
}

impl Lines<'_> {
    /// Returns whether more matches are wanted.
    pub fn add(&mut self, job: &mut Job, span: Range<usize>) -> bool {
        let text = self.tokens.source().as_bytes();
        let is_last_line = self.line.end == text.len();
        if self.matches.is_empty() || (span.start >= self.line.end && !is_last_line) {
            self.print_matches(job);
            let start = start_of_line(text, span.start).max(self.tokens.source.start());
            self.line = start..end_of_line(text, start);
            *self.matching_lines += 1;
        }
        // One past the last line end is on no line.
        if self.line.is_empty() {
            *self.matching_lines -= 1;
            return false;
        }
        self.matches.push(span);
        !matches!(self.style.shown, Shown::Nothing | Shown::Paths) && job.pass_on_if_full()
    }

    pub fn finish(mut self, job: &mut Job) {
        self.print_matches(job);
        self.print_context(job, self.tokens.source().len());
    }

    fn print_matches(&mut self, job: &mut Job) {
        let (matches, line) = (std::mem::take(&mut self.matches), self.line.clone());
        match self.style.shown {
            _ if matches.is_empty() => {}
            Shown::Lines => {
                self.print_context(job, line.start);
                self.print_lead(job);
                self.print_line(job, line, &matches);
            }
            Shown::Matches => {
                self.print_lead(job);
                for span in &matches {
                    self.print_line(job, span.clone(), std::slice::from_ref(span));
                }
            }
            Shown::Records => self.print_record(job, &matches),
            Shown::Nothing | Shown::Paths | Shown::Counts => {}
        }
        self.matches = matches;
        self.matches.clear();
    }

    /// Prints the lines that follow the last match, up to `limit`.
    fn print_context(&mut self, job: &mut Job, limit: usize) {
        for _ in 0..self.name.as_ref().map_or(0, |_| self.style.context[1]) {
            if self.printed >= limit {
                return;
            }
            let line = self.printed..end_of_line(self.tokens.source().as_bytes(), self.printed);
            self.print_line(job, line, &[]);
        }
    }

    /// Prints what comes before a matching line: a heading, a `--` for a gap, and context.
    fn print_lead(&mut self, job: &mut Job) {
        let (style, text) = (self.style, self.tokens.source().as_bytes());
        let previous =
            |&start: &usize| (start > self.printed).then(|| start_of_line(text, start - 1));
        let starts = std::iter::successors(Some(self.line.start), previous);
        let start =
            starts.take(style.context[0].saturating_add(1)).last().unwrap_or(0).max(self.printed);
        let gap: &[u8] = if style.context == [0, 0] { b"" } else { b"--\n" };
        if self.name.is_none() {
            job.separate(if style.has_headings { b"\n" } else { gap });
            let name = self.name.insert(job.name());
            if style.has_headings {
                style.paint(PATH, &mut job.report.stdout, |out| out.extend(name.bytes()));
                job.report.stdout.push(b'\n');
            }
        } else if start > self.printed {
            job.report.stdout.extend_from_slice(gap);
        }
        self.printed = start;
        while style.context[0] > 0 && self.printed < self.line.start {
            self.print_line(job, self.printed..end_of_line(text, self.printed), &[]);
        }
    }

    fn print_line(&mut self, job: &mut Job, line: Range<usize>, matches: &[Range<usize>]) {
        let (style, text, out) = (self.style, self.tokens.source(), &mut job.report.stdout);
        let separator = if matches.is_empty() { b'-' } else { b':' };
        if let Some(name) = self.name.as_ref().filter(|_| style.names_files && !style.has_headings)
        {
            style.paint(PATH, out, |out| out.extend_from_slice(name.as_bytes()));
            out.push(separator);
        }
        if style.numbers_lines {
            style.paint(NUMBER, out, |out| push_number(self.row_of(line.start), out));
            out.push(separator);
        }
        let mut at = line.start;
        for span in matches.iter().filter(|span| style.colours && !span.is_empty()) {
            push_text(&text[at..span.start], out);
            style.paint(MATCH, out, |out| push_text(&text[span.clone()], out));
            at = span.end;
        }
        push_text(text[at..line.end].trim_end_matches(['\r', '\n']), out);
        out.push(b'\n');
        self.printed = line.end;
        job.pass_on_if_full();
    }

    fn print_record(&mut self, job: &mut Job, matches: &[Range<usize>]) {
        let (tokens, text, row) = (self.tokens, self.tokens.source(), self.row_of(self.line.start));
        open_record(job);
        let out = &mut job.report.stdout;
        _ = write!(out, ",\"line\":{row},\"text\":");
        push_string(text[self.line.clone()].trim_end_matches(['\r', '\n']), out);
        let (mut at, mut column) = (self.line.start, 0);
        let mut column_of = |offset| {
            column += text[std::mem::replace(&mut at, offset)..offset].chars().count();
            column
        };
        for (index, span) in matches.iter().enumerate() {
            out.extend_from_slice(if index == 0 {
                b",\"matches\":[{\"text\":"
            } else {
                b"]},{\"text\":"
            });
            push_string(&text[span.clone()], out);
            push_pair(b",\"start\":[", row, column_of(span.start), out);
            push_pair(b"],\"end\":[", row, column_of(span.end), out);
            push_pair(
                b"],\"span\":[",
                tokens.input_offset(span.start),
                tokens.input_offset(span.end),
                out,
            );
        }
        out.extend_from_slice(b"]}]}\n");
    }

    fn row_of(&mut self, offset: usize) -> usize {
        let (from, row) = self.counted;
        self.counted =
            (offset, row + count_line_ends(&self.tokens.source().as_bytes()[from..offset]));
        self.counted.1
    }
}

/// Escapes the control characters other than tabs, which could disturb a terminal.
fn push_text(text: &str, out: &mut Vec<u8>) {
    let is_control = |character: char| character.is_control() && character != '\t';
    let may_be_control = |byte: u8| (byte < b' ' && byte != b'\t') || byte == 0x7F || byte == 0xC2;
    if !text.bytes().fold(false, |found, byte| found | may_be_control(byte)) {
        return out.extend_from_slice(text.as_bytes());
    }
    for piece in text.split_inclusive(is_control) {
        let plain = piece.trim_end_matches(is_control);
        out.extend(plain.bytes().chain(printable(&piece[plain.len()..]).bytes()));
    }
}
