//! Prepares the tokens for the rules: type comments on request, and the tokens that none may take.

use std::ops::Range;

use super::machine::Machine;
use crate::hardware::memory::{OutOfMemory, push};
use crate::language::token::Kind;
use crate::language::type_comment::TypeComment;
use crate::tokens::Tokens;
use crate::tree::literal::is_name;
use crate::tree::significant::Significant;

/// The code of a token that no rule takes.
pub(super) const NO_TOKEN: u8 = Kind::ERRORTOKEN as u8;
/// How many of those follow the last token.
pub(super) const GUARDS: usize = 2;

/// The tokens, and which of them are `# type: ignore`. Those come after the end.
pub(super) fn prepare(
    tokens: &Tokens,
    has_type_comments: bool,
) -> Result<(Significant, Range<usize>), OutOfMemory> {
    let mut significant = Significant::of(tokens)?;
    let mut ignores = Vec::new();
    if has_type_comments {
        significant = with_type_comments(tokens, &significant, &mut ignores)?;
    }
    if tokens.dialect.recovers {
        drop_faulty_trivia(tokens, &mut significant);
    }
    if tokens.dialect.lexes_diamond() {
        reject_not_equal(tokens, &mut significant, 0, "<>");
    }
    if significant.has_non_ascii_names && tokens.dialect.rejects_disguised_constants() {
        reject_disguised_constants(tokens, &mut significant);
    }
    for _ in 0..GUARDS {
        add(&mut significant, NO_TOKEN, tokens.len().saturating_sub(1))?;
    }
    let first_ignore = significant.codes.len();
    for &index in &ignores {
        add(&mut significant, Kind::TYPE_IGNORE as u8, index)?;
    }
    Ok((significant, first_ignore..first_ignore + ignores.len()))
}

fn add(significant: &mut Significant, code: u8, index: usize) -> Result<(), OutOfMemory> {
    push(&mut significant.codes, code).and_then(|()| push(&mut significant.indices, index as u32))
}

#[cold]
fn with_type_comments(
    tokens: &Tokens,
    plain: &Significant,
    ignores: &mut Vec<usize>,
) -> Result<Significant, OutOfMemory> {
    let mut rest = plain.indices.iter().zip(&plain.codes).peekable();
    let (mut all, mut is_in_statement) = (Significant::default(), false);
    all.has_non_ascii_names = plain.has_non_ascii_names;
    for (index, token) in tokens.iter().enumerate() {
        if let Some((_, &code)) = rest.next_if(|it| *it.0 as usize == index) {
            is_in_statement = token.kind != Kind::NEWLINE;
            add(&mut all, code, index)?;
        } else if token.kind == Kind::COMMENT {
            match TypeComment::of(tokens.text(token)) {
                Some(TypeComment::Ignore(_)) => push(ignores, index)?,
                Some(TypeComment::Type(_)) => {
                    add(&mut all, Kind::TYPE_COMMENT as u8, index)?;
                    // Alone on its line, it ends that line as code would.
                    if !is_in_statement {
                        add(&mut all, Kind::NEWLINE as u8, (index + 1).min(tokens.len() - 1))?;
                    }
                }
                None => {}
            }
        }
    }
    Ok(all)
}

/// Bad indentation, or a bad byte in a comment, does not spoil the statement beside it.
#[cold]
fn drop_faulty_trivia(tokens: &Tokens, significant: &mut Significant) {
    let mut kept = 0;
    for token in 0..significant.codes.len() {
        let is_trivia =
            || matches!(significant.text(tokens, token).trim_ascii().as_bytes(), [] | [b'#', ..]);
        if !(significant.is(token, Kind::ERRORTOKEN) && is_trivia()) {
            significant.codes[kept] = significant.codes[token];
            significant.indices[kept] = significant.indices[token];
            kept += 1;
        }
    }
    significant.codes.truncate(kept);
    significant.indices.truncate(kept);
}

/// `Ｎone` is no keyword, but no name either.
fn reject_disguised_constants(tokens: &Tokens, significant: &mut Significant) {
    let is_constant = |&token: &usize| {
        ["None", "True", "False"].iter().any(|it| is_name(significant.text(tokens, token), it))
    };
    for token in Vec::from_iter(significant.non_ascii_names(tokens).filter(is_constant)) {
        significant.codes[token] = NO_TOKEN;
    }
}

fn reject_not_equal(
    tokens: &Tokens,
    significant: &mut Significant,
    mut from: usize,
    spelling: &str,
) {
    while let Some(ahead) = memchr::memchr(Kind::NOTEQUAL as u8, &significant.codes[from..]) {
        from += ahead + 1;
        if significant.text(tokens, from - 1) == spelling {
            significant.codes[from - 1] = NO_TOKEN;
        }
    }
}

/// From the cursor on, `<>` takes the place of `!=`, as after `from __future__ import barry_as_FLUFL`.
#[cold]
pub(super) fn prefer_diamond(m: &mut Machine) {
    if std::mem::replace(&mut m.prefers_diamond, true) {
        return;
    }
    let (tokens, significant) = (m.tokens, &mut m.significant);
    reject_not_equal(tokens, significant, m.at, "!=");
    // The guards have the text of the last token, which an error can leave to be `<>`.
    let (mut kept, mut token, end) = (m.at, m.at, m.type_ignores.start - GUARDS);
    while token < significant.codes.len() {
        let start = significant.span(tokens, token).start;
        let is_diamond = token < end
            && matches!(significant.kind(token), Kind::LESS | Kind::ERRORTOKEN)
            && tokens.source()[start..].starts_with("<>");
        let len = 1 + usize::from(
            is_diamond
                && significant.is(token + 1, Kind::GREATER)
                && significant.is(token, Kind::LESS),
        );
        significant.codes[kept] =
            if is_diamond { Kind::NOTEQUAL as u8 } else { significant.codes[token] };
        significant.indices[kept] = significant.indices[token];
        (kept, token) = (kept + 1, token + len);
    }
    significant.codes.truncate(kept);
    significant.indices.truncate(kept);
    m.type_ignores = kept - m.type_ignores.len()..kept;
    m.go_to(m.at);
}
