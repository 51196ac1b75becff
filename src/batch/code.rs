//! One source among the files of a run: a whole file, or a cell of a notebook.

use std::fmt;
use std::path::PathBuf;

use super::notebook::Cell;
#[cfg(feature = "parser")]
use crate::{Checker, ParseResult, Parser};
use crate::{Input, Lexer, Tokens};

/// Where a source is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Origin {
    /// The file, as given or as found.
    pub path: PathBuf,
    /// In a notebook, the [number](Cell::number) of the cell.
    pub cell: Option<usize>,
}

/// As `a.py` or `a.ipynb:cell 3`.
impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.cell.map_or(Ok(()), |cell| write!(formatter, ":cell {cell}"))
    }
}

/// A source, and how it is to be read.
#[derive(Clone, Copy, Debug)]
pub enum Code<'a> {
    /// Bytes, decoded as their BOM or cookie says.
    File(&'a [u8]),
    /// Text, read as [`Input::Cell`].
    Cell(&'a Cell),
}

impl<'a> Code<'a> {
    /// All of it.
    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::File(bytes) => bytes,
            Self::Cell(cell) => cell.source.as_bytes(),
        }
    }

    /// Its tokens.
    pub fn lex(self, lexer: Lexer) -> Tokens<'a> {
        match self {
            Self::File(bytes) => lexer.lex_bytes(bytes),
            Self::Cell(cell) => lexer.input(Input::Cell).lex(&cell.source),
        }
    }

    /// Its findings.
    #[cfg(feature = "parser")]
    pub fn check(self, checker: Checker) -> Tokens<'a> {
        checker.run(|lexer| self.lex(lexer))
    }

    /// Its tree.
    ///
    /// # Errors
    ///
    /// As for [`Parser::parse_or_tokens`].
    #[cfg(feature = "parser")]
    pub fn parse(self, parser: Parser) -> ParseResult<'a> {
        parser.run(|lexer| self.lex(lexer))
    }
}
