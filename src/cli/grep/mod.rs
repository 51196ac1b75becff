//! `pylex grep`

mod args;
mod lines;
mod pattern;
mod search;
mod style;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use regex_automata::util::pool::Pool;

pub(super) use self::args::GrepArgs;
use self::lines::Lines;
use self::pattern::Pattern;
use self::search::Search;
use self::style::Style;
use super::job::Job;
use super::session::for_each_file;
use super::tally::Status;
use crate::batch::{Code, check_refusal};
use crate::source::Source;
use crate::tools::regions::Class;
use crate::{Lexer, Tokens, detect_encoding};

pub(super) fn run(args: GrepArgs) -> io::Result<Status> {
    let pattern = Pattern::new(&args.pattern, &args.matching)?;
    let grep = Grep {
        searches: Pool::new(Box::new(move || Search::new(pattern.clone()))),
        classes: args.classes.clone(),
        lexer: args.version.lexer().recover(true),
    };
    let (style, has_matched) = (Style::new(&args), AtomicBool::new(false));
    let tally = for_each_file(args.paths, &args.files, |job, loader| {
        // The status is known, and no one wants more.
        if (job.is_unread() || style.is_quiet()) && has_matched.load(Ordering::Relaxed) {
            return;
        }
        let mut lines = 0;
        job.for_each_source(loader, |job, supply| {
            job.read(supply, |job, code| {
                grep.search(job, code, &style).map(|count| lines += count)
            });
        });
        job.count_file();
        if lines > 0 {
            style.print_summary(job, lines);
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
    searches: Pool<Search, Box<dyn Fn() -> Search + Send + Sync>>,
    classes: Vec<Class>,
    lexer: Lexer,
}

impl Grep {
    /// Returns the number of matching lines.
    fn search(&self, job: &mut Job, code: Code, style: &Style) -> io::Result<usize> {
        let typed = if let Code::Cell(cell) = code { Some(&*cell.typed) } else { None };
        let (bytes, mut search) = (typed.map_or(code.bytes(), str::as_bytes), self.searches.get());
        let may_match = search.may_match(bytes);
        let needs_tokens = may_match && (typed.is_some() || !self.classes.is_empty());
        let tokens = match (!needs_tokens).then(|| text_alone(bytes)).flatten() {
            Some(_) if !may_match => return Ok(0),
            Some(text) => text,
            None => code.lex(self.lexer),
        };
        check_refusal(&tokens)?;
        let text = typed.unwrap_or(tokens.source());
        let mut lines = Lines::new(style, &tokens, text);
        search.for_each_match(&tokens, text, &self.classes, |span| lines.add(job, span));
        lines.finish(job)
    }
}

/// A file's text with no tokens, if it needs no decoding.
fn text_alone(bytes: &[u8]) -> Option<Tokens<'_>> {
    let encoding = detect_encoding(bytes).ok()?;
    let source = Source::with_encoding(encoding.borrow(bytes)?.into(), encoding);
    Some(Tokens { source, ..Tokens::default() })
}
