//! Writes a string as Python's `repr` does.

use std::io::Write;

use crate::Target;
use crate::language::unicode::is_printable;

/// Returns the number of characters written.
#[inline]
pub(super) fn push_repr(text: &str, target: Target, out: &mut Vec<u8>) -> usize {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'\\') & (byte != b'\'');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        out.push(b'\'');
        out.extend_from_slice(text.as_bytes());
        out.push(b'\'');
        return text.len() + 2;
    }
    let quote = if text.contains('\'') && !text.contains('"') { b'"' } else { b'\'' };
    let (start, mut extra_bytes) = (out.len(), 0);
    out.push(quote);
    let mut rest = text;
    loop {
        let (plain, special) =
            rest.split_at(rest.bytes().take_while(|&byte| is_plain(byte)).count());
        out.extend_from_slice(plain.as_bytes());
        let Some(character) = special.chars().next() else { break };
        let (bytes, after) = special.split_at(character.len_utf8());
        if character == '\\' || character == char::from(quote) {
            out.extend_from_slice(&[b'\\', character as u8]);
        } else if is_printable(character, target) {
            out.extend_from_slice(bytes.as_bytes());
            extra_bytes += bytes.len() - 1;
        } else {
            push_escape(character, out);
        }
        rest = after;
    }
    out.push(quote);
    out.len() - start - extra_bytes
}

pub(super) fn push_escape(character: char, out: &mut Vec<u8>) {
    _ = match u32::from(character) {
        0x09 => out.write_all(b"\\t"),
        0x0A => out.write_all(b"\\n"),
        0x0D => out.write_all(b"\\r"),
        code @ ..=0xFF => write!(out, "\\x{code:02x}"),
        code @ ..=0xFFFF => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}
