//! Runs a command over its files and owns the standard streams meanwhile.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressStyle};

use super::input::Supply;
use super::job::{Job, Report, is_stdin};
use super::options::Files;
use super::tally::{Status, Tally};
use crate::batch::{FileError, Loader, run_in_order};

/// A run that is over sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

/// As [`for_each_file`], with a notebook taken cell by cell.
pub(super) fn for_each_source(
    paths: Vec<PathBuf>,
    files: &Files,
    work: impl Fn(&mut Job, Supply) + Sync,
) -> io::Result<Tally> {
    for_each_file(paths, files, |job, loader| job.for_each_source(loader, |job, it| work(job, it)))
}

/// Calls `work` for each file that `paths` name or hold, and prints the reports in order.
pub(super) fn for_each_file(
    paths: Vec<PathBuf>,
    files: &Files,
    work: impl Fn(&mut Job, &mut Loader) + Sync,
) -> io::Result<Tally> {
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(io::Error::other("standard input can be read only once"));
    }
    for_each(files.walk().files(paths)?, files.threads, work)
}

/// If the reader of the output leaves, the rest is still checked, so that the status is true.
pub(super) fn for_each(
    files: impl Iterator<Item = Result<PathBuf, FileError>> + Send,
    threads: Option<NonZeroUsize>,
    work: impl Fn(&mut Job, &mut Loader) + Sync,
) -> io::Result<Tally> {
    keep_freed_memory();
    let is_closed = AtomicBool::new(false);
    let mut printer = Printer::new(&is_closed);
    let outcome = run_in_order(
        files,
        threads,
        |loader, file, outbox| {
            let (Ok(path) | Err(FileError { path, .. })) = &file;
            let mut job = Job::new(path, outbox, &is_closed);
            match &file {
                Ok(_) => work(&mut job, loader),
                Err(error) => job.fail(&error.cause),
            }
            job.pass_on();
        },
        |report| printer.take(&report),
    );
    if let Some(bar) = &printer.progress {
        bar.finish_and_clear();
    }
    if let Err(Halt::Failed(error)) = outcome {
        return Err(in_writing(error));
    }
    let flushed = printer.stdout.flush();
    printer.note_closing(flushed).map_err(in_writing)?;
    Ok(Tally { is_output_closed: is_closed.load(Ordering::Relaxed), ..printer.tally })
}

/// glibc keeps freed blocks up to the largest size that it has seen, and gives the others back to
/// the system. Showing it a large one, untouched, spares the page faults: 3% of a check.
fn keep_freed_memory() {
    let mut block = Vec::<u8>::new();
    _ = block.try_reserve_exact(16 << 20);
    std::hint::black_box(block);
}

pub(super) fn has_colours(choice: ColorChoice) -> bool {
    match choice {
        ColorChoice::Auto => {
            anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        }
        choice => choice == ColorChoice::Always,
    }
}

pub(super) fn print(bytes: &[u8]) -> io::Result<()> {
    unless_closed(io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()))
        .map_err(in_writing)
}

/// That the reader has left is no error.
pub(super) fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

fn in_writing(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write the output: {error}"))
}

/// Why a run ends early.
enum Halt {
    Failed(io::Error),
    /// No one reads on, and the status is known not to be 0.
    Settled,
}

struct Printer<'a> {
    is_closed: &'a AtomicBool,
    stdout: BufWriter<io::Stdout>,
    is_on_screen: bool,
    has_printed: bool,
    tally: Tally,
    /// When the run began, if there is a terminal to show progress on.
    began: Option<Instant>,
    progress: Option<ProgressBar>,
}

impl<'a> Printer<'a> {
    fn new(is_closed: &'a AtomicBool) -> Self {
        Self {
            is_closed,
            stdout: BufWriter::with_capacity(64 << 10, io::stdout()),
            is_on_screen: io::stdout().is_terminal(),
            has_printed: false,
            tally: Tally::default(),
            began: io::stderr().is_terminal().then(Instant::now),
            progress: None,
        }
    }

    fn take(&mut self, report: &Report) -> Result<(), Halt> {
        self.tally += report.tally;
        if !self.is_closed.load(Ordering::Relaxed) {
            let written = self.print(report);
            self.note_closing(written).map_err(Halt::Failed)?;
        }
        let is_settled =
            self.is_closed.load(Ordering::Relaxed) && self.tally.status() != Status::Clean;
        if is_settled { Err(Halt::Settled) } else { Ok(()) }
    }

    fn note_closing(&self, written: io::Result<()>) -> io::Result<()> {
        self.is_closed.fetch_or(written.is_err(), Ordering::Relaxed);
        unless_closed(written)
    }

    fn print(&mut self, report: &Report) -> io::Result<()> {
        if self.began.take_if(|began| began.elapsed() > PROGRESS_DELAY).is_some() {
            // Files are lexed as the walk finds them, so the total is not known.
            let style = ProgressStyle::with_template("{spinner} {human_pos} files in {elapsed}");
            self.progress = style.ok().map(|style| ProgressBar::no_length().with_style(style));
        }
        let reaches_screen =
            !report.stderr.is_empty() || (self.is_on_screen && !report.stdout.is_empty());
        let separator = if self.has_printed { report.separator } else { b"" };
        self.has_printed |= !report.stdout.is_empty();
        let mut write = || {
            self.stdout.write_all(separator)?;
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
