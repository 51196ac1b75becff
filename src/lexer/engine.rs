//! Runs the stages over windows of whole lines. It does no I/O and keeps offsets, not borrows,
//! so every driver is a way of feeding it.

use std::cell::Cell;

use fearless_simd::{Simd, dispatch};

use crate::language::dialect::Dialect;
use crate::language::error::{Error, ErrorKind};
use crate::language::options::Mode;
use crate::language::token::Kind;
use crate::lexer::layout::templates::Templates;
use crate::lexer::layout::{Layout, Plan, Unclosed, Unfinished};
use crate::lexer::raw::{Findings, RawTokens, Sink, marker};
use crate::lexer::scan::{Scanner, Shortcut, null_bytes};
use crate::machine::vector::{Level, outlined};
use crate::source::window::Window;
use crate::source::{Source, end_of_line};
use crate::tokens::output::{Output, Stopped};

#[derive(Clone)]
pub(crate) struct Engine {
    dialect: Dialect,
    level: Level,
    scanner: Scanner,
    templates: Templates,
    layout: Layout,
    findings: Findings,
    /// For byte input that has not begun, the error in finding its encoding, if any.
    opening: Option<Option<Box<Error>>>,
    /// Set after ENDMARKER, or after an error without recovery.
    pub is_done: bool,
}

/// Buffers that hold nothing between feeds, so one set serves all engines of a thread.
struct Scratch {
    shortcut: Shortcut,
    raw: RawTokens,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

#[cold]
fn new_scratch() -> Box<Scratch> {
    Box::new(Scratch { shortcut: Shortcut::EMPTY, raw: RawTokens::EMPTY })
}

impl Engine {
    #[inline]
    pub fn new(dialect: Dialect, level: Level) -> Self {
        Self {
            dialect,
            level,
            scanner: Scanner::default(),
            templates: Templates::default(),
            layout: Layout::default(),
            findings: Findings::default(),
            opening: None,
            is_done: false,
        }
    }

    /// Prepares for byte input: skips the BOM, and will give ENCODING or the error in finding it.
    pub fn begin_bytes(&mut self, source: &Source, encoding_error: Option<Error>) {
        self.scanner.cursor = source.start();
        self.layout.begin_at(source.start());
        self.opening = Some(encoding_error.map(Box::new));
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

    pub fn has_failed(&self) -> bool {
        self.layout.has_failed
    }

    pub fn unclosed(&self) -> Option<&Unclosed> {
        self.layout.unclosed()
    }

    pub fn outermost_opener(&self) -> Option<usize> {
        self.layout.outermost_opener()
    }

    /// Stops for a source that is too large or does not fit in memory, and lets go of its text.
    #[cold]
    pub fn refuse(&mut self, cause: ErrorKind, source: &mut Source, out: &mut Output) {
        let (at, line) = (source.origin(), source.first_row());
        out.clear();
        out.refuse(Error::on_line(cause, at..at, line));
        source.release();
        self.is_done = true;
    }

    /// Lexes on up to `end`. If the text lacks a line end there, the caller adds an LF before it
    /// adds more.
    pub fn feed(&mut self, source: &Source, end: usize, out: &mut Output) {
        self.run(source, end, false, out);
    }

    /// Lexes the rest of the input.
    pub fn finish(&mut self, source: &Source, out: &mut Output) {
        self.run(source, source.text().len(), true, out);
    }

    fn run(&mut self, source: &Source, end: usize, is_last: bool, out: &mut Output) {
        if let Some(encoding_error) = self.opening.take() {
            if let Some(error) = encoding_error {
                self.layout.has_failed = true;
                let recovers = self.dialect.recovers && !error.is_refusal();
                self.is_done = out.report(recovers, || *error).is_err();
            }
            if !self.is_done && self.dialect.keeps_trivia() && !self.dialect.discards_tokens {
                out.tokens.push(Kind::ENCODING, source.start() as u32, source.start() as u32);
            }
        }
        if self.is_done {
            return;
        }
        let mut scratch = SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_else(new_scratch);
        let window =
            Window { bytes: &source.text().as_bytes()[..end], source, dialect: self.dialect };
        let vectors = self.level.best_instructions();
        let instructions = vectors.unwrap_or(fearless_simd::Level::baseline());
        let mut run =
            Run { engine: self, scratch: &mut scratch, out, takes_shortcut: vectors.is_some() };
        let outcome = dispatch!(instructions, simd => run.all(simd, &window, is_last));
        _ = SCRATCH.try_with(|slot| slot.set(Some(scratch)));

        self.is_done = is_last || outcome.is_err();
        if self.dialect.discards_tokens {
            out.tokens.truncate(0);
        }
        if !self.findings.warnings.is_empty() {
            self.deliver_warnings(outcome, out);
        }
    }

    /// The scan runs ahead of the layout pass, so it may have warned of text past the error.
    #[cold]
    fn deliver_warnings(&mut self, outcome: Result<(), Stopped>, out: &mut Output) {
        if let (Err(Stopped), Some(error)) = (outcome, out.errors().last())
            && !error.is_incomplete()
        {
            self.findings.warnings.retain(|warning| warning.span.start < error.span.end);
        }
        self.findings.warnings.drain(..).for_each(|warning| out.warn(|| warning));
    }

    /// Whether the input so far ends inside a bracket, a string or a joined line.
    pub fn is_incomplete(&self) -> bool {
        !self.is_done
            && (self.layout.has_open_bracket()
                || self.templates.any_open()
                || self.scanner.open_string.is_some()
                || self.scanner.final_join.is_some())
    }

    pub fn has_open_block(&self) -> bool {
        self.layout.has_open_block()
    }

    /// The start of the first row that a later token or error needs.
    pub fn needed_from(&self, source: &Source) -> usize {
        let (end, cursor) = (source.text().len(), self.scanner.cursor);
        let needed = [
            (cursor < end).then_some(cursor),
            self.scanner.open_string.map(|string| string.start),
            self.scanner.final_join,
            self.templates.text_start(),
            self.templates.any_open().then(|| end - 1),
        ];
        needed.into_iter().flatten().min().map_or(end, |at| source.row_around(at).start)
    }

    /// Prepares for the dropping of the text before `cut`.
    pub fn rebase(&mut self, source: &Source, cut: usize) {
        self.scanner.rebase(cut);
        self.templates.rebase(source, cut);
        self.layout.rebase(source, cut);
    }
}

/// One feed.
struct Run<'a> {
    engine: &'a mut Engine,
    scratch: &'a mut Scratch,
    out: &'a mut Output,
    takes_shortcut: bool,
}

impl Run<'_> {
    #[inline(always)]
    fn all<S: Simd>(&mut self, simd: S, window: &Window, is_last: bool) -> Result<(), Stopped> {
        let (bytes, from) = (window.bytes, self.engine.scanner.cursor.min(window.bytes.len()));
        let first_new = self.out.tokens.len();
        self.scratch.raw.clear();

        let mut searched = from;
        while let Some((line_start, offset)) = null_bytes::find(bytes, searched) {
            self.scan(simd, &Window { bytes: &bytes[..line_start], ..*window })?;
            self.sink().mark(marker::URGENT_FAULT, null_bytes::error(window, offset), line_start);
            self.lay_out(simd, window)?;
            searched = end_of_line(bytes, offset);
        }
        self.scan(simd, window)?;
        if is_last {
            self.finish(simd, window)?;
        } else {
            self.lay_out(simd, window)?;
        }
        if self.engine.layout.has_failed && !window.dialect.discards_tokens {
            null_bytes::condemn_tokens(bytes, &mut self.out.tokens, first_new);
        }
        Ok(())
    }

    /// Scans the rest of the window. The last batch is left for the caller to lay out.
    #[inline(never)]
    fn scan<S: Simd>(&mut self, simd: S, window: &Window) -> Result<(), Stopped> {
        let len = window.bytes.len();
        if self.engine.scanner.cursor >= len {
            return Ok(());
        }
        self.engine.scanner.final_join = None;
        self.scratch.shortcut.reset();
        loop {
            let Engine { scanner, templates, .. } = &mut *self.engine;
            let needs_steps = !self.takes_shortcut
                || templates.any_open()
                || scanner.open_string.is_some()
                || self.scratch.shortcut.scan(
                    simd,
                    window,
                    &mut scanner.cursor,
                    &mut self.scratch.raw,
                );
            if needs_steps {
                outlined!(simd, self.step(simd, window));
            }
            if self.engine.scanner.cursor >= len {
                break;
            }
            if self.scratch.raw.is_full() {
                self.lay_out(simd, window)?;
            }
        }
        if self.engine.scanner.cursor == len && window.lacks_line_end() {
            self.imply_line_end(simd, window);
        }
        Ok(())
    }

    /// Takes one token from the DFA, and then more until the shortcut can go on.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, window: &Window) {
        let Engine { scanner, templates, findings, .. } = &mut *self.engine;
        let mut sink = Sink { raw: &mut self.scratch.raw, findings };
        loop {
            templates.step(simd, window, scanner, &mut sink);
            let can_hand_back = self.takes_shortcut && !templates.any_open();
            if can_hand_back || scanner.cursor >= window.bytes.len() || sink.raw.is_full() {
                return;
            }
        }
    }

    fn imply_line_end<S: Simd>(&mut self, simd: S, window: &Window) {
        let len = window.bytes.len();
        if self.engine.templates.text_start().is_some() {
            outlined!(simd, self.step(simd, window));
        }
        if self.engine.scanner.cursor == len && window.dialect.implies_line_end() {
            self.sink().push(Kind::NEWLINE, len..len);
        }
        self.engine.scanner.skip_window(window);
    }

    #[inline(never)]
    fn lay_out<S: Simd>(&mut self, simd: S, window: &Window) -> Result<(), Stopped> {
        let Engine { scanner, layout, findings, .. } = &mut *self.engine;
        let (raw, out) = (&mut self.scratch.raw, &mut *self.out);
        let (count, rest) =
            (out.tokens.len() + raw.len, window.bytes.len().saturating_sub(scanner.cursor));
        if window.dialect.discards_tokens {
            out.tokens.truncate(0);
        } else if out
            .tokens
            .reserve(raw.len + raw.len / 8, || expected_tokens(count, scanner.cursor, rest))
            .is_err()
        {
            return Err(out.refuse(Error::on_line(ErrorKind::OutOfMemory, 0..0, 1)));
        }
        if raw.len > 0 {
            outlined!(simd, layout.run(simd, window, raw, &mut findings.faults, out))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, window: &Window) -> Result<(), Stopped> {
        let Engine { scanner, templates, findings, .. } = &mut *self.engine;
        if templates.any_open() || scanner.open_string.is_some() {
            templates.finish(window, scanner, &mut Sink { raw: &mut self.scratch.raw, findings });
        }
        let in_field = templates.any_open().then_some(Unfinished::Field);
        let unfinished = scanner.final_join.map(Unfinished::Join).or(in_field);
        self.lay_out(simd, window)?;
        self.engine.layout.finish(window, unfinished, self.out)
    }

    fn sink(&mut self) -> Sink<'_> {
        Sink { raw: &mut self.scratch.raw, findings: &mut self.engine.findings }
    }
}

/// Going by the `count` tokens of the `scanned` bytes so far, those of the `rest`.
fn expected_tokens(count: usize, scanned: usize, rest: usize) -> usize {
    // An early error should not have cost room for the whole source.
    const FIRST_INSTALMENT: usize = 256 << 10;
    let expected = (rest as u64 * count as u64 / scanned.max(1) as u64) as usize;
    // Files open with licences and docstrings, so their start promises too few.
    let expected = (expected + expected / 4).max(rest / 6).min(rest + rest / 8);
    if count < FIRST_INSTALMENT / 2 { expected.min(FIRST_INSTALMENT) } else { expected }
}
