//! The driver for any `Read`.

use std::io::{self, ErrorKind, Read};
use std::ops::RangeInclusive;

use super::stream::Stream;
use crate::source::lines::end_of_line;
use crate::tokens::Tokens;

/// Reads start small, since most sources are, and double.
const READ_SIZES: RangeInclusive<usize> = 4096..=64 * 1024;

/// Lexes the bytes of a reader in batches. Made by [`Lexer::reader`](crate::Lexer::reader).
///
/// ```
/// let mut reader = pylex::Lexer::new().reader("import os\n".as_bytes());
/// let mut texts = Vec::new();
/// while let Some(batch) = reader.next_batch()? {
///     texts.extend(batch.iter().map(|token| batch.text(token).to_owned()));
/// }
/// assert_eq!(texts, ["utf-8", "import", "os", "\n", ""]);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    stream: Stream,
    reader: R,
    /// Its first `filled` bytes have been read but not lexed.
    buffer: Vec<u8>,
    filled: usize,
    read_size: usize,
}

impl<R: Read> Reader<R> {
    pub(super) fn new(stream: Stream, reader: R) -> Self {
        Self { stream, reader, buffer: Vec::new(), filled: 0, read_size: *READ_SIZES.start() }
    }

    /// Reads up to the next line ends and lexes them. Returns `None` after the batch with
    /// ENDMARKER, or with the error that stops the lexing.
    ///
    /// # Errors
    ///
    /// Those of the reader. Lexical errors are in the batch.
    pub fn next_batch(&mut self) -> io::Result<Option<&Tokens<'static>>> {
        if self.stream.engine.is_done() {
            return Ok(None);
        }
        self.stream.begin_batch();
        let is_first = self.stream.batch.encoding().is_none();
        let (len, is_last) = loop {
            let searched = self.filled;
            if self.read_more()? == 0 || !self.stream.admits(self.filled) {
                break (self.filled, true);
            }
            let bytes = &self.buffer[..self.filled];
            // A cookie may be on the second line.
            let has_enough = |&len: &usize| !is_first || end_of_line(bytes, 0) < len;
            if let Some(len) = whole_lines_len(bytes, searched).filter(has_enough) {
                break (len, false);
            }
        };
        if !self.stream.engine.is_done() {
            if is_first {
                self.stream.begin_bytes(&self.buffer[..len]);
            }
            self.stream.add_bytes(&self.buffer[..len]);
            self.buffer.copy_within(len..self.filled, 0);
            self.filled -= len;
        }
        Ok(Some(self.stream.lex(is_last)))
    }

    fn read_more(&mut self) -> io::Result<usize> {
        let room = self.filled..self.filled + self.read_size;
        self.read_size = (2 * self.read_size).min(*READ_SIZES.end());
        if self.buffer.len() < room.end {
            self.buffer.try_reserve(room.end - self.buffer.len())?;
            self.buffer.resize(room.end, 0);
        }
        loop {
            match self.reader.read(&mut self.buffer[room.clone()]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => return outcome.inspect(|count| self.filled += count),
            }
        }
    }
}

/// The length up to the last line end, if there is one from about `searched` on. A CR at the very
/// end does not count yet, since an LF may follow.
fn whole_lines_len(bytes: &[u8], searched: usize) -> Option<usize> {
    let (bytes, from) = (bytes.strip_suffix(b"\r").unwrap_or(bytes), searched.saturating_sub(1));
    memchr::memrchr2(b'\n', b'\r', &bytes[from..]).map(|at| from + at + 1)
}
