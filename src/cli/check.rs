//! `pylex check`

use std::io::{self, Write};

use super::args::{CheckArgs, CheckFormat};
use super::finding::Finding;
use super::input::Supply;
use super::job::{Job, shown_path};
use super::json::Record;
use super::session::{for_each_source, has_colours};
use super::tally::{Status, Tally};
use crate::{Checker, Stage};

pub(super) fn run(args: CheckArgs) -> io::Result<Status> {
    let mut targets = args.python;
    targets.sort();
    targets.dedup();
    let checker = |target| Checker::new(args.lexing.lexer().target(target), args.stage);
    let checkers = targets.into_iter().map(checker).collect::<Result<_, _>>();
    let check = Check {
        checkers: checkers.map_err(io::Error::other)?,
        format: args.format,
        colours: has_colours(args.color),
    };
    let tally = for_each_source(args.paths, &args.files, |job, supply| check.run(job, supply))?;
    if check.format == CheckFormat::Text
        && (tally.files > 0 || tally.failures == 0)
        && !tally.is_output_closed
    {
        _ = writeln!(io::stderr(), "{}", summary(&tally, check.checkers[0].stage()));
    }
    Ok(tally.status())
}

struct Check {
    /// One for each target.
    checkers: Vec<Checker>,
    format: CheckFormat,
    colours: bool,
}

impl Check {
    fn run(&self, job: &mut Job, supply: Supply) {
        let mut record = None;
        match self.checkers[..] {
            // Only this can stream.
            [only] if only.stage() == Stage::Tokens => {
                job.lex(supply, only.lexer(), |job, batch| {
                    self.write(job, job.findings(batch), &mut record);
                    Ok(())
                })
            }
            _ => job.read(supply, |job, code| {
                let results = Vec::from_iter(self.checkers.iter().map(|&it| code.check(it)));
                job.findings_across(&results).map(|findings| self.write(job, findings, &mut record))
            }),
        }
        match record {
            Some(record) => record.close(job.omitted(), &mut job.report.stdout),
            None => job.report.stdout.append(&mut job.note_on_omitted().into_bytes()),
        }
    }

    fn write(&self, job: &mut Job, mut findings: Vec<Finding>, record: &mut Option<Record>) {
        let Some(first) = findings.first() else { return };
        if self.format == CheckFormat::Jsonl {
            let open = || Record::open(job, first.tokens);
            return record.get_or_insert_with(open).note_findings(&findings);
        }
        findings.sort_by_key(|finding| (finding.line, finding.offset));
        let (file, name) = (shown_path(job.path), job.name());
        for finding in findings {
            let (out, is_cell) = (&mut job.report.stdout, job.cell.is_some());
            match self.format {
                CheckFormat::Github => finding.write_annotation(&file, &name, is_cell, out),
                _ => finding.write_heading(&name, self.colours, out),
            }
            if self.format == CheckFormat::Text {
                finding.write_excerpts(self.colours, out);
            }
            if !job.pass_on_if_full() {
                return;
            }
        }
    }
}

fn summary(tally: &Tally, stage: Stage) -> String {
    let count = |number: usize, noun: &str| match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    };
    let mut findings =
        count(tally.errors, if stage == Stage::Tokens { "lexical error" } else { "error" });
    for (number, noun) in [(tally.warnings, "warning"), (tally.failures, "unreadable path")] {
        if number > 0 {
            findings = format!("{findings}, {}", count(number, noun));
        }
    }
    format!("Checked {}: {findings}.", count(tally.files, "file"))
}
