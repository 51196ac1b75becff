//! The comments that the parser is fed on request.

use crate::language::token::Kind;
use crate::language::type_comment::TypeComment;
use crate::lexer::raw::{Marker, RawTokens};
use crate::source::window::Window;

/// Narrows each `# type:` comment to its text, and marks it as a type comment.
pub(super) fn mark(window: &Window, raw: &mut RawTokens) {
    for index in 0..raw.len() {
        if raw.entry(index) != Kind::COMMENT.into() {
            continue;
        }
        let span = raw.span(index);
        let (marker, text) = match TypeComment::of(window.text(span.clone())) {
            Some(TypeComment::Type(text)) => (Marker::TypeComment, text),
            Some(TypeComment::Ignore(tag)) => (Marker::TypeIgnore, tag),
            None => continue,
        };
        raw.set(index, marker, span.end - text.len()..span.end);
    }
}
