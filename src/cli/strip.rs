//! `pylex strip`

use std::{io, iter};

use super::args::StripArgs;
use super::job::Status;
use super::session::for_each;
use crate::Strip;

pub(super) fn run(args: &StripArgs) -> io::Result<Status> {
    let what = if args.docstrings { Strip::CommentsAndDocstrings } else { Strip::Comments };
    let tally = for_each(iter::once(Ok(args.path.clone())), None, |job, loader| {
        job.lex_whole(loader, args.version.lexer(), |job, bytes, tokens| match tokens.errors() {
            [] => job.report.stdout = tokens.stripped_bytes(bytes, what),
            errors => job.complain(errors),
        });
    })?;
    Ok(tally.status())
}
