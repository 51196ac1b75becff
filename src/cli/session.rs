//! Runs a command over its files and owns the standard streams meanwhile.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::args::Files;
use super::job::{Job, Report, Status, Tally, is_stdin};
use crate::batch::{FileError, Loader, run_in_order};

/// A run that is over sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

/// Calls `work` for each file that `paths` name or hold, and prints the reports in order.
pub(super) fn for_each_source(
    paths: Vec<PathBuf>,
    files: &Files,
    work: impl Fn(&mut Job, &mut Loader) + Sync,
) -> io::Result<Tally> {
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(io::Error::other("standard input can be read only once"));
    }
    let tally = for_each(files.walk().files(paths)?, files.threads, work)?;
    if tally.files + tally.unreadable == 0 {
        let hint = "hidden folders and what .gitignore lists are skipped without --no-ignore";
        _ = writeln!(io::stderr(), "pylex: no Python files found ({hint})");
    }
    Ok(tally)
}

pub(super) fn for_each(
    files: impl Iterator<Item = Result<PathBuf, FileError>> + Send,
    threads: Option<NonZeroUsize>,
    work: impl Fn(&mut Job, &mut Loader) + Sync,
) -> io::Result<Tally> {
    let mut printer = Printer::new();
    let outcome = run_in_order(
        files,
        threads,
        |loader, file, outbox| {
            let (Ok(path) | Err(FileError { path, .. })) = &file;
            let mut job = Job::new(path, outbox);
            match &file {
                Ok(_) => work(&mut job, loader),
                Err(error) => job.fail(&error.cause),
            }
            job.pass_on();
        },
        |report| printer.print(&report),
    );
    if let Some(bar) = printer.progress {
        bar.finish_and_clear();
    }
    match outcome.and_then(|()| printer.stdout.flush()) {
        // The errors found before the reader left still count.
        Err(error)
            if error.kind() == io::ErrorKind::BrokenPipe
                && printer.tally.status() != Status::Clean =>
        {
            Ok(Tally { is_cut_short: true, ..printer.tally })
        }
        outcome => outcome.map(|()| printer.tally).map_err(in_writing),
    }
}

pub(super) fn print(bytes: &[u8]) -> io::Result<()> {
    io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).map_err(in_writing)
}

fn in_writing(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write the output: {error}"))
}

struct Printer {
    stdout: BufWriter<io::Stdout>,
    is_on_screen: bool,
    tally: Tally,
    /// When the run began, if there is a terminal to show progress on.
    began: Option<Instant>,
    progress: Option<ProgressBar>,
}

impl Printer {
    fn new() -> Self {
        Self {
            stdout: BufWriter::with_capacity(64 << 10, io::stdout()),
            is_on_screen: io::stdout().is_terminal(),
            tally: Tally::default(),
            began: io::stderr().is_terminal().then(Instant::now),
            progress: None,
        }
    }

    fn print(&mut self, report: &Report) -> io::Result<()> {
        self.tally += report.tally;
        if self.began.take_if(|began| began.elapsed() > PROGRESS_DELAY).is_some() {
            // Files are lexed as the walk finds them, so the total is not known.
            let style = ProgressStyle::with_template("{spinner} {human_pos} files in {elapsed}");
            self.progress = style.ok().map(|style| ProgressBar::no_length().with_style(style));
        }
        let reaches_screen =
            !report.stderr.is_empty() || (self.is_on_screen && !report.stdout.is_empty());
        let mut write = || {
            self.stdout.write_all(&report.stdout)?;
            if reaches_screen {
                self.stdout.flush()?;
                _ = io::stderr().write_all(&report.stderr);
            }
            Ok(())
        };
        let Some(bar) = &self.progress else { return write() };
        bar.set_position(self.tally.files as u64);
        if reaches_screen { bar.suspend(write) } else { write() }
    }
}
