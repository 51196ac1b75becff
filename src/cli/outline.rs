//! `pylex outline`

use std::io::{self, Write};

use serde_json::{Value, json};

use super::args::OutlineArgs;
use super::job::Job;
use super::json::Record;
use super::options::Format;
use super::printable::printable;
use super::session::for_each_source;
use super::tally::Status;
use crate::{Definition, Imported, MAX_ERRORS, Outline, Tokens, Tree};

pub(super) fn run(args: OutlineArgs) -> io::Result<Status> {
    let parser = args.version.parser().recover(args.recover);
    let tally = for_each_source(args.paths, &args.files, |job, supply| {
        job.parse(supply, parser, |job, tokens, tree| {
            let outline = tree.map(Tree::outline).unwrap_or_default();
            match args.format {
                Format::Text => write_rows(job, tokens, &outline),
                Format::Jsonl => write_record(job, tokens, &outline),
            }
        });
    })?;
    Ok(tally.status())
}

fn write_rows(job: &mut Job, tokens: &Tokens, outline: &Outline) {
    let imports = outline.imports.iter().map(|it| (it.statement, import_row(it, outline)));
    let definitions = outline.definitions.iter().map(|it| (it.node, definition_row(it)));
    let (mut rows, name) = (Vec::from_iter(imports.chain(definitions)), job.name());
    rows.sort_by_key(|(node, _)| node.span().start);
    for (node, row) in rows {
        _ = writeln!(job.report.stdout, "{name}:{}: {}", node.location().lineno, printable(&row));
        job.pass_on_if_full();
    }
    job.complain(tokens, MAX_ERRORS);
}

fn import_row(import: &Imported, outline: &Outline) -> String {
    let after =
        |lead: &str, text: Option<&str>| text.map(|it| format!("{lead}{it}")).unwrap_or_default();
    let module = ".".repeat(import.level) + import.module.as_deref().unwrap_or_default();
    let statement = match &import.name {
        Some(name) => format!("from {module} import {name}"),
        None => format!("import {module}"),
    };
    statement
        + &after(" as ", import.alias.as_deref())
        + &after("  # in ", outline.name_of(import.parent))
}

fn definition_row(definition: &Definition) -> String {
    format!("{} {}", definition.keyword(), definition.qualified_name)
}

fn write_record(job: &mut Job, tokens: &Tokens, outline: &Outline) {
    let mut record = Record::open(job, tokens);
    let imports = outline.imports.iter().map(|it| {
        json!({
            "module": it.module, "name": it.name, "alias": it.alias, "level": it.level,
            "line": it.statement.location().lineno, "parent": outline.name_of(it.parent),
        })
    });
    write_list(job, "imports", imports);
    let definitions = outline.definitions.iter().map(|it| {
        let (span, location) = (it.node.span(), it.node.location());
        json!({
            "kind": it.keyword(), "name": it.name, "qualified_name": it.qualified_name,
            "decorators": Value::from_iter(it.decorators().map(|node| node.text())),
            "docstring": it.docstring(), "line": location.lineno, "end_line": location.end_lineno,
            "span": [tokens.input_offset(span.start), tokens.input_offset(span.end)],
            "parent": outline.name_of(it.parent),
        })
    });
    write_list(job, "definitions", definitions);
    record.note_findings(&job.findings(tokens));
    record.close(job.omitted(), &mut job.report.stdout);
}

fn write_list(job: &mut Job, key: &str, items: impl Iterator<Item = Value>) {
    _ = write!(job.report.stdout, ",\"{key}\":[");
    for (index, item) in items.enumerate() {
        job.report.stdout.extend((index > 0).then_some(b','));
        _ = serde_json::to_writer(&mut job.report.stdout, &item);
        job.pass_on_if_full();
    }
    job.report.stdout.push(b']');
}
