//! The parser: generated from `Grammar/python.gram`, over a small machine that builds the tree.

mod checks;
mod climb;
#[cfg(test)]
mod coverage;
mod diagnosis;
mod echoes;
mod feed;
mod machine;
mod pointing;
mod recovery;
mod rules;
mod suspicions;
mod targets;
mod template_text;
mod verdict;
mod warnings;
mod wording;

use std::fmt;
use std::str::FromStr;

use self::echoes::without_echoes;
use self::verdict::Parts;
use crate::hardware::vector::Level;
use crate::language::error::{Error, ErrorKind};
use crate::language::options::{Input, Mode, Target, UnknownName, spelled_by_name};
use crate::lexer::drivers::Lexer;
use crate::tokens::Tokens;
use crate::tree::Tree;

/// Parses `source` as a module of Python 3.14.
///
/// ```
/// let tree = pylex::parse("import os, sys\n")?;
/// assert!(tree.all::<pylex::ast::Alias>().map(|alias| alias.name()).eq(["os", "sys"]));
/// assert_eq!(pylex::parse("x = = 1").unwrap_err().offset, 5);
/// # Ok::<(), pylex::Error>(())
/// ```
///
/// # Errors
///
/// If `ast.parse` rejects it.
#[inline]
pub fn parse(source: &str) -> Result<Tree<'_>, Error> {
    Parser::new().parse(source)
}

/// What a source is to be, like the `mode` of `ast.parse`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Start {
    /// A `Module`.
    #[default]
    Exec,
    /// One statement at a prompt: an `Interactive`.
    Single,
    /// An `Expression`.
    Eval,
    /// The signature in a type comment, such as `(int) -> str`: a `FunctionType`.
    FuncType,
}

impl Start {
    /// All of them, in the order of the grammar's `start` line.
    pub const ALL: &'static [Start] = &[Start::Exec, Start::Single, Start::Eval, Start::FuncType];

    /// The name in Python, which [`FromStr`] accepts.
    pub const fn name(self) -> &'static str {
        ["exec", "single", "eval", "func_type"][self as usize]
    }
}

spelled_by_name!(Start);

/// A set of options, and the ways to parse with them.
///
/// ```
/// use pylex::{Parser, Target};
///
/// let source = "type Pair[T = int] = tuple[T, T]";
/// assert!(Parser::new().target(Target::Py313).parse(source).is_ok());
/// assert!(Parser::new().target(Target::Py312).parse(source).is_err());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Parser {
    lexer: Lexer,
    start: Start,
    has_type_comments: bool,
    warns: bool,
}

impl Parser {
    /// The default options.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the Python version to match.
    pub fn target(self, target: Target) -> Self {
        Self { lexer: self.lexer.target(target), ..self }
    }

    /// Sets what the source is to be.
    pub fn start(self, start: Start) -> Self {
        let is_expression = matches!(start, Start::Eval | Start::FuncType);
        let input = if is_expression { Input::Expression } else { Input::File };
        Self { lexer: self.lexer.input(input), start, ..self }
    }

    /// Reads `# type:` comments into the tree. One that is out of place is then an error.
    pub fn type_comments(self, has_type_comments: bool) -> Self {
        Self { has_type_comments, ..self }
    }

    /// Goes on after an error: a faulty statement of a module becomes an `Error` node, and the
    /// errors are in the tree's [tokens](Tree::tokens).
    pub fn recover(self, recover: bool) -> Self {
        Self { lexer: self.lexer.recover(recover), ..self }
    }

    /// Also looks for what `ast.parse` warns of beyond the lexer, such as the escape in `"\d"`.
    /// Warnings are in the tree's [tokens](Tree::tokens).
    pub fn warnings(self, warns: bool) -> Self {
        Self { warns, ..self }
    }

    /// Uses no vector level above this one.
    pub fn max_level(self, level: Level) -> Self {
        Self { lexer: self.lexer.max_level(level), ..self }
    }

    /// The Python version that is set.
    pub fn get_target(self) -> Target {
        self.lexer.get_target()
    }

    /// What the source is to be.
    pub fn get_start(self) -> Start {
        self.start
    }

    /// Parses text. A BOM or a cookie means nothing here.
    ///
    /// # Errors
    ///
    /// If `ast.parse` rejects it, or it is [refused](Error::is_refusal).
    #[inline]
    pub fn parse(self, source: &str) -> Result<Tree<'_>, Error> {
        self.parse_or_tokens(source).map_err(|tokens| tokens.errors()[0].clone())
    }

    /// Parses the bytes of a file, decoded as its BOM or cookie says.
    ///
    /// # Errors
    ///
    /// As for [`Self::parse`].
    pub fn parse_bytes(self, source: &[u8]) -> Result<Tree<'_>, Error> {
        self.parse_bytes_or_tokens(source).map_err(|tokens| tokens.errors()[0].clone())
    }

    /// As [`Self::parse`], for callers that show the faulty line.
    ///
    /// # Errors
    ///
    /// The tokens so far, which hold the one error and the text that it refers to.
    #[inline]
    pub fn parse_or_tokens(self, source: &str) -> ParseResult<'_> {
        self.run(|lexer| lexer.lex(source))
    }

    /// The same for [`Self::parse_bytes`].
    ///
    /// # Errors
    ///
    /// As for [`Self::parse_or_tokens`].
    pub fn parse_bytes_or_tokens(self, source: &[u8]) -> ParseResult<'_> {
        self.run(|lexer| lexer.lex_bytes(source))
    }

    pub(crate) fn with_lexer(lexer: Lexer) -> Self {
        Self { lexer: lexer.mode(Mode::Full), warns: true, ..Self::default() }
    }

    /// Most sources are valid, so recovery comes second.
    #[inline]
    pub(crate) fn run<'a>(self, lex: impl Fn(Lexer) -> Tokens<'a>) -> ParseResult<'a> {
        self.parse_strictly(lex(self.lexer.for_parser())).or_else(|faulty| {
            if !self.lexer.recovers() || self.start != Start::Exec || faulty.refusal().is_some() {
                return Err(faulty);
            }
            let first = faulty.errors()[0].clone();
            drop(faulty);
            self.parse_past(first, lex(self.lexer))
        })
    }

    fn parse_strictly(self, tokens: Tokens<'_>) -> ParseResult<'_> {
        let (tree, ..) = self.build(tokens)?;
        let is_checked = tree.tokens.dialect.parser_checks_features();
        match is_checked.then(|| tree.unknown_feature()).flatten() {
            None => Ok(tree),
            Some((span, cause)) => {
                let error = tree.tokens.error_over(span, ErrorKind::Compile(cause));
                Err(failure(tree.tokens, error))
            }
        }
    }

    #[cold]
    fn parse_past(self, first: Error, tokens: Tokens<'_>) -> ParseResult<'_> {
        // Without the index, each error would count the lines before it.
        _ = tokens.index_rows();
        let (mut tree, mut errors, omitted) = self.build(tokens)?;
        errors.extend_from_slice(tree.tokens.errors());
        let errors = without_echoes(first, errors, &tree.tokens.source);
        tree.tokens.output.replace_errors(errors, omitted + tree.tokens.omitted_errors());
        Ok(tree)
    }

    /// With the tree come the errors that recovery has got past, and how many more there were.
    #[inline]
    fn build(self, tokens: Tokens<'_>) -> Result<(Tree<'_>, Vec<Error>, usize), Box<Tokens<'_>>> {
        match verdict::of(&tokens, rules::STARTS[self.start as usize], self.has_type_comments) {
            Ok(Parts { significant, records, len, errors, omitted }) => {
                let mut tree = Tree { tokens, significant, records, len };
                if self.warns {
                    tree.tokens.add_warnings(warnings::of(&tree));
                }
                Ok((tree, errors, omitted))
            }
            Err(error) => Err(failure(tokens, *error)),
        }
    }
}

/// A tree, or the tokens, which hold the one error and the text that it refers to.
pub type ParseResult<'a> = Result<Tree<'a>, Box<Tokens<'a>>>;

fn failure(mut tokens: Tokens<'_>, error: Error) -> Box<Tokens<'_>> {
    tokens.output.replace_errors(vec![error], 0);
    Box::new(tokens)
}
