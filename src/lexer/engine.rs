//! Runs the two stages over windows of whole lines, at the best CPU level. It does no I/O and
//! keeps offsets, not borrows, so every driver is a way of feeding it.

use std::cell::Cell;

use fearless_simd::dispatch;

use super::layout::{Layout, Plan};
use super::scan::{Scan, Scanner, Scratch};
use crate::language::dialect::Dialect;
use crate::language::error::{Error, ErrorKind};
use crate::language::options::Mode;
use crate::source::Source;
use crate::source::window::Window;
use crate::tokens::output::{Output, Stopped};

#[derive(Clone)]
pub(crate) struct Engine {
    dialect: Dialect,
    /// `None` if every token is to go through the DFA.
    vectors: Option<fearless_simd::Level>,
    scanner: Scanner,
    layout: Layout,
    is_done: bool,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

#[cold]
fn new_scratch() -> Box<Scratch> {
    Box::new(Scratch::EMPTY)
}

impl Engine {
    #[inline]
    pub fn new(dialect: Dialect) -> Self {
        let vectors = dialect.level.best_instructions();
        Self {
            dialect,
            vectors,
            scanner: Scanner::default(),
            layout: Layout::default(),
            is_done: false,
        }
    }

    /// Prepares for byte input: skips the BOM, and will give ENCODING or the error in finding it.
    pub fn begin_bytes(&mut self, source: &Source, encoding_error: Option<Error>) {
        self.scanner.begin_at(source.start());
        self.layout.begin_bytes(source.start(), encoding_error);
    }

    pub fn keeping_all_tokens(mut self) -> Self {
        if !self.dialect.keeps_trivia() {
            self.dialect.mode = Mode::Full;
        }
        self.dialect.discards_tokens = false;
        self
    }

    pub fn keeping_no_tokens(mut self) -> Self {
        self.dialect.discards_tokens = true;
        self
    }

    pub fn following(mut self, plan: Plan) -> Self {
        self.layout.follow(plan);
        self
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether it has given ENDMARKER, or an error has stopped it.
    #[inline]
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Whether the input so far ends inside a bracket, a string or a joined line.
    pub fn is_incomplete(&self) -> bool {
        !self.is_done && (self.layout.is_incomplete() || self.scanner.is_incomplete())
    }

    /// Lexes on up to `end`. If the text lacks a line end there, the caller adds an LF before it
    /// adds more.
    #[inline(always)]
    pub fn feed(&mut self, source: &Source, end: usize, out: &mut Output) {
        if !self.skim(&self.window(source, end), out) {
            self.run(source, end, false, out);
        }
    }

    /// Lexes the rest of the input.
    #[inline]
    pub fn finish(&mut self, source: &Source, out: &mut Output) {
        self.run(source, source.text().len(), true, out);
    }

    /// Stops for a source that is too large or does not fit in memory, and lets go of its text.
    #[cold]
    pub fn refuse(&mut self, cause: ErrorKind, source: &mut Source, out: &mut Output) {
        let (at, line) = (source.origin(), source.first_row());
        out.clear();
        source.release();
        self.conclude(Err(out.refuse(Error::on_line(cause, at..at, line))), false);
    }

    /// The start of the first row that a later token or error needs.
    #[inline(always)]
    pub fn needed_from(&self, source: &Source) -> usize {
        let len = source.text().len();
        match (self.scanner.needed_from(len), self.layout.needed_from(len)) {
            (None, None) => len,
            (scan, layout) => source.start_of_row(scan.unwrap_or(len).min(layout.unwrap_or(len))),
        }
    }

    /// Prepares for the dropping of the text before `cut`.
    #[inline(always)]
    pub fn rebase(&mut self, source: &Source, cut: usize) {
        self.scanner.rebase(cut);
        self.layout.rebase(source, cut);
    }

    #[inline(always)]
    fn window<'a>(&self, source: &'a Source, end: usize) -> Window<'a> {
        Window { bytes: &source.text().as_bytes()[..end], source, dialect: self.dialect }
    }

    /// Deals with a line that is empty or lies inside a string, and returns whether it was one.
    /// A third of all lines are, and setting up the stages would be nearly all their cost.
    #[inline(always)]
    fn skim(&mut self, window: &Window, out: &mut Output) -> bool {
        if self.is_done || self.vectors.is_none() {
            return false;
        }
        if self.scanner.is_at_empty_line(window) && self.layout.take_empty_line(window, out) {
            self.scanner.begin_at(window.bytes.len());
            return true;
        }
        self.scanner.pass_string_text(window)
    }

    fn run(&mut self, source: &Source, end: usize, is_last: bool, out: &mut Output) {
        if self.is_done {
            return;
        }
        let mut scratch = SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_else(new_scratch);
        let window = self.window(source, end);
        let Self { vectors, scanner, layout, .. } = self;
        let outcome = dispatch!(vectors.unwrap_or(fearless_simd::Level::baseline()), simd => {
            let mut scan = Scan::new(simd, scanner, &mut scratch, &window, vectors.is_some());
            layout.run(simd, &mut scan, is_last, out)
        });
        _ = SCRATCH.try_with(|slot| slot.set(Some(scratch)));
        if self.dialect.discards_tokens {
            out.tokens.truncate(0);
        }
        self.conclude(outcome, is_last);
    }

    fn conclude(&mut self, outcome: Result<(), Stopped>, is_last: bool) {
        self.is_done = is_last || outcome.is_err();
    }
}
