//! Says whether a source is valid Python, at any of three stages.

use std::fmt;
use std::str::FromStr;

use crate::language::options::{Mode, UnknownName, UnusedOption, spelled_by_name};
use crate::lexer::drivers::Lexer;
use crate::parser::Parser;
use crate::tokens::Tokens;
use crate::validate;

/// How far a check goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// The tokens alone.
    Tokens,
    /// The grammar too, as `ast.parse` does.
    Parse,
    /// All that `compile()` checks.
    #[default]
    Compile,
}

impl Stage {
    /// All of them, in order.
    pub const ALL: &'static [Stage] = &[Stage::Tokens, Stage::Parse, Stage::Compile];

    /// The name that [`FromStr`] accepts, such as `compile`.
    pub const fn name(self) -> &'static str {
        ["tokens", "parse", "compile"][self as usize]
    }
}

spelled_by_name!(Stage);

/// Finds the errors and warnings of sources.
///
/// ```
/// use pylex::{Checker, Lexer, Stage};
///
/// let errors = |stage| Checker::new(Lexer::new(), Some(stage)).unwrap().check("return").errors().len();
/// assert_eq!([Stage::Tokens, Stage::Parse, Stage::Compile].map(errors), [0, 0, 1]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Checker {
    lexer: Lexer,
    stage: Stage,
}

impl Checker {
    /// The lexer gives the target, and whether to recover. With no stage, it is the last one that
    /// the lexer's mode allows: [`Mode::Tokenize`] has only tokens.
    ///
    /// # Errors
    ///
    /// If the mode does not allow the stage.
    pub fn new(lexer: Lexer, stage: Option<Stage>) -> Result<Self, UnusedOption> {
        let last = if lexer.get_mode() == Mode::Tokenize { Stage::Tokens } else { Stage::Compile };
        let stage = Some(stage.unwrap_or(last)).filter(|&stage| stage <= last);
        let stage = stage.ok_or(UnusedOption::Stage)?;
        Ok(Self { lexer: lexer.errors_only(stage == Stage::Tokens), stage })
    }

    /// The stage that it checks to.
    pub fn stage(self) -> Stage {
        self.stage
    }

    /// The lexer that it runs.
    pub fn lexer(self) -> Lexer {
        self.lexer
    }

    /// Checks text. The result has the findings and the source; it need not have the tokens.
    pub fn check(self, source: &str) -> Tokens<'_> {
        self.run(|lexer| lexer.lex(source))
    }

    /// Checks the bytes of a file, decoded as its BOM or cookie says.
    pub fn check_bytes(self, source: &[u8]) -> Tokens<'_> {
        self.run(|lexer| lexer.lex_bytes(source))
    }

    pub(crate) fn run<'a>(self, lex: impl Fn(Lexer) -> Tokens<'a>) -> Tokens<'a> {
        if self.stage == Stage::Tokens {
            return lex(self.lexer);
        }
        let tree = match Parser::with_lexer(self.lexer).run(lex) {
            Ok(tree) => tree,
            Err(tokens) => return *tokens,
        };
        if self.stage == Stage::Parse || !tree.tokens.errors().is_empty() {
            return tree.tokens;
        }
        let (error, doubts) = validate::findings(&tree);
        let mut tokens = tree.tokens;
        tokens.add_warnings(doubts);
        error.into_iter().for_each(|error| tokens.output.replace_errors(vec![error], 0));
        tokens
    }
}
