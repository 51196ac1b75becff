//! Finds the comments of a source in every mode, whether or not they have tokens.

use std::ops::Range;

use super::cursor::Cursor;
use crate::language::token::Kind;
use crate::tokens::Tokens;

pub(super) fn comments(tokens: &Tokens) -> impl Iterator<Item = Range<usize>> {
    let (kinds, starts, ends) = tokens.columns();
    let has_tokens = tokens.dialect.keeps_trivia();
    let listed = memchr::memchr_iter(Kind::COMMENT as u8, if has_tokens { kinds } else { &[] });
    let listed = listed.map(|index| starts[index] as usize..ends[index] as usize);
    listed.chain((!has_tokens).then(|| between_tokens(tokens)).into_iter().flatten())
}

/// A comment starts at each `#` that is in no token.
fn between_tokens(tokens: &Tokens) -> impl Iterator<Item = Range<usize>> {
    let (text, mut cursor, mut from) = (tokens.source().as_bytes(), Cursor::new(tokens), 0);
    std::iter::from_fn(move || {
        loop {
            let hash = from + memchr::memchr(b'#', &text[from..])?;
            let token = cursor.token_from(hash)?;
            if token.span().start > hash {
                from = memchr::memchr2(b'\n', b'\r', &text[hash..])
                    .map_or(text.len(), |len| hash + len);
                return Some(hash..from);
            }
            from = token.span().end;
        }
    })
}
