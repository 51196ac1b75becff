//! The BOM and the PEP 263 cookie.

use std::borrow::Cow;
use std::fmt;

use super::codec::Codec;
use super::lines::{end_of_line, is_line_end};
use crate::language::error::{Error, ErrorKind};

pub(crate) const BOM: &[u8] = b"\xEF\xBB\xBF";

/// How a source file is encoded. See [`detect_encoding`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoding {
    name: Cow<'static, str>,
    pub(crate) codec: Codec,
    has_bom: bool,
}

impl Encoding {
    /// The name that the ENCODING token has: `utf-8`, `iso-8859-1` or the cookie's own spelling.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the source starts with a UTF-8 byte order mark.
    pub fn has_bom(&self) -> bool {
        self.has_bom
    }

    /// The encoding of a source without a cookie.
    pub(crate) fn default_for(source: &[u8]) -> Self {
        Self { name: "utf-8".into(), codec: Codec::UTF8, has_bom: source.starts_with(BOM) }
    }

    pub(super) fn bom_len(&self) -> usize {
        if self.has_bom { BOM.len() } else { 0 }
    }

    /// Whether escape sequences change what the bytes after them mean.
    pub(crate) fn has_shifts(&self) -> bool {
        self.codec.has_shifts()
    }

    /// The bytes as text, if they need no decoding.
    pub(crate) fn borrow<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        let is_utf8 = self.codec.is_utf8() || (!self.has_shifts() && bytes.is_ascii());
        is_utf8.then(|| simdutf8::basic::from_utf8(bytes).ok())?
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Finds the encoding of a source file from its BOM and from a cookie on its first two lines.
///
/// Only those lines are needed, and they are not decoded.
///
/// ```
/// let encoding = pylex::detect_encoding(b"#!/usr/bin/python\n# coding: Latin_1\n")?;
/// assert_eq!(encoding.name(), "iso-8859-1");
/// # Ok::<(), pylex::Error>(())
/// ```
///
/// # Errors
///
/// If the codec is unknown, is not offered or contradicts the BOM, or if the file is UTF-16 or UTF-32.
pub fn detect_encoding(source: &[u8]) -> Result<Encoding, Error> {
    if is_wide(source) {
        return Err(Error::on_line(ErrorKind::WideEncoding, 0..0, 1));
    }
    let default = Encoding::default_for(source);
    let mut start = default.bom_len();
    for row in 1..=2 {
        let indent = source[start..].iter().take_while(|b| b" \t\x0C".contains(b)).count();
        if !source.get(start + indent).is_some_and(|&byte| byte == b'#' || is_line_end(byte)) {
            break;
        }
        let end = end_of_line(source, start);
        let Some(spelling) = find_cookie(&source[start..end]) else {
            start = end;
            continue;
        };
        let name = normal_name(spelling);
        let kind = match Codec::lookup(&name) {
            _ if default.has_bom && name != "utf-8" => ErrorKind::EncodingWithBom(name.into()),
            Some(codec) => return Ok(Encoding { name, codec, ..default }),
            None if Codec::is_unsupported(&name) => ErrorKind::UnsupportedEncoding(name.into()),
            None => ErrorKind::UnknownEncoding(name.into()),
        };
        return Err(Error::on_line(kind, start..end, row));
    }
    Ok(default)
}

/// Recovery goes on in UTF-8 if the encoding is not to be had.
pub(crate) fn detect_or_default(source: &[u8]) -> (Encoding, Option<Error>) {
    match detect_encoding(source) {
        Ok(encoding) => (encoding, None),
        Err(error) => (Encoding::default_for(source), Some(error)),
    }
}

/// Wide encodings show in a BOM or, without one, in the zero halves of ASCII characters.
fn is_wide(source: &[u8]) -> bool {
    matches!(
        source,
        [0xFF, 0xFE, ..]
            | [0xFE, 0xFF, ..]
            | [0, 0, 0xFE, 0xFF, ..]
            | [1..128, 0, 1..128, 0, ..]
            | [0, 1..128, 0, 1..128, ..]
    )
}

pub(crate) fn find_cookie(comment: &[u8]) -> Option<&str> {
    memchr::memmem::find_iter(comment, b"coding").find_map(|at| {
        let [b':' | b'=', rest @ ..] = &comment[at + b"coding".len()..] else { return None };
        let rest = &rest[rest.iter().take_while(|b| b" \t".contains(b)).count()..];
        let len =
            rest.iter().take_while(|b| b.is_ascii_alphanumeric() || b"-_.".contains(b)).count();
        str::from_utf8(&rest[..len]).ok().filter(|name| !name.is_empty())
    })
}

/// Emacs appends the kind of line end to a name, as in `utf-8-unix`.
fn normal_name(spelling: &str) -> Cow<'static, str> {
    let folded = spelling.to_ascii_lowercase().replace('_', "-") + "-";
    if folded.starts_with("utf-8-") {
        "utf-8".into()
    } else if ["latin-1-", "iso-8859-1-", "iso-latin-1-"].iter().any(|n| folded.starts_with(n)) {
        "iso-8859-1".into()
    } else {
        spelling.to_owned().into()
    }
}
