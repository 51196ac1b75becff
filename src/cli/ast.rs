//! `pylex ast`

use std::fmt::{self, Write};
use std::{io, iter};

use super::args::AstArgs;
use super::job::Job;
use super::session::for_each;
use super::tally::Status;
use crate::MAX_ERRORS;

pub(super) fn run(args: &AstArgs) -> io::Result<Status> {
    let parser = args.version.parser().start(args.mode).type_comments(!args.no_type_comments);
    let parser = parser.recover(args.recover);
    let tally = for_each(iter::once(Ok(args.path.clone())), None, |job, loader| {
        let Some(supply) = job.only_source("ast", loader) else { return };
        job.parse(supply, parser, |job, tokens, tree| {
            job.complain(tokens, MAX_ERRORS);
            let Some(tree) = tree else { return };
            let dump = tree.root().dump().include_attributes(args.include_attributes);
            // As in Python, a negative number of spaces is none.
            let dump = dump.show_empty(args.show_empty).indent(args.indent.max(0) as usize);
            _ = writeln!(Output(job), "{dump}");
        });
    })?;
    Ok(tally.status())
}

/// Passes text on as it comes, since the indentation of a deep tree is far longer than its source.
struct Output<'j, 'a, 'q, 'd>(&'j mut Job<'a, 'q, 'd>);

impl Write for Output<'_, '_, '_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.report.stdout.extend_from_slice(text.as_bytes());
        if self.0.pass_on_if_full() { Ok(()) } else { Err(fmt::Error) }
    }
}
