//! What the parser is fed in place of comments: type comments on request, and nothing else.

use crate::language::token::Kind;
use crate::lexer::raw::{RawTokens, marker};
use crate::source::window::Window;
use crate::tokens::columns::Columns;

/// Narrows each `# type:` comment to its text, and marks it as a type comment.
pub(super) fn mark_type_comments(window: &Window, raw: &mut RawTokens) {
    for index in 0..raw.len {
        if raw.kinds[index] != Kind::COMMENT as u8 {
            continue;
        }
        let after_hash = window.text(raw.span(index))[1..].trim_start_matches([' ', '\t']);
        let Some(text) = after_hash.strip_prefix("type:") else { continue };
        let text = text.trim_start_matches([' ', '\t']);
        let ends_word = |next: char| next.is_ascii() && !next.is_ascii_alphanumeric();
        let tag =
            text.strip_prefix("ignore").filter(|tag| tag.is_empty() || tag.starts_with(ends_word));
        raw.kinds[index] = tag.map_or(marker::TYPE_COMMENT, |_| marker::TYPE_IGNORE);
        raw.starts[index] = raw.ends[index] - tag.unwrap_or(text).len() as u32;
    }
}

/// Removes COMMENT and NL from the tokens from `from` on.
pub(super) fn drop_trivia(tokens: &mut Columns, from: usize) {
    let (kinds, starts, ends) = tokens.slices_mut();
    let mut kept = from;
    for index in from..kinds.len() {
        let kind = kinds[index];
        (kinds[kept], starts[kept], ends[kept]) = (kind, starts[index], ends[index]);
        kept += usize::from((kind != Kind::COMMENT as u8) & (kind != Kind::NL as u8));
    }
    tokens.truncate(kept);
}
