//! `pylex strip`

use std::io;
use std::path::PathBuf;

use super::args::StripArgs;
use super::job::{Job, is_stdin};
use super::mirror::Mirror;
use super::session::for_each;
use super::tally::Status;
use crate::Strip;
use crate::batch::Loader;

pub(super) fn run(args: StripArgs) -> io::Result<Status> {
    let what = if args.docstrings { Strip::CommentsAndDocstrings } else { Strip::Comments };
    let (what, lexer) = (what.compact(args.compact), args.version.lexer());
    let strip = |job: &mut Job, loader: &mut Loader, mirror: Option<&Mirror>| {
        let Some(supply) = job.only_source("strip", loader) else { return };
        job.lex_whole(supply, lexer, |job, bytes, tokens| {
            match (tokens.errors(), mirror) {
                ([], None) => job.report.stdout = tokens.try_stripped_bytes(bytes, what)?,
                ([], Some(mirror)) => {
                    mirror.write(job.path, &tokens.try_stripped_bytes(bytes, what)?)?
                }
                _ => job.complain(tokens, 1),
            }
            Ok(())
        });
    };
    let tally = match (&args.out, &args.paths[..]) {
        (None, [file]) if !file.is_dir() => {
            for_each([Ok(PathBuf::from(file))].into_iter(), None, |job, it| strip(job, it, None))?
        }
        (None, _) => {
            return Err(io::Error::other("to strip a folder or several files, give --out DIR"));
        }
        (Some(_), paths) if paths.iter().any(|path| is_stdin(path)) => {
            return Err(io::Error::other("standard input has no name to give a file in --out"));
        }
        (Some(out), paths) => {
            let (mirror, files) = Mirror::plan(paths, &args.files.walk(), out)?;
            for_each(files.into_iter(), args.files.threads, |job, it| {
                strip(job, it, Some(&mirror))
            })?
        }
    };
    Ok(tally.status())
}
