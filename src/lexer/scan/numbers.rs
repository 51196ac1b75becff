//! Judges the numbers that are malformed or that touch a word.

use std::ops::Range;

use super::rules::{Rule, is_word_byte, word_end};
use crate::language::error::{ErrorKind, WarningKind};
use crate::language::literal::NumberForm;
use crate::language::token::Kind;
use crate::lexer::raw::Sink;
use crate::source::window::Window;

/// Whether an ASCII word follows the number that ends at `end`. CPython lets `1é` pass.
#[inline(always)]
pub(super) fn touches_word(bytes: &[u8], end: usize) -> bool {
    bytes.get(end).is_some_and(|&byte| byte.is_ascii() && is_word_byte(byte))
}

/// Pushes a token or a fault for a match of one of the number rules, and returns its end.
pub(super) fn judge(window: &Window, rule: Rule, span: Range<usize>, sink: &mut Sink) -> usize {
    let (bytes, last) = (window.bytes, span.end - 1);
    // CPython tries for an exponent first, so `012else` escapes the check for leading zeros.
    let rule = match bytes.get(span.end) {
        Some(b'e' | b'E') if rule == Rule::LeadingZeros => Rule::Number(NumberForm::Decimal),
        _ => rule,
    };
    let fault = match rule {
        Rule::UnfinishedNumber(base) => Some((ErrorKind::InvalidNumber(base), last)),
        Rule::BadDigit(base) => {
            Some((ErrorKind::InvalidDigit { digit: bytes[last].into(), base }, last))
        }
        _ if !window.dialect.checks_numbers() => None,
        Rule::Number(base) if may_follow_number(&bytes[span.end..]) => {
            let kind = WarningKind::KeywordAfterNumber(base);
            sink.findings.warnings.push(window.warning(kind, span.clone(), last));
            None
        }
        Rule::Number(base) => Some((ErrorKind::InvalidNumber(base), last)),
        _ => Some((ErrorKind::LeadingZeros, span.start)),
    };
    let Some((kind, blamed)) = fault else {
        sink.push(Kind::NUMBER, span.clone());
        return span.end;
    };
    // One fault covers the whole of `10L`.
    let faulty = span.start..word_end(bytes, span.end);
    sink.reject(window.error(kind, faulty.clone(), blamed), faulty.clone());
    faulty.end
}

/// Whether `rest` starts with a word that old code puts right after a number, as in `1if x else y`.
/// CPython compares only two letters of those that start with `i`.
fn may_follow_number(rest: &[u8]) -> bool {
    let is_whole = |word: &[u8]| {
        rest.strip_prefix(word)
            .is_some_and(|after| !after.first().copied().is_some_and(is_word_byte))
    };
    matches!(rest, [b'i', b'f' | b'n' | b's', ..])
        || ["and", "else", "for", "or", "not"].iter().any(|word| is_whole(word.as_bytes()))
}
