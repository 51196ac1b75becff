//! Lexes, checks and parses files in parallel.

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::code::{Code, Origin, Sources};
use super::load::{FileError, Loader, check_refusal};
use super::pull::{InOrder, in_order};
use super::walk::Walk;
#[cfg(feature = "parser")]
use crate::{Checker, ParseResult, Parser, Tree};
use crate::{Lexer, Tokens};

/// What was made of a file or of a notebook's cell, or why the file could not be read.
pub type FromFile<T> = Result<(Origin, T), FileError>;

/// What a [`Walk`] finds.
pub trait Found: Iterator<Item = Result<PathBuf, FileError>> + Send + 'static {}

impl<I: Iterator<Item = Result<PathBuf, FileError>> + Send + 'static> Found for I {}

impl Lexer {
    /// Lexes files, and the Python files of folders, on all cores. They come in order, and a
    /// notebook comes cell by cell.
    ///
    /// # Errors
    ///
    /// If the system gives no thread.
    pub fn lex_paths(
        self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> io::Result<InOrder<FromFile<Tokens<'static>>>> {
        let paths = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self.lex_files(Walk { notebooks: true, ..Walk::default() }.files(paths)?, None)
    }

    /// As [`Self::lex_paths`], for what a [`Walk`] of your own finds, on `threads` threads.
    /// A [refusal](crate::Error::is_refusal) counts as a file that could not be read.
    ///
    /// # Errors
    ///
    /// If the system gives no thread.
    pub fn lex_files(
        self,
        files: impl Found,
        threads: Option<NonZeroUsize>,
    ) -> io::Result<InOrder<FromFile<Tokens<'static>>>> {
        map_files(files, threads, move |code| {
            let tokens = code.lex(self).try_into_owned()?;
            check_refusal(&tokens).map(|()| (weight(&tokens), tokens))
        })
    }
}

#[cfg(feature = "parser")]
impl Checker {
    /// As [`Lexer::lex_files`]. The result of a file with no findings is empty.
    ///
    /// # Errors
    ///
    /// If the system gives no thread.
    pub fn check_files(
        self,
        files: impl Found,
        threads: Option<NonZeroUsize>,
    ) -> io::Result<InOrder<FromFile<Tokens<'static>>>> {
        map_files(files, threads, move |code| {
            let checked = code.check(self);
            check_refusal(&checked)?;
            let is_clean = checked.errors().is_empty() && checked.warnings().is_empty();
            let kept = if is_clean { Tokens::default() } else { checked.try_into_owned()? };
            Ok((weight(&kept), kept))
        })
    }
}

#[cfg(feature = "parser")]
impl Parser {
    /// As [`Lexer::lex_files`], with a tree for each file that parses.
    ///
    /// # Errors
    ///
    /// If the system gives no thread.
    pub fn parse_files(
        self,
        files: impl Found,
        threads: Option<NonZeroUsize>,
    ) -> io::Result<InOrder<FromFile<ParseResult<'static>>>> {
        map_files(files, threads, move |code| match code.parse(self) {
            Ok(tree) => {
                let weight = weight(tree.tokens()) + tree.heap_size();
                Ok((weight, Ok(Tree::try_into_owned(tree)?)))
            }
            Err(tokens) => {
                check_refusal(&tokens)?;
                Ok((weight(&tokens), Err(Box::new(tokens.try_into_owned()?))))
            }
        })
    }
}

fn weight(tokens: &Tokens) -> usize {
    tokens.source().len() + 9 * tokens.len()
}

/// With each result, `work` gives the bytes that it holds.
fn map_files<T: Send + 'static>(
    files: impl Found,
    threads: Option<NonZeroUsize>,
    work: impl Fn(Code) -> io::Result<(usize, T)> + Send + Sync + 'static,
) -> io::Result<InOrder<FromFile<T>>> {
    in_order(files, threads, move |loader: &mut Loader, file, outbox| {
        let outcome = file.and_then(|path| {
            let failure = |cause| FileError { path: path.clone(), cause };
            for code in Sources::of(&path, loader.load(&path)?).map_err(failure)?.iter() {
                let origin = Origin { path: path.clone(), cell: code.cell() };
                match work(code) {
                    Ok((weight, made)) => outbox.send(Ok((origin, made)), weight),
                    Err(cause) => outbox.send(Err(failure(cause)), 0),
                };
            }
            Ok(())
        });
        if let Err(error) = outcome {
            outbox.send(Err(error), 0);
        }
    })
}
