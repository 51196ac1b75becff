//! Writes strings and bytes as Python's `repr` does.

use std::io::Write;

use super::options::Target;
use super::unicode::is_printable;

/// Returns the number of characters written.
#[inline]
pub(crate) fn push_repr(text: &str, target: Target, out: &mut Vec<u8>) -> usize {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'\\') & (byte != b'\'');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        out.push(b'\'');
        out.extend_from_slice(text.as_bytes());
        out.push(b'\'');
        return text.len() + 2;
    }
    let quote = quote_for(|quote| text.contains(char::from(quote)));
    push_quoted(text.chars().map(u32::from), quote, Some(target), out)
}

/// `holds` says whether the text has a certain quote.
pub(crate) fn quote_for(holds: impl Fn(u8) -> bool) -> u8 {
    if holds(b'\'') && !holds(b'"') { b'"' } else { b'\'' }
}

/// As [`push_repr`]. Without a target, as for bytes, all but ASCII is escaped.
pub(crate) fn push_quoted(
    codes: impl Iterator<Item = u32>,
    quote: u8,
    target: Option<Target>,
    out: &mut Vec<u8>,
) -> usize {
    let (start, mut extra_bytes) = (out.len(), 0);
    out.push(quote);
    for code in codes {
        match (u8::try_from(code), char::from_u32(code).zip(target)) {
            (Ok(byte), _) if byte == b'\\' || byte == quote => out.extend([b'\\', byte]),
            (Ok(byte @ b' '..=b'~'), _) => out.push(byte),
            (_, Some((character, target))) if is_printable(character, target) => {
                out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                extra_bytes += character.len_utf8() - 1;
            }
            _ => push_escape(code, out),
        }
    }
    out.push(quote);
    out.len() - start - extra_bytes
}

pub(crate) fn push_escape(code: u32, out: &mut Vec<u8>) {
    _ = match code {
        0x09 => out.write_all(b"\\t"),
        0x0A => out.write_all(b"\\n"),
        0x0D => out.write_all(b"\\r"),
        ..=0xFF => write!(out, "\\x{code:02x}"),
        0x100..=0xFFFF => write!(out, "\\u{code:04x}"),
        _ => write!(out, "\\U{code:08x}"),
    };
}
