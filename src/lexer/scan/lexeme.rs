//! Completes a match of the DFA to a token, where that takes no state and finds no fault.

use fearless_simd::Simd;

use super::numbers::touches_word;
use super::rules::Rule;
use crate::hardware::vector::find;
use crate::language::token::Kind;
use crate::language::unicode::{first_invalid_in_name, is_surely_name};
use crate::lexer::quotes::{Ending, Quotes};
use crate::source::window::Window;

/// The kind and end of the token that begins with a match of `rule` over `start..end`, or `None`
/// if it needs a closer look.
#[inline(always)]
pub(super) fn ordinary<S: Simd>(
    simd: S,
    window: &Window,
    rule: Rule,
    start: usize,
    end: usize,
) -> Option<(Kind, usize)> {
    match rule {
        Rule::Operator(kind) => Some((kind, end)),
        Rule::Name => Some((Kind::NAME, end)),
        Rule::LineEnd => Some((Kind::NEWLINE, end)),
        Rule::Number(_) if !touches_word(window.bytes, end) => Some((Kind::NUMBER, end)),
        Rule::NonAsciiName if is_valid_name(window, start, end) => Some((Kind::NAME, end)),
        Rule::Comment => Some((Kind::COMMENT, comment_end(simd, window.bytes, start))),
        Rule::String => Some((Kind::STRING, string_end(simd, window.bytes, end - 1)?)),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn comment_end<S: Simd>(simd: S, bytes: &[u8], hash: usize) -> usize {
    find(simd, bytes, hash + 1, [b'\n', b'\r'])
}

/// The end of the string whose first quote is at `quote`, if it is closed within `bytes`.
#[inline(always)]
pub(super) fn string_end<S: Simd>(simd: S, bytes: &[u8], quote: usize) -> Option<usize> {
    let quotes = Quotes::opening_at(bytes, quote);
    match quotes.find_ending(simd, bytes, quote + quotes.len()) {
        Ending::Closed(end) => Some(end),
        _ => None,
    }
}

#[inline(always)]
fn is_valid_name(window: &Window, start: usize, end: usize) -> bool {
    !window.dialect.checks_names()
        || is_surely_name(&window.bytes[start..end])
        || first_invalid_in_name(window.text(start..end), window.dialect.target).is_none()
}
