//! The ways in. Each feeds the same engine, and all give the same tokens.

mod lines;
mod reader;
mod stream;

use std::borrow::Cow;
use std::io::Read;

pub use self::lines::Lines;
pub use self::reader::Reader;
use self::stream::Stream;
use crate::language::dialect::Dialect;
use crate::language::error::{Error, ErrorKind, MAX_SOURCE_LEN};
use crate::language::options::{Input, Mode, Target};
use crate::lexer::engine::Engine;
use crate::lexer::recovery;
use crate::machine::vector::Level;
use crate::source::Source;
use crate::source::encoding::{Encoding, detect_encoding};
use crate::tokens::Tokens;
use crate::tokens::columns::STRIDE;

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
    // Lexing in place spares copies of the result, which show on one-line sources.
    let lexer = Lexer::new();
    let mut result = Ok(Tokens::new(Source::from_text(source), lexer.dialect));
    if let Ok(tokens) = &mut result {
        lexer.run(tokens, None);
        if let Some(error) = tokens.errors().first() {
            result = Err(error.clone());
        }
    }
    result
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Lexer {
    dialect: Dialect,
    level: Level,
}

impl Default for Lexer {
    #[inline]
    fn default() -> Self {
        Self { dialect: Dialect::default(), level: Level::Avx512 }
    }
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

    /// Uses no vector level above this one.
    pub fn max_level(mut self, level: Level) -> Self {
        self.level = level;
        self
    }

    /// Lexes text. A BOM or a cookie means nothing here, and there is no ENCODING token.
    #[inline]
    pub fn lex(self, source: &str) -> Tokens<'_> {
        let mut tokens = Tokens::new(Source::from_text(source), self.dialect);
        self.run(&mut tokens, None);
        tokens
    }

    /// Lexes the bytes of a file, decoded as its BOM or cookie says. UTF-8 is not copied.
    ///
    /// ```
    /// let tokens = pylex::Lexer::new().lex_bytes(b"# coding: latin-1\ncaf\xE9 = 1\n");
    /// assert_eq!(tokens.text(tokens.get(0).unwrap()), "iso-8859-1");
    /// assert_eq!(tokens.text(tokens.get(3).unwrap()), "café");
    /// ```
    pub fn lex_bytes(self, source: &[u8]) -> Tokens<'_> {
        if source.len() > MAX_SOURCE_LEN {
            let mut tokens = Tokens::new(Source::default(), self.dialect);
            tokens.output.refuse(Error::on_line(ErrorKind::TooLarge, 0..0, 1));
            return tokens;
        }
        let (encoding, error) = detect_or_default(source);
        let mut tokens = Tokens::new(Source::from_bytes(source, encoding), self.dialect);
        self.run(&mut tokens, error);
        tokens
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
        Stream::new(Engine::new(self.dialect, self.level), self.dialect)
    }

    fn run(self, tokens: &mut Tokens, encoding_error: Option<Error>) {
        let Tokens { source, output, .. } = tokens;
        if source.text().len() > MAX_SOURCE_LEN {
            *source = Source::default();
            output.refuse(Error::on_line(ErrorKind::TooLarge, 0..0, 1));
            return;
        }
        let mut engine = Engine::new(self.dialect, self.level);
        if source.encoding().is_some() {
            engine.begin_bytes(source, encoding_error);
        }
        match self.dialect.recovers {
            true => recovery::finish(&mut engine, source, output),
            false => engine.finish(source, output),
        }
        if output.tokens.spare() > output.tokens.len() / 8 + 4 * STRIDE {
            output.tokens.set_spare(0);
        }
    }
}

impl Tokens<'_> {
    /// These tokens with COMMENT and NL, which means lexing again if the mode dropped them.
    pub(crate) fn with_trivia(&self) -> Cow<'_, Self> {
        if self.dialect.keeps_trivia() {
            return Cow::Borrowed(self);
        }
        let lexer = Lexer { dialect: self.dialect, ..Lexer::new() }.mode(Mode::Full);
        let mut tokens = Tokens::new(self.source.clone(), lexer.dialect);
        lexer.run(&mut tokens, None);
        Cow::Owned(tokens)
    }
}

/// Recovery goes on in UTF-8 if the encoding is not to be had.
fn detect_or_default(source: &[u8]) -> (Encoding, Option<Error>) {
    match detect_encoding(source) {
        Ok(encoding) => (encoding, None),
        Err(error) => (Encoding::default_for(source), Some(error)),
    }
}
