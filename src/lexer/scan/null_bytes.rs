//! NULs, which also stand for the bytes that did not decode.
//!
//! One is a fault even in a string or a comment, and comes before the tokens of its line. So the
//! engine looks for them ahead of the scan, and ends a window at the start of each such line.

use crate::language::error::{Error, ErrorKind};
use crate::language::token::Kind;
use crate::source::window::Window;
use crate::tokens::columns::Columns;

/// The start of the first line from `from` on that has a NUL, and the offset of that NUL.
#[inline]
pub(crate) fn find(bytes: &[u8], from: usize) -> Option<(usize, usize)> {
    let nul = from + memchr::memchr(0, &bytes[from..])?;
    let line_end = memchr::memrchr2(b'\n', b'\r', &bytes[from..nul]);
    Some((line_end.map_or(from, |at| from + at + 1), nul))
}

#[cold]
pub(crate) fn error(window: &Window, nul: usize) -> Error {
    let source = window.source;
    let like_module = window.dialect.reports_like_module();
    let byte = source.undecodable_at(nul);
    if let (Some(byte), Some(encoding)) = (byte, source.encoding()) {
        let (encoding, line) = (encoding.name().into(), source.position(nul).row);
        return window.error(ErrorKind::Undecodable { encoding, byte, line }, nul..nul + 1, nul);
    }
    let error = window.error(ErrorKind::NullByte { in_string: !like_module }, nul..nul + 1, nul);
    Error { offset: if like_module { 0 } else { error.offset }, ..error }
}

/// Makes ERRORTOKEN of the strings and comments from `from` on that hold a NUL.
#[cold]
pub(crate) fn condemn_tokens(bytes: &[u8], tokens: &mut Columns, from: usize) {
    let (kinds, starts, ends) = tokens.slices_mut();
    let Some(mut nul) = starts.get(from).map(|&start| start as usize) else { return };
    let mut index = from;
    let last_end = ends[ends.len() - 1] as usize;
    while let Some(at) = memchr::memchr(0, &bytes[nul.min(last_end)..last_end]) {
        nul += at;
        index += ends[index..].partition_point(|&end| end as usize <= nul);
        if starts[index] as usize <= nul {
            kinds[index] = Kind::ERRORTOKEN as u8;
        }
        nul += 1;
    }
}
