//! What the streaming drivers share: a buffer that keeps only the lines still needed.

use std::borrow::Cow;
use std::fmt;

use crate::hardware::memory::OutOfMemory;
use crate::language::dialect::Dialect;
use crate::language::error::{ErrorKind, MAX_SOURCE_LEN};
use crate::lexer::engine::Engine;
use crate::lexer::recovery::{self, Scout};
use crate::source::Source;
use crate::source::encoding::detect_or_default;
use crate::tokens::Tokens;

/// Without recovery, decoding runs no further ahead of an error than this.
pub(super) const PIECE_LEN: usize = 1 << 20;

pub(super) struct Stream {
    pub engine: Engine,
    /// Only with recovery.
    scout: Option<Box<Scout>>,
    /// The latest batch. Its source is the buffer.
    pub batch: Tokens<'static>,
}

impl Stream {
    pub fn new(engine: Engine, dialect: Dialect) -> Self {
        Self { engine, scout: None, batch: Tokens::new(Source::default(), dialect) }
    }

    /// Forgets the last batch.
    #[inline(always)]
    pub fn begin_batch(&mut self) {
        self.batch.output.clear();
        self.drop_lexed_text();
    }

    #[inline(always)]
    pub fn drop_lexed_text(&mut self) {
        let source = &mut self.batch.source;
        let cut = if self.engine.is_done() { 0 } else { self.engine.needed_from(source) };
        if cut > source.start() {
            self.engine.rebase(source, cut);
            if let Some(scout) = &mut self.scout {
                scout.engine.rebase(source, cut);
            }
            source.drop_before(cut);
        }
    }

    /// The engine that has seen all the input so far.
    pub fn foremost(&self) -> &Engine {
        self.scout.as_ref().filter(|_| !self.engine.is_done()).map_or(&self.engine, |it| &it.engine)
    }

    /// Ends the stream with an error unless the buffer can take `more` bytes.
    #[inline(always)]
    pub fn admits(&mut self, more: usize) -> bool {
        if self.batch.source.text().len().saturating_add(more) > MAX_SOURCE_LEN {
            self.refuse(ErrorKind::TooLarge);
        }
        !self.engine.is_done()
    }

    /// Adds to the buffer through `push`, or ends the stream with an error.
    #[inline(always)]
    pub fn add(&mut self, push: impl FnOnce(&mut Source) -> Result<(), OutOfMemory>) {
        if !self.engine.is_done() && push(&mut self.batch.source).is_err() {
            self.refuse(ErrorKind::OutOfMemory);
        }
    }

    /// Starts on byte input, which begins with `head`.
    pub fn begin_bytes(&mut self, head: &[u8]) {
        let (encoding, error) = detect_or_default(head);
        self.batch.source = Source::with_encoding(Cow::default(), encoding);
        self.engine.begin_bytes(&self.batch.source, error);
    }

    /// Decodes and adds whole lines.
    pub fn add_bytes(&mut self, lines: &[u8]) {
        let patience = if self.batch.dialect.recovers { usize::MAX } else { PIECE_LEN };
        self.add(|source| source.push_bytes(lines, patience));
    }

    #[cold]
    fn refuse(&mut self, cause: ErrorKind) {
        if !self.engine.is_done() {
            self.engine.refuse(cause, &mut self.batch.source, &mut self.batch.output);
        }
    }

    /// Lexes what has been added to the buffer.
    #[inline(always)]
    pub fn lex(&mut self, is_last: bool) -> &Tokens<'static> {
        if self.admits(0) {
            let Self { engine, scout, batch: Tokens { source, output, dialect } } = self;
            match (dialect.recovers, is_last) {
                (false, false) => engine.feed(source, source.text().len(), output),
                (false, true) => engine.finish(source, output),
                (true, false) => recovery::feed(engine, scout, source, output),
                (true, true) => recovery::finish(engine, source, output),
            }
        }
        &self.batch
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Stream");
        fields.field("batch", &self.batch).field("is_done", &self.engine.is_done()).finish()
    }
}
