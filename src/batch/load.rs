//! Reads whole files into a reused buffer.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{ErrorKind, MAX_SOURCE_LEN, Tokens};

/// A larger buffer is not kept for the next file.
const MAX_KEPT_LEN: usize = 16 << 20;

/// A file or folder that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", path.display(), self.reason())]
#[non_exhaustive]
pub struct FileError {
    /// The path, as given or as found.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: io::Error,
}

impl FileError {
    /// The cause in words, without the system's number for it.
    pub fn reason(&self) -> String {
        reason(&self.cause)
    }
}

pub(crate) fn reason(cause: &io::Error) -> String {
    let mut reason = cause.to_string();
    reason.truncate(reason.rfind(" (os error ").unwrap_or(reason.len()));
    reason
}

/// A buffer for one file at a time.
#[derive(Debug, Default)]
pub struct Loader {
    buffer: Vec<u8>,
}

impl Loader {
    /// Reads a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, does not fit in memory, or is larger than [`MAX_SOURCE_LEN`], in which case it is not read.
    pub fn load(&mut self, path: &Path) -> Result<&[u8], FileError> {
        self.read(path).map_err(|cause| FileError { path: path.into(), cause })
    }

    fn read(&mut self, path: &Path) -> io::Result<&[u8]> {
        if self.buffer.capacity() > MAX_KEPT_LEN {
            self.buffer = Vec::new();
        }
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 {
            return self.read_unsized(file);
        }
        // Trusting the size saves the system call that would find the end.
        let len = within_limit(metadata.len())?;
        if self.buffer.len() < len {
            self.buffer = Vec::new();
            self.buffer.try_reserve_exact(len)?;
            self.buffer.resize(len, 0);
        }
        file.read_exact(&mut self.buffer[..len])?;
        Ok(&self.buffer[..len])
    }

    /// Reads all of a pipe or the like.
    pub(crate) fn read_unsized(&mut self, reader: impl Read) -> io::Result<&[u8]> {
        self.buffer.clear();
        within_limit(reader.take(MAX_SOURCE_LEN as u64 + 1).read_to_end(&mut self.buffer)? as u64)?;
        Ok(&self.buffer)
    }
}

/// Treats a source that the lexer has refused as a file that could not be read.
pub(crate) fn check_refusal(tokens: &Tokens) -> io::Result<()> {
    let Some(refusal) = tokens.refusal() else { return Ok(()) };
    let kind = match refusal.kind {
        ErrorKind::TooLarge => io::ErrorKind::FileTooLarge,
        ErrorKind::OutOfMemory => io::ErrorKind::OutOfMemory,
        _ => io::ErrorKind::Unsupported,
    };
    Err(io::Error::new(kind, refusal.kind.clone()))
}

fn within_limit(len: u64) -> io::Result<usize> {
    let len = usize::try_from(len).ok().filter(|&len| len <= MAX_SOURCE_LEN);
    len.ok_or_else(|| io::Error::new(io::ErrorKind::FileTooLarge, ErrorKind::TooLarge))
}
