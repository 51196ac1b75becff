//! What the streaming drivers share: a buffer that keeps only the lines still needed.

use crate::language::dialect::Dialect;
use crate::language::error::{Error, ErrorKind, MAX_SOURCE_LEN};
use crate::lexer::engine::Engine;
use crate::lexer::recovery::{self, Scout};
use crate::source::Source;
use crate::tokens::Tokens;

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
    pub fn begin_batch(&mut self) {
        self.batch.output.clear();
        let source = &mut self.batch.source;
        let cut = if self.engine.is_done { 0 } else { self.engine.needed_from(source) };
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
        self.scout.as_ref().filter(|_| !self.engine.is_done).map_or(&self.engine, |it| &it.engine)
    }

    /// Ends the stream with an error unless the buffer can take `more` bytes.
    pub fn admits(&mut self, more: usize) -> bool {
        let source = &self.batch.source;
        if !self.engine.is_done && source.text().len().saturating_add(more) > MAX_SOURCE_LEN {
            let (at, line) = (source.origin(), source.first_row());
            self.batch.output.refuse(Error::on_line(ErrorKind::TooLarge, at..at, line));
            self.engine.is_done = true;
        }
        !self.engine.is_done
    }

    /// Lexes what has been added to the buffer.
    pub fn lex(&mut self, is_last: bool) -> &Tokens<'static> {
        if self.admits(0) {
            let Self { engine, scout, batch: Tokens { source, output, dialect } } = self;
            match (dialect.recovers, is_last) {
                (false, false) => engine.feed(source, source.text().len(), output),
                (false, true) => engine.finish(source, output),
                (true, false) => {
                    let scout = scout.get_or_insert_with(|| Box::new(Scout::ahead_of(engine)));
                    engine.feed(source, scout.settled_len(source), output);
                }
                (true, true) => recovery::finish(engine, source, output),
            }
        }
        &self.batch
    }
}
