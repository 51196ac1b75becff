//! `pylex stats`

use std::io;

use serde_json::json;

use super::args::{Format, StatsArgs};
use super::session::{for_each_source, print};
use super::tally::{Status, Tally};

const COLUMNS: [&str; 7] = ["files", "tokens", "lines", "code", "comment", "docstring", "blank"];

pub(super) fn run(args: StatsArgs) -> io::Result<Status> {
    // Recovery lets a faulty file count in full.
    let lexer = args.version.lexer().recover(true);
    let (per_file, is_table) = (args.per_file, args.format == Format::Text);
    if per_file && is_table {
        print(table_row(COLUMNS, "path").as_bytes())?;
    }
    let total = for_each_source(args.paths, &args.files, |job, loader| {
        job.lex_whole(loader, lexer, |job, _, tokens| {
            job.report.tally.lines = tokens.line_counts();
            if per_file {
                let row = match is_table {
                    true => table_row(values(&job.report.tally), &job.name()),
                    false => record(&job.report.tally, Some(&job.path.to_string_lossy())),
                };
                job.report.stdout.extend_from_slice(row.as_bytes());
            }
            job.complain(tokens, 1);
            Ok(())
        });
    })?;
    let last_rows = match (is_table, per_file) {
        (true, true) => table_row(values(&total), "total"),
        (true, false) => table_row(COLUMNS, "") + &table_row(values(&total), ""),
        (false, true) => String::new(),
        (false, false) => record(&total, None),
    };
    if !total.is_cut_short {
        print(last_rows.as_bytes())?;
    }
    Ok(total.status())
}

fn values(&Tally { files, tokens, lines, .. }: &Tally) -> [usize; COLUMNS.len()] {
    [files, tokens, lines.total(), lines.code, lines.comment, lines.docstring, lines.blank]
}

fn table_row(cells: [impl std::fmt::Display; COLUMNS.len()], label: &str) -> String {
    let cells: String = cells.iter().map(|cell| format!(" {cell:>9}")).collect();
    format!("{}\n", format!("{cells}  {label}").trim_end())
}

fn record(tally: &Tally, path: Option<&str>) -> String {
    let counts =
        COLUMNS.into_iter().zip(values(tally)).map(|(key, value)| (key.to_owned(), json!(value)));
    let fields = path.map(|path| ("path".to_owned(), json!(path))).into_iter().chain(counts);
    format!("{}\n", serde_json::Value::Object(fields.collect()))
}
