//! `pylex strip`

use std::{io, iter};

use super::args::StripArgs;
use super::session::for_each;
use super::tally::Status;
use crate::Strip;

pub(super) fn run(args: &StripArgs) -> io::Result<Status> {
    let what = if args.docstrings { Strip::CommentsAndDocstrings } else { Strip::Comments };
    let what = what.compact(args.compact);
    let file = iter::once(Ok(args.path.clone()));
    let tally = for_each(file, None, |job, loader| {
        let Some(supply) = job.only_source("strip", loader) else { return };
        job.lex_whole(supply, args.version.lexer(), |job, bytes, tokens| {
            match tokens.errors() {
                [] => job.report.stdout = tokens.try_stripped_bytes(bytes, what)?,
                _ => job.complain(tokens, 1),
            }
            Ok(())
        });
    })?;
    Ok(tally.status())
}
