//! `pylex grep`

mod args;
mod pattern;
mod print;
mod search;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

pub(super) use self::args::GrepArgs;
use self::pattern::Pattern;
use self::print::{Printer, Style};
use super::job::Job;
use super::session::for_each_file;
use super::tally::Status;
use crate::batch::{Code, check_refusal};
use crate::tools::regions::Class;
use crate::{Lexer, detect_encoding};

pub(super) fn run(args: GrepArgs) -> io::Result<Status> {
    let grep = Grep {
        pattern: Pattern::new(&args.pattern, &args.matching)?,
        classes: args.classes.clone(),
        lexer: args.version.lexer().recover(true),
    };
    let (style, has_matched) = (Style::new(&args), AtomicBool::new(false));
    let tally = for_each_file(args.paths, &args.files, |job, loader| {
        // The status is known, and no one wants more.
        if (job.is_unread() || style.is_quiet()) && has_matched.load(Ordering::Relaxed) {
            return;
        }
        let mut printer = Printer::new(&style);
        job.for_each_source(loader, |job, supply| {
            job.read(supply, |job, code| grep.search(job, code, &mut printer));
        });
        job.count_file();
        if printer.finish(job) {
            has_matched.store(true, Ordering::Relaxed);
        }
    })?;
    Ok(match (has_matched.into_inner(), tally.status()) {
        (true, _) if style.is_quiet() => Status::Clean,
        (_, Status::Trouble) => Status::Trouble,
        (true, _) => Status::Clean,
        (false, _) => Status::Failed,
    })
}

struct Grep {
    pattern: Pattern,
    classes: Vec<Class>,
    lexer: Lexer,
}

impl Grep {
    fn search(&self, job: &mut Job, code: Code, printer: &mut Printer) -> io::Result<()> {
        let bytes = code.bytes();
        let is_utf8 = || detect_encoding(bytes).is_ok_and(|it| it.codec.is_utf8());
        if !self.pattern.loose.is_match(bytes) && is_utf8() {
            return Ok(());
        }
        let tokens = code.lex(self.lexer);
        check_refusal(&tokens)?;
        let mut lines = printer.lines_of(&tokens);
        search::for_each_match(&self.pattern, &tokens, &self.classes, |span| lines.add(job, span));
        lines.finish(job);
        Ok(())
    }
}
