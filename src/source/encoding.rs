//! The BOM and the PEP 263 cookie, and decoding by them.

use std::borrow::Cow;

use super::codec::Codec;
use super::{end_of_line, is_line_end};
use crate::language::error::{Error, ErrorClass, ErrorKind};

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// How a source file is encoded. See [`detect_encoding`].
#[derive(Clone, Debug)]
pub struct Encoding {
    name: Cow<'static, str>,
    codec: Codec,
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

    pub(super) fn borrow<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        self.codec.is_utf8().then(|| simdutf8::basic::from_utf8(bytes).ok())?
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
/// If the codec is unknown or contradicts the BOM, or if the file is UTF-16 or UTF-32.
pub fn detect_encoding(source: &[u8]) -> Result<Encoding, Error> {
    let fail =
        |kind, span, line| Error { kind, class: ErrorClass::SyntaxError, span, line, offset: 0 };
    if is_wide(source) {
        return Err(fail(ErrorKind::WideEncoding, 0..0, 1));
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
            None => ErrorKind::UnknownEncoding(name.into()),
        };
        return Err(fail(kind, start..end, row));
    }
    Ok(default)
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

/// Where decoded text differs from the bytes that it came from, by absolute offset in the text.
#[derive(Clone, Default)]
pub(crate) struct Transcript {
    /// Each byte that did not decode. The text has a NUL in its place, which the engine reports.
    undecodable: Vec<(usize, u8)>,
    /// An offset in the text and the same place in the input, wherever their distance changes.
    landmarks: Vec<(usize, usize)>,
}

impl Transcript {
    /// Appends to `text`, which starts at the absolute offset `origin`.
    pub(super) fn decode(
        &mut self,
        encoding: &Encoding,
        mut bytes: &[u8],
        text: &mut String,
        origin: usize,
    ) {
        text.reserve(bytes.len());
        loop {
            let from = text.len();
            let outcome = encoding.codec.decode(bytes, text);
            if !encoding.codec.is_utf8() {
                self.add_landmarks(encoding.codec, bytes, &text[from..], origin + from);
            }
            let Err(bad) = outcome else { return };
            self.undecodable.push((origin + text.len(), bytes[bad]));
            text.push('\0');
            bytes = &bytes[bad + 1..];
        }
    }

    fn add_landmarks(&mut self, codec: Codec, bytes: &[u8], decoded: &str, absolute: usize) {
        let (input_start, mut consumed) = (self.input_offset(absolute), 0);
        for (offset, character) in decoded.char_indices() {
            let len =
                if bytes[consumed].is_ascii() { 1 } else { codec.char_len(&bytes[consumed..]) };
            consumed += len;
            if len != character.len_utf8() {
                self.landmarks
                    .push((absolute + offset + character.len_utf8(), input_start + consumed));
            }
        }
    }

    pub fn undecodable_at(&self, absolute: usize) -> Option<u8> {
        let index = self.undecodable.binary_search_by_key(&absolute, |entry| entry.0).ok()?;
        Some(self.undecodable[index].1)
    }

    pub fn input_offset(&self, absolute: usize) -> usize {
        let passed = &self.landmarks[..self.landmarks.partition_point(|mark| mark.0 <= absolute)];
        passed.last().map_or(absolute, |&(text, input)| input + (absolute - text))
    }

    pub(super) fn drop_before(&mut self, absolute: usize) {
        self.undecodable.retain(|entry| entry.0 >= absolute);
        let passed = self.landmarks.partition_point(|mark| mark.0 <= absolute);
        self.landmarks.drain(..passed.saturating_sub(1));
    }
}
