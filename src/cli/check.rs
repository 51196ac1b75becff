//! `pylex check`

use std::io::{self, Write};

use clap::ColorChoice;

use super::args::{CheckArgs, CheckFormat};
use super::diagnostic::Finding;
use super::job::{Job, Reading};
use super::json::Record;
use super::session::for_each_source;
use super::tally::{Status, Tally};
use crate::{Checker, Stage, Tokens};

pub(super) fn run(args: CheckArgs) -> io::Result<Status> {
    let colours = match args.color {
        ColorChoice::Auto => {
            anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        }
        choice => choice == ColorChoice::Always,
    };
    let checker = Checker::new(args.lexing.lexer(), args.stage).map_err(io::Error::other)?;
    let format = args.format;
    let tally =
        for_each_source(args.paths, &args.files, Reading::Check(checker), |job, loader| {
            let mut record = None;
            job.lex(loader, |job, tokens| {
                match format {
                    _ if tokens.errors().is_empty() && tokens.warnings().is_empty() => {}
                    CheckFormat::Jsonl => record
                        .get_or_insert_with(|| {
                            Record::open(job.path, tokens, &mut job.report.stdout)
                        })
                        .note_findings(job.findings(tokens)),
                    _ => write_findings(job, tokens, format == CheckFormat::Text, colours),
                }
                Ok(())
            });
            match record {
                Some(record) => record.close(job.omitted(), &mut job.report.stdout),
                None => job.report.stdout.append(&mut job.note_on_omitted().into_bytes()),
            }
        })?;
    if format == CheckFormat::Text && tally.files > 0 && !tally.is_cut_short {
        _ = writeln!(io::stderr(), "{}", summary(&tally, checker.stage()));
    }
    Ok(tally.status())
}

fn write_findings(job: &mut Job, tokens: &Tokens, with_excerpts: bool, colours: bool) {
    let (errors, warnings) = job.findings(tokens);
    let mut findings: Vec<Finding> = errors.iter().map(Finding::from).collect();
    findings.extend(warnings.iter().map(Finding::from));
    findings.sort_by_key(|finding| (finding.line, finding.offset));
    let name = job.name();
    for finding in findings {
        finding.write_heading(&name, colours, &mut job.report.stdout);
        if with_excerpts {
            finding.write_excerpts(tokens, colours, &mut job.report.stdout);
        }
        if !job.pass_on_if_full() {
            return;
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
    for (number, noun) in [(tally.warnings, "warning"), (tally.unreadable, "unreadable path")] {
        if number > 0 {
            findings = format!("{findings}, {}", count(number, noun));
        }
    }
    format!("Checked {}: {findings}.", count(tally.files, "file"))
}
