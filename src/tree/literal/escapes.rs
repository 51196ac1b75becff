//! Reads the text of one string token, or of one piece of a template.

use super::character_names::character;
use crate::language::grammar_error::LiteralError;
use crate::language::options::Target;
use crate::source::lines::line_end_len;

#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    /// Without prefix and quotes.
    pub body: &'a str,
    pub is_raw: bool,
    pub is_bytes: bool,
}

/// A part of a piece's value.
pub(super) enum Unit<'a> {
    Verbatim(&'a str),
    /// A code point, which may be a surrogate, or a byte.
    Code(u32),
}

impl<'a> Piece<'a> {
    /// Of a STRING token.
    pub fn of_string(text: &'a str) -> Self {
        let (prefix, quoted) =
            text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        let quotes =
            if quoted.len() >= 6 && quoted.as_bytes()[1] == quoted.as_bytes()[0] { 3 } else { 1 };
        let has = |letter: u8| prefix.bytes().any(|byte| byte.eq_ignore_ascii_case(&letter));
        Self {
            body: &quoted[quotes..quoted.len() - quotes],
            is_raw: has(b'r'),
            is_bytes: has(b'b'),
        }
    }

    pub fn of_template(body: &'a str, is_raw: bool) -> Self {
        Self { body, is_raw, is_bytes: false }
    }

    /// Whether a template with this START token is raw.
    pub fn opens_raw(start: &str) -> bool {
        start.bytes().any(|byte| byte.eq_ignore_ascii_case(&b'r'))
    }

    /// Whether its value has any text.
    pub fn check(self, target: Target) -> Result<bool, LiteralError> {
        if self.is_bytes && !self.body.is_ascii() {
            return Err(LiteralError::NonAsciiBytes);
        }
        let mut has_text = false;
        self.read(target, |_| has_text = true).map(|()| has_text).map_err(|at| self.bad_escape(at))
    }

    /// CPython counts positions in a copy that spells out each character beyond ASCII in ten bytes.
    #[cold]
    fn bad_escape(self, at: usize) -> LiteralError {
        let width = |text: &str| -> usize {
            let spelled = |(at, it): (usize, char)| match it {
                '\r' if text[at..].starts_with("\r\n") => 0,
                '\\' if text[at + 1..].starts_with(|next: char| !next.is_ascii()) => 6,
                _ => {
                    if it.is_ascii() {
                        1
                    } else {
                        10
                    }
                }
            };
            text.char_indices().map(spelled).sum()
        };
        let (first, text) = (width(&self.body[..at]), &self.body[at + 2..]);
        let digits = |most| text.bytes().take(most).take_while(u8::is_ascii_hexdigit).count();
        let (len, reason) = match self.body.as_bytes()[at + 1] {
            _ if self.is_bytes => return LiteralError::BytesEscape(first),
            b'x' => (digits(2), "truncated \\xXX escape"),
            b'u' => (digits(4), "truncated \\uXXXX escape"),
            b'U' if digits(8) == 8 => (8, "illegal Unicode character"),
            b'U' => (digits(8), "truncated \\UXXXXXXXX escape"),
            _ => match (text.starts_with('{'), text.find('}')) {
                (true, Some(end @ 2..)) => (width(&text[..=end]), "unknown Unicode character name"),
                (true, end) => (end.unwrap_or(width(text)), "malformed \\N character escape"),
                _ => (0, "malformed \\N character escape"),
            },
        };
        LiteralError::Escape { first, last: first + 1 + len, reason }
    }

    /// The first escape that Python warns of, without its backslash, and where that is in the body.
    pub(super) fn first_doubt(self, target: Target) -> Option<(usize, &'a str)> {
        let mut from = if self.is_raw { self.body.len() } else { 0 };
        loop {
            let at = from + self.body[from..].find('\\')?;
            let text = &self.body[at + 1..];
            let (code, len) = self.escape(text, target)?;
            let is_octal = text.starts_with(|it: char| it.is_ascii_digit());
            match text.chars().next()? {
                next if len == 0 && next.is_ascii() => return Some((at, &text[..1])),
                _ if is_octal && code > Some(0o377) => return Some((at, &text[..len])),
                _ => from = at + 1 + len,
            }
        }
    }

    /// Gives its value in parts, none of them empty. Fails with the offset of a malformed escape.
    pub(super) fn read(self, target: Target, mut give: impl FnMut(Unit<'a>)) -> Result<(), usize> {
        let (mut rest, special) = (self.body, if self.is_raw { b'\r' } else { b'\\' });
        while !rest.is_empty() {
            let len = match memchr::memchr2(special, b'\r', rest.as_bytes()).unwrap_or(rest.len()) {
                0 if rest.starts_with('\r') => {
                    give(Unit::Verbatim("\n"));
                    line_end_len(rest.as_bytes(), 0)
                }
                0 => {
                    let (code, len) =
                        self.escape(&rest[1..], target).ok_or(self.body.len() - rest.len())?;
                    code.into_iter().for_each(|code| give(Unit::Code(code)));
                    1 + len
                }
                len => {
                    give(Unit::Verbatim(&rest[..len]));
                    len
                }
            };
            rest = &rest[len..];
        }
        Ok(())
    }

    /// What a backslash before `text` stands for, and how much of `text` it takes along.
    fn escape(self, text: &str, target: Target) -> Option<(Option<u32>, usize)> {
        let hexadecimal = |len: usize| {
            let digits =
                text.get(1..=len).filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))?;
            let code = u32::from_str_radix(digits, 16).ok().filter(|&it| it <= char::MAX.into())?;
            Some((code, 1 + len))
        };
        let (code, len) = match text.as_bytes().first().copied().unwrap_or_default() {
            b'\n' | b'\r' => return Some((None, line_end_len(text.as_bytes(), 0))),
            byte @ (b'\\' | b'\'' | b'"') => (byte.into(), 1),
            b'a' => (0x07, 1),
            b'b' => (0x08, 1),
            b't' => (0x09, 1),
            b'n' => (0x0A, 1),
            b'v' => (0x0B, 1),
            b'f' => (0x0C, 1),
            b'r' => (0x0D, 1),
            b'0'..=b'7' => {
                let len = text.bytes().take(3).take_while(|it| matches!(it, b'0'..=b'7')).count();
                (u32::from_str_radix(&text[..len], 8).ok()?, len)
            }
            b'x' => hexadecimal(2)?,
            b'u' if !self.is_bytes => hexadecimal(4)?,
            b'U' if !self.is_bytes => hexadecimal(8)?,
            b'N' if !self.is_bytes => {
                let (name, _) = text[1..].strip_prefix('{')?.split_once('}')?;
                (character(name, target)?.into(), name.len() + 3)
            }
            // An unknown escape keeps its backslash.
            _ => (b'\\'.into(), 0),
        };
        Some((Some(code), len))
    }
}
