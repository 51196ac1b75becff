//! One source among the files of a run: a whole file, or a cell of a notebook.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::notebook::{Cell, is_notebook, python_cells};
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
        write!(formatter, "{}{}", self.path.display(), cell_suffix(self.cell))
    }
}

/// What follows a path to name a cell.
pub(crate) fn cell_suffix(cell: Option<usize>) -> String {
    cell.map(|cell| format!(":cell {cell}")).unwrap_or_default()
}

/// What a file holds: one source or, if it is a notebook, one for each Python cell.
///
/// ```
/// use pylex::batch::Sources;
///
/// let json = br#"{"cells": [{"cell_type": "code", "source": "x = 1"}]}"#;
/// let sources = Sources::of("a.ipynb".as_ref(), json)?;
/// assert!(sources.iter().map(|code| code.cell()).eq([Some(1)]));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Sources<'a>(Contents<'a>);

#[derive(Debug)]
enum Contents<'a> {
    File(&'a [u8]),
    Notebook(Vec<Cell>),
    OtherKernel,
}

impl<'a> Sources<'a> {
    /// Of the file at `path`, which has these `bytes`.
    ///
    /// # Errors
    ///
    /// As for [`python_cells`].
    pub fn of(path: &Path, bytes: &'a [u8]) -> io::Result<Self> {
        Ok(Self(match is_notebook(path) {
            true => python_cells(bytes)?.map_or(Contents::OtherKernel, Contents::Notebook),
            false => Contents::File(bytes),
        }))
    }

    /// Whether the file is Python. A notebook of another kernel is not, and has no sources.
    pub fn is_python(&self) -> bool {
        !matches!(self.0, Contents::OtherKernel)
    }

    /// The sources, in order.
    pub fn iter(&self) -> impl Iterator<Item = Code<'_>> {
        let (file, cells) = match &self.0 {
            Contents::File(bytes) => (Some(Code::File(bytes)), &[][..]),
            Contents::Notebook(cells) => (None, &cells[..]),
            Contents::OtherKernel => (None, &[][..]),
        };
        file.into_iter().chain(cells.iter().map(Code::Cell))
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

    /// In a notebook, the [number](Cell::number) of its cell.
    pub fn cell(self) -> Option<usize> {
        if let Self::Cell(cell) = self { Some(cell.number) } else { None }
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
