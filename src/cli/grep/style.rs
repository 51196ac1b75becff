//! What a search prints, with ripgrep's defaults and colours.

use std::io::{self, IsTerminal};

use super::args::GrepArgs;
use crate::batch::is_notebook;
use crate::cli::job::Job;
use crate::cli::numbers::push_number;
use crate::cli::options::Format;
use crate::cli::session::has_colours;

/// ripgrep's own sequences.
const RESET: &[u8] = b"\x1B[0m";
pub(super) const PATH: &[u8] = b"\x1B[0m\x1B[35m";
pub(super) const NUMBER: &[u8] = b"\x1B[0m\x1B[32m";
pub(super) const MATCH: &[u8] = b"\x1B[0m\x1B[1m\x1B[31m";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    Nothing,
    Paths,
    Counts,
    Lines,
    Matches,
    Records,
}

pub(super) struct Style {
    pub shown: Shown,
    /// `-c -o` counts matches rather than lines.
    pub counts_matches: bool,
    pub colours: bool,
    pub names_files: bool,
    /// Whether a name stands above its lines rather than before each.
    pub has_headings: bool,
    pub numbers_lines: bool,
    /// The lines to show before and after one that matches.
    pub context: [usize; 2],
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
            counts_matches: options.count && options.only_matching,
            colours: has_colours(options.color) && options.format == Format::Text,
            names_files,
            has_headings: names_files && (is_on_screen || options.heading) && !options.no_heading,
            numbers_lines: (is_on_screen || options.line_number) && !options.no_line_number,
            context: context.map(|it| {
                it.filter(|_| matches!(shown, Shown::Lines | Shown::Matches)).unwrap_or(0)
            }),
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.shown == Shown::Nothing
    }

    pub fn shows_each_match(&self) -> bool {
        self.counts_matches
            || matches!(self.shown, Shown::Matches | Shown::Records)
            || (self.colours && self.shown == Shown::Lines)
    }

    pub fn paint(&self, colour: &[u8], out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        out.extend_from_slice(if self.colours { colour } else { b"" });
        write(out);
        out.extend_from_slice(if self.colours { RESET } else { b"" });
    }

    /// For a file that has matching lines, if only its path or their count is wanted.
    pub fn print_summary(&self, job: &mut Job, lines: usize) {
        let is_count = self.shown == Shown::Counts;
        if self.shown == Shown::Paths || (is_count && self.names_files) {
            let name = job.name();
            self.paint(PATH, &mut job.report.stdout, |out| out.extend(name.bytes()));
            job.report.stdout.push(if is_count { b':' } else { b'\n' });
        }
        if is_count {
            push_number(lines, &mut job.report.stdout);
            job.report.stdout.push(b'\n');
        }
    }
}
