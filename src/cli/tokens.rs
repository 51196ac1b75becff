//! `pylex tokens`

use std::io;

use super::args::TokensArgs;
use super::input::Supply;
use super::job::{Job, PART_LEN};
use super::json::Record;
use super::numbers::push_pair;
use super::options::Format;
use super::session::for_each_source;
use super::tally::Status;
use crate::batch::is_notebook;
use crate::language::repr::push_repr;
use crate::{Kind, Lexer, Located, MAX_ERRORS, Tokens};

pub(super) fn run(args: TokensArgs) -> io::Result<Status> {
    let lexer = args
        .lexing
        .lexer()
        .target(args.version.python)
        .type_comments(args.type_comments)
        .validated()
        .map_err(io::Error::other)?;
    let is_shown = |kind: &Kind| {
        args.kind.is_empty() || args.kind.contains(kind) || args.kind.contains(&kind.generic())
    };
    let shown_as =
        |kind: &Kind| is_shown(kind).then(|| if args.exact { *kind } else { kind.generic() });
    let listing = Listing {
        shown_as: Kind::ALL.iter().map(shown_as).collect(),
        names_files: args.paths.len() > 1
            || args.paths.iter().any(|path| path.is_dir() || is_notebook(path)),
        lexer,
    };
    let tally = for_each_source(args.paths, &args.files, |job, supply| match args.format {
        Format::Text => listing.write_text(job, supply),
        Format::Jsonl => listing.write_record(job, supply),
    })?;
    Ok(tally.status())
}

struct Listing {
    /// For each kind, the kind to print, or `None` to leave the token out.
    shown_as: Vec<Option<Kind>>,
    names_files: bool,
    lexer: Lexer,
}

impl Listing {
    #[inline]
    fn for_each_shown(
        &self,
        job: &mut Job,
        tokens: &Tokens,
        mut write: impl FnMut(Located, Kind, &mut Vec<u8>),
    ) -> io::Result<()> {
        if tokens.is_empty() {
            return Ok(());
        }
        tokens.index_rows()?;
        for located in tokens.located() {
            if let Some(kind) = self.shown_as[located.token.kind as usize] {
                if located.token.span().len() > PART_LEN {
                    reserve_escaped(tokens.text(located.token), &mut job.report.stdout)?;
                }
                write(located, kind, &mut job.report.stdout);
                if !job.pass_on_if_full() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn write_record(&self, job: &mut Job, supply: Supply) {
        let mut record = None;
        job.lex(supply, self.lexer, |job, tokens| {
            let record = record.get_or_insert_with(|| {
                let record = Record::open(job, tokens);
                job.report.stdout.extend_from_slice(b",\"tokens\":[");
                record
            });
            record.note_findings(&job.findings(tokens));
            self.for_each_shown(job, tokens, |located, kind, out| {
                record.push_token(tokens, located, kind, out)
            })
        });
        if let Some(record) = record {
            job.report.stdout.push(b']');
            record.close(job.omitted(), &mut job.report.stdout);
        }
    }

    /// `python -m tokenize` prints no token of a faulty file, and no ENCODING for standard input.
    fn write_text(&self, job: &mut Job, supply: Supply) {
        let prefix = if self.names_files { job.name() + ":" } else { String::new() };
        let is_stdin = job.is_stdin();
        let write = |job: &mut Job, tokens: &Tokens| {
            if tokens.errors().is_empty() || is_stdin || self.lexer.recovers() {
                self.for_each_shown(job, tokens, |located, kind, out| {
                    if !(is_stdin && kind == Kind::ENCODING) {
                        write_row(&prefix, tokens, located, kind, out);
                    }
                })?;
            }
            job.complain(tokens, MAX_ERRORS);
            Ok(())
        };
        match is_stdin {
            true => job.lex(supply, self.lexer, write),
            false => job.lex_whole(supply, self.lexer, |job, _, tokens| write(job, tokens)),
        }
        if job.omitted()[0] > 0 {
            job.report.stderr.append(&mut job.note_on_omitted().into_bytes());
        }
    }
}

/// Makes room for a huge token, in which any byte but a plain one may become an escape.
#[cold]
fn reserve_escaped(text: &str, out: &mut Vec<u8>) -> io::Result<()> {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !b"\\'\"".contains(byte);
    let escapes = text.bytes().filter(|byte| !is_plain(byte)).count();
    Ok(out.try_reserve(text.len() + 5 * escapes + PART_LEN)?)
}

#[inline]
fn write_row(prefix: &str, tokens: &Tokens, located: Located, kind: Kind, out: &mut Vec<u8>) {
    let Located { token, start, end } = located;
    let text = tokens.text(token);
    out.extend_from_slice(prefix.as_bytes());
    let range_start = out.len();
    push_pair(b"", start.row, start.column, out);
    push_pair(b"-", end.row, end.column, out);
    out.push(b':');
    pad(out.len() - range_start, 20, out);
    // 3.12 lexes `<>` as one token, but its `tokenize` has no exact name for it.
    let kind = if kind == Kind::NOTEQUAL && Kind::of_operator(text, Default::default()).is_none() {
        Kind::OP
    } else {
        kind
    };
    out.extend_from_slice(kind.name().as_bytes());
    pad(kind.name().len(), 15, out);
    pad(push_repr(text, tokens.target(), out), 15, out);
    out.push(b'\n');
}

/// Fills a column of up to 20 characters. A copy of fixed size is faster than one that fits.
#[inline(always)]
fn pad(written: usize, width: usize, out: &mut Vec<u8>) {
    let len = out.len() + width.saturating_sub(written);
    out.extend_from_slice(&[b' '; 20]);
    out.truncate(len);
}
