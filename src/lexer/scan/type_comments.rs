//! The comments that the parser is fed on request.

use crate::language::token::Kind;
use crate::lexer::raw::{Marker, RawTokens};
use crate::source::window::Window;

/// Narrows each `# type:` comment to its text, and marks it as a type comment.
pub(super) fn mark(window: &Window, raw: &mut RawTokens) {
    for index in 0..raw.len() {
        if raw.entry(index) != Kind::COMMENT.into() {
            continue;
        }
        let span = raw.span(index);
        let after_hash = window.text(span.clone())[1..].trim_start_matches([' ', '\t']);
        let Some(text) = after_hash.strip_prefix("type:") else { continue };
        let text = text.trim_start_matches([' ', '\t']);
        let ends_word = |next: char| next.is_ascii() && !next.is_ascii_alphanumeric();
        let tag =
            text.strip_prefix("ignore").filter(|tag| tag.is_empty() || tag.starts_with(ends_word));
        let marker = tag.map_or(Marker::TypeComment, |_| Marker::TypeIgnore);
        raw.set(index, marker, span.end - tag.unwrap_or(text).len()..span.end);
    }
}
