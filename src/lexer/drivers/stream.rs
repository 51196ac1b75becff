//! What the streaming drivers share: a buffer that keeps only the lines still needed.

use crate::language::dialect::Dialect;
use crate::language::error::{Error, MAX_SOURCE_LEN};
use crate::lexer::engine::Engine;
use crate::source::Source;
use crate::tokens::Tokens;

pub(super) struct Stream {
    pub engine: Engine,
    /// The latest batch. Its source is the buffer.
    pub batch: Tokens<'static>,
}

impl Stream {
    pub fn new(engine: Engine, dialect: Dialect) -> Self {
        Self { engine, batch: Tokens::new(Source::default(), dialect) }
    }

    /// Forgets the last batch.
    pub fn begin_batch(&mut self) {
        self.batch.output.clear();
        if !self.engine.is_done {
            self.engine.trim(&mut self.batch.source);
        }
    }

    /// Ends the stream with an error unless the buffer can take `more` bytes.
    pub fn admits(&mut self, more: usize) -> bool {
        let source = &self.batch.source;
        if !self.engine.is_done && source.text().len().saturating_add(more) > MAX_SOURCE_LEN {
            self.batch.output.errors.push(Error::too_large(source.origin(), source.first_row()));
            self.engine.is_done = true;
        }
        !self.engine.is_done
    }

    /// Lexes what has been added to the buffer.
    pub fn lex(&mut self, is_last: bool) -> &Tokens<'static> {
        if self.admits(0) {
            self.engine.feed(&self.batch.source, is_last, &mut self.batch.output);
        }
        &self.batch
    }
}
