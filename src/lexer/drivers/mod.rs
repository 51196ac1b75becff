//! The ways in. Each feeds the same engine, and all give the same tokens.

mod lines;
mod reader;
mod stream;
mod whole;

use std::io::Read;

pub use self::lines::Lines;
pub use self::reader::Reader;
use self::stream::Stream;
use crate::hardware::vector::Level;
use crate::language::dialect::Dialect;
use crate::language::error::Error;
use crate::language::options::{Input, Mode, Target, UnusedOption};
use crate::lexer::engine::Engine;
use crate::tokens::Tokens;

/// Lexes `source` with the default options: [`Mode::Full`], Python 3.14, no recovery.
///
/// ```
/// let tokens = pylex::tokenize("x = 1\n")?;
/// let texts: Vec<&str> = tokens.iter().map(|token| tokens.text(token)).collect();
/// assert_eq!(texts, ["x", "=", "1", "\n", ""]);
/// # Ok::<(), pylex::Error>(())
/// ```
///
/// # Errors
///
/// The first lexical error. [`Lexer::lex`] also keeps the tokens before it.
#[inline]
pub fn tokenize(source: &str) -> Result<Tokens<'_>, Error> {
    let tokens = Lexer::new().lex(source);
    match tokens.errors().first() {
        None => Ok(tokens),
        Some(error) => Err(error.clone()),
    }
}

/// A set of options, and the ways to lex with them.
///
/// ```
/// use pylex::{Kind, Lexer, Target};
///
/// let tokens = Lexer::new().target(Target::Py312).recover(true).lex("mode = 0777\nok = 1\n");
/// assert_eq!(tokens.errors().len(), 1);
/// assert_eq!(tokens.get(2).unwrap().kind, Kind::ERRORTOKEN);
/// assert_eq!(tokens.iter().last().unwrap().kind, Kind::ENDMARKER);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Lexer {
    dialect: Dialect,
}

impl Lexer {
    /// The default options.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which of CPython's tokenizer surfaces to match.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.dialect.mode = mode;
        self
    }

    /// Sets the Python version to match.
    pub fn target(mut self, target: Target) -> Self {
        self.dialect.target = target;
        self
    }

    /// Sets whether the source is a module, an expression or typed at a prompt.
    pub fn input(mut self, input: Input) -> Self {
        self.dialect.input = input;
        self
    }

    /// Goes on after an error: faulty text becomes ERRORTOKEN, and every fault is reported.
    ///
    /// A stream then holds back the lines of a bracket until it closes or the input ends.
    pub fn recover(mut self, recover: bool) -> Self {
        self.dialect.recovers = recover;
        self
    }

    /// Gives TYPE_COMMENT and TYPE_IGNORE tokens in [`Mode::Parser`]. Other modes keep COMMENT.
    pub fn type_comments(mut self, type_comments: bool) -> Self {
        self.dialect.wants_type_comments = type_comments;
        self
    }

    /// Keeps no tokens, so that finding the errors of a source takes next to no memory.
    ///
    /// ```
    /// let checked = pylex::Lexer::new().errors_only(true).lex("x = 1\ny = 0777\n");
    /// assert_eq!((checked.len(), checked.errors()[0].line), (0, 2));
    /// ```
    pub fn errors_only(mut self, errors_only: bool) -> Self {
        self.dialect.discards_tokens = errors_only;
        self
    }

    /// For a parse without recovery. It is left to reject `$`, so that a later error can win.
    #[cfg(feature = "parser")]
    #[inline]
    pub(crate) fn for_parser(mut self) -> Self {
        (self.dialect.leaves_symbols, self.dialect.recovers) = (true, false);
        self
    }

    /// Uses no vector level above this one.
    pub fn max_level(mut self, level: Level) -> Self {
        self.dialect.level = level;
        self
    }

    /// The mode that is set.
    pub fn get_mode(self) -> Mode {
        self.dialect.mode
    }

    /// The Python version that is set.
    pub fn get_target(self) -> Target {
        self.dialect.target
    }

    /// The kind of input that is set.
    pub fn get_input(self) -> Input {
        self.dialect.input
    }

    /// The highest vector level that may be used.
    pub fn get_max_level(self) -> Level {
        self.dialect.level
    }

    /// Whether it goes on after an error.
    pub fn recovers(self) -> bool {
        self.dialect.recovers
    }

    /// Whether it gives TYPE_COMMENT and TYPE_IGNORE.
    pub fn gives_type_comments(self) -> bool {
        self.dialect.has_type_comments()
    }

    /// Whether it keeps no tokens.
    pub fn is_errors_only(self) -> bool {
        self.dialect.discards_tokens
    }

    /// Checks that each option that is set has an effect, as a front end should.
    ///
    /// # Errors
    ///
    /// If type comments are asked for in a mode that has none.
    pub fn validated(self) -> Result<Self, UnusedOption> {
        let is_unused = self.dialect.wants_type_comments && !self.gives_type_comments();
        if is_unused { Err(UnusedOption::TypeComments) } else { Ok(self) }
    }

    /// Lexes the bytes of any reader in batches, holding little more than the longest line or token
    /// or, with [recovery](Self::recover), the longest bracket.
    pub fn reader<R: Read>(self, reader: R) -> Reader<R> {
        Reader::new(self.stream(), reader)
    }

    /// Lexes text one line at a time, as for a `readline` callback or a REPL.
    pub fn lines(self) -> Lines {
        Lines::new(self.stream())
    }

    fn stream(self) -> Stream {
        Stream::new(Engine::new(self.dialect), self.dialect)
    }
}
