//! The line-by-line driver.

use std::io;

use super::stream::Stream;
use crate::source::Source;
use crate::source::lines::ends_with_line_end;
use crate::tokens::Tokens;

/// Lexes one line at a time, and gives each token as soon as its last line is in.
/// Made by [`Lexer::lines`](crate::Lexer::lines).
///
/// As for `tokenize.generate_tokens`, what is pushed counts as one row, and a missing line end
/// is implied.
///
/// ```
/// use pylex::{Input, Kind, Lexer};
///
/// let mut repl = Lexer::new().input(Input::Interactive).lines();
/// repl.push("if max(a,\n");
/// assert!(repl.is_incomplete());
/// repl.push("       b):\n");
/// repl.push("    go()\n");
/// assert!(!repl.is_incomplete() && repl.has_open_block());
/// assert_eq!(repl.push("\n").get(0).unwrap().kind, Kind::DEDENT);
/// ```
#[derive(Debug)]
pub struct Lines {
    stream: Stream,
    line: String,
}

impl Lines {
    pub(super) fn new(mut stream: Stream) -> Self {
        // Growing both buffers from nothing would take a twentieth of the time on a small file.
        const USUAL_TOKENS: usize = 64;
        stream.batch.source = Source::for_lines();
        _ = stream.batch.output.tokens.reserve(USUAL_TOKENS, || 0);
        Self { stream, line: String::new() }
    }

    /// Adds a line and returns the tokens that it completes. An empty string ends the input.
    /// After that, or after an error without recovery, batches are empty.
    pub fn push(&mut self, line: &str) -> &Tokens<'static> {
        let source = &self.stream.batch.source;
        let lacks_line_end =
            !source.text().is_empty() && !ends_with_line_end(source.text().as_bytes());
        if lacks_line_end && !line.is_empty() {
            self.end_last_line();
        }
        if lacks_line_end && line.is_empty() {
            // The last row stays, for the end of the input lies on it.
            self.stream.batch.output.clear();
        } else {
            self.stream.begin_batch();
        }
        if self.stream.admits(line.len()) {
            self.stream.add(
                #[inline(always)]
                |source| source.push_line(line),
            );
        }
        self.stream.lex(line.is_empty())
    }

    #[cold]
    fn end_last_line(&mut self) {
        self.stream.add(|source| source.push_line("\n"));
    }

    /// Calls `readline` once and pushes what it appends, or returns `None` if lexing is over.
    ///
    /// ```
    /// use std::io::BufRead;
    ///
    /// let mut input = "a = 1\nb = 2\n".as_bytes();
    /// let mut lines = pylex::Lexer::new().lines();
    /// let mut counts = Vec::new();
    /// while let Some(batch) = lines.next_batch(|line| input.read_line(line))? {
    ///     counts.push(batch.len());
    /// }
    /// assert_eq!(counts, [4, 4, 1]);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `readline`. Lexical errors are in the batch.
    pub fn next_batch(
        &mut self,
        readline: impl FnOnce(&mut String) -> io::Result<usize>,
    ) -> io::Result<Option<&Tokens<'static>>> {
        if self.is_done() {
            return Ok(None);
        }
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        readline(&mut line)?;
        self.push(&line);
        self.line = line;
        Ok(Some(&self.stream.batch))
    }

    /// The batch that the last line gave.
    pub fn batch(&self) -> &Tokens<'static> {
        &self.stream.batch
    }

    /// Whether the input has ended, or an error has stopped the lexing.
    pub fn is_done(&self) -> bool {
        self.stream.engine.is_done()
    }

    /// Whether the lines so far end inside a bracket, a string or a backslash continuation.
    pub fn is_incomplete(&self) -> bool {
        self.stream.foremost().is_incomplete()
    }

    /// Whether the last statement was indented.
    pub fn has_open_block(&self) -> bool {
        self.stream.foremost().layout().has_open_block()
    }
}
