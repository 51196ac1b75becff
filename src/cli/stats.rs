//! `pylex stats`

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde_json::Value;

use super::args::StatsArgs;
use super::job::shown_path;
use super::options::Format;
use super::session::{for_each_file, print};
use super::tally::{Status, Tally};

pub(super) fn run(args: StatsArgs) -> io::Result<Status> {
    // Recovery lets a faulty file count in full.
    let lexer = args.version.lexer().recover(true);
    let (format, has_rows) = (args.format, args.per_file || args.depth.is_some());
    let folders = args.depth.map(|depth| Folders::new(&args.paths, depth));
    if has_rows && format == Format::Text {
        print(heading("path").as_bytes())?;
    }
    let total = for_each_file(args.paths, &args.files, |job, loader| {
        let mut file = Tally::default();
        job.for_each_source(loader, |job, supply| {
            job.lex_whole(supply, lexer, |job, _, tokens| {
                file +=
                    Tally { tokens: tokens.len(), lines: tokens.line_counts(), ..Tally::default() };
                job.complain(tokens, 1);
                Ok(())
            });
        });
        (file.files, job.report.tally.lines) = (usize::from(job.is_counted), file.lines);
        match &folders {
            _ if file.files == 0 => {}
            Some(folders) => folders.add(job.path, file),
            None if has_rows => job.report.stdout.extend(row(&file, job.path, format).bytes()),
            None => {}
        }
    })?;
    let sums = folders.into_iter().flat_map(|it| it.sums.into_inner()).flatten();
    let mut last_rows = String::from_iter(sums.map(|(path, sum)| row(&sum, &path, format)));
    last_rows += &match (format, has_rows) {
        (Format::Text, true) => table_row(&total, "total"),
        (Format::Text, false) => heading("") + &table_row(&total, ""),
        (Format::Jsonl, true) => String::new(),
        (Format::Jsonl, false) => record(&total, None),
    };
    if !total.is_output_closed {
        print(last_rows.as_bytes())?;
    }
    Ok(total.status())
}

/// The sums of the named paths and of the folders in them, each with all that lies below it.
struct Folders {
    named: HashSet<PathBuf>,
    depth: usize,
    sums: Mutex<BTreeMap<PathBuf, Tally>>,
}

impl Folders {
    fn new(named: &[PathBuf], depth: usize) -> Self {
        Self { named: named.iter().cloned().collect(), depth, sums: Mutex::default() }
    }

    fn add(&self, file: &Path, tally: Tally) {
        let ancestors = Vec::from_iter(file.ancestors());
        let named = ancestors.iter().rposition(|it| self.named.contains(*it)).unwrap_or(0);
        let innermost = named.saturating_sub(self.depth).max(1).min(named);
        let Ok(mut sums) = self.sums.lock() else { return };
        for &folder in &ancestors[innermost..=named] {
            *sums.entry(folder.to_owned()).or_default() += tally;
        }
    }
}

fn columns(&Tally { files, tokens, lines, .. }: &Tally) -> Vec<(&'static str, usize)> {
    [&[("files", files), ("tokens", tokens), ("lines", lines.total())][..], &lines.fields()]
        .concat()
}

fn row(tally: &Tally, path: &Path, format: Format) -> String {
    match format {
        Format::Text => table_row(tally, &shown_path(path)),
        Format::Jsonl => record(tally, Some(path)),
    }
}

fn heading(label: &str) -> String {
    line(columns(&Tally::default()).into_iter().map(|(name, _)| format!(" {name:>9}")), label)
}

fn table_row(tally: &Tally, label: &str) -> String {
    let cell = |(name, count): (&str, usize)| format!(" {count:>0$}", name.len().max(9));
    line(columns(tally).into_iter().map(cell), label)
}

fn line(cells: impl Iterator<Item = String>, label: &str) -> String {
    format!("{}\n", format!("{}  {label}", String::from_iter(cells)).trim_end())
}

fn record(tally: &Tally, path: Option<&Path>) -> String {
    let path = path.map(|path| ("path", Value::from(path.to_string_lossy())));
    let counts = columns(tally).into_iter().map(|(key, count)| (key, count.into()));
    format!("{}\n", Value::from_iter(path.into_iter().chain(counts)))
}
