//! Lexes files in parallel.

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::load::{FileError, Loader, check_refusal};
use super::pull::{InOrder, in_order};
use super::walk::Walk;
use crate::{Lexer, Tokens};

/// A file with its tokens and lexical errors, or why it could not be read.
pub type LexedFile = Result<(PathBuf, Tokens<'static>), FileError>;

impl Lexer {
    /// Lexes files, and the Python files of folders, on all cores. They come in order.
    ///
    /// # Errors
    ///
    /// If the system gives no thread.
    pub fn lex_paths(
        self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> io::Result<InOrder<LexedFile>> {
        let paths = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self.lex_files(Walk::default().files(paths)?, None)
    }

    /// As [`Self::lex_paths`], for what a [`Walk`] of your own finds, on `threads` threads.
    ///
    /// # Errors
    ///
    /// If the system gives no thread.
    pub fn lex_files(
        self,
        files: impl Iterator<Item = Result<PathBuf, FileError>> + Send + 'static,
        threads: Option<NonZeroUsize>,
    ) -> io::Result<InOrder<LexedFile>> {
        in_order(files, threads, move |(): &mut (), file, outbox| {
            let lexed = file.and_then(|path| self.lex_file(path));
            let bytes = lexed.as_ref().map_or(0, |(_, it)| it.source().len() + 9 * it.len());
            outbox.send(lexed, bytes);
        })
    }

    /// Reads and lexes one file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, which includes a [refusal](crate::Error::is_refusal).
    pub fn lex_file(self, path: PathBuf) -> LexedFile {
        let tokens = self.lex_owned(Loader::load_owned(&path)?);
        match check_refusal(&tokens) {
            Ok(()) => Ok((path, tokens)),
            Err(cause) => Err(FileError { path, cause }),
        }
    }
}
