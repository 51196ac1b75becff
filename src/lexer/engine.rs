//! Runs the stages over windows of whole lines. It does no I/O and keeps offsets, not borrows,
//! so every driver is a way of feeding it.

use std::cell::Cell;

use fearless_simd::{Simd, dispatch};

use crate::language::dialect::Dialect;
use crate::language::error::Error;
use crate::language::token::Kind;
use crate::lexer::layout::templates::Templates;
use crate::lexer::layout::{Layout, Stopped, Unfinished};
use crate::lexer::raw::{Findings, RawTokens, Sink, marker};
use crate::lexer::recovery::{Lookahead, put_innermost_unclosed_first};
use crate::lexer::scan::{Scanner, Shortcut, null_bytes};
use crate::machine::vector::{Level, outlined};
use crate::source::window::Window;
use crate::source::{Source, end_of_line};
use crate::tokens::columns::{Columns, MAX_REPEATS, STRIDE};
use crate::tokens::output::Output;

pub(crate) struct Engine {
    dialect: Dialect,
    level: Level,
    scanner: Scanner,
    templates: Templates,
    lookahead: Lookahead,
    layout: Layout,
    findings: Findings,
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
            lookahead: Lookahead::default(),
            layout: Layout::default(),
            findings: Findings::default(),
            is_done: false,
        }
    }

    /// Starts on byte input: skips the BOM, and gives ENCODING or the error in finding it.
    pub fn begin_bytes(
        &mut self,
        source: &Source,
        encoding_error: Option<Error>,
        out: &mut Output,
    ) {
        self.scanner.cursor = source.start();
        self.layout.begin_at(source.start());
        if let Some(error) = encoding_error {
            out.errors.push(error);
            self.layout.has_failed = true;
            self.is_done = !self.dialect.recovers;
        }
        if !self.is_done && self.dialect.keeps_trivia() {
            out.tokens.push(Kind::ENCODING, source.start() as u32, source.start() as u32);
        }
    }

    /// Lexes the text that `source` has gained. If that lacks a line end and is not the last,
    /// the caller adds an LF before it adds more.
    pub fn feed(&mut self, source: &Source, is_last: bool, out: &mut Output) {
        if self.is_done {
            return;
        }
        let mut scratch = SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_else(new_scratch);
        let window = Window { bytes: source.text().as_bytes(), source, dialect: self.dialect };
        let vectors = self.level.best_instructions();
        let instructions = vectors.unwrap_or(fearless_simd::Level::baseline());
        let mut run =
            Run { engine: self, scratch: &mut scratch, out, takes_shortcut: vectors.is_some() };
        let outcome = dispatch!(instructions, simd => run.all(simd, &window, is_last));
        _ = SCRATCH.try_with(|slot| slot.set(Some(scratch)));

        self.is_done = is_last || outcome.is_err();
        if !self.findings.warnings.is_empty() {
            self.deliver_warnings(outcome, out);
        }
    }

    /// The scan runs ahead of the layout pass, so it may have warned of text past the error.
    #[cold]
    fn deliver_warnings(&mut self, outcome: Result<(), Stopped>, out: &mut Output) {
        if let Err(Stopped { at }) = outcome {
            self.findings.warnings.retain(|warning| warning.span.start < at);
        }
        out.warnings.append(&mut self.findings.warnings);
    }

    /// Whether the input so far ends inside a bracket, a string or a joined line.
    pub fn is_incomplete(&self) -> bool {
        !self.is_done
            && (self.layout.has_open_bracket()
                || self.lookahead.has_open_bracket()
                || self.templates.any_open()
                || self.scanner.open_string.is_some()
                || self.scanner.final_join.is_some())
    }

    pub fn has_open_block(&self) -> bool {
        self.layout.has_open_block()
    }

    /// Drops the rows of a stream that no later token or error needs.
    pub fn trim(&mut self, source: &mut Source) {
        let end = source.text().len();
        let needed = [
            self.lookahead.start(),
            self.scanner.open_string.map(|string| string.start),
            self.scanner.final_join,
            self.templates.text_start(),
            self.templates.any_open().then(|| end - 1),
        ];
        let cut = needed.into_iter().flatten().min().map_or(end, |at| source.row_around(at).start);
        if cut <= source.start() {
            return;
        }
        self.scanner.rebase(cut);
        self.templates.rebase(source, cut);
        self.lookahead.rebase(cut);
        self.layout.rebase(source, cut);
        source.drop_before(cut);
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
        if self.engine.layout.has_failed {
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
        let Engine { scanner, lookahead, layout, findings, .. } = &mut *self.engine;
        let (raw, out) = (&mut self.scratch.raw, &mut *self.out);
        make_room(&mut out.tokens, raw.len, scanner.cursor, window.bytes.len());
        if window.dialect.recovers {
            lookahead.take(window, raw);
        }
        while raw.len > 0 || (window.dialect.recovers && lookahead.release(raw)) {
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
        if self.engine.lookahead.has_open_bracket() {
            return self.finish_unclosed(simd, window, unfinished);
        }
        self.engine.layout.finish(window, unfinished, self.out)
    }

    /// Finishes, under recovery, an input with brackets that were never closed.
    #[cold]
    fn finish_unclosed<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        unfinished: Option<Unfinished>,
    ) -> Result<(), Stopped> {
        let Engine { lookahead, layout, .. } = &mut *self.engine;
        let is_first_error = !layout.has_failed && !lookahead.holds_fault();
        lookahead.give_up(window, layout, unfinished.is_some());
        self.lay_out(simd, window)?;
        self.engine.layout.finish(window, unfinished, self.out)?;
        if is_first_error {
            put_innermost_unclosed_first(&mut self.out.errors);
        }
        Ok(())
    }

    fn sink(&mut self) -> Sink<'_> {
        Sink { raw: &mut self.scratch.raw, findings: &mut self.engine.findings }
    }
}

/// Makes room for a batch and, going by the tokens so far, for the rest of the window.
#[inline]
fn make_room(tokens: &mut Columns, batch: usize, scanned: usize, len: usize) {
    let needed = batch + batch / 8 + STRIDE + MAX_REPEATS;
    if tokens.spare() < needed {
        let (count, rest) = ((tokens.len() + batch) as u64, len.saturating_sub(scanned) as u64);
        let expected = (rest * count / scanned.max(1) as u64) as usize;
        // Files open with licences and docstrings, so their start promises too few.
        let expected = (expected + expected / 4).max(rest as usize / 6);
        tokens.set_spare(needed + expected.max(tokens.len() / 2));
    }
}
