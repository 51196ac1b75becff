//! Judges the numbers that are malformed or that touch a word.

use std::ops::Range;

use fearless_simd::Simd;

use super::rules::{Rule, is_word_byte, word_end};
use super::{Found, Scan};
use crate::language::error::{ErrorKind, WarningKind};
use crate::language::literal::NumberForm;
use crate::language::token::Kind;
use crate::lexer::fault::{Cause, Doubt};

/// Whether an ASCII word follows the number that ends at `end`. CPython lets `1é` pass.
#[inline(always)]
pub(super) fn touches_word(bytes: &[u8], end: usize) -> bool {
    bytes.get(end).is_some_and(|&byte| byte.is_ascii() && is_word_byte(byte))
}

impl<S: Simd> Scan<'_, S> {
    /// Takes or rejects a match of one of the number rules.
    pub(super) fn judge_number(&mut self, rule: Rule, span: Range<usize>) -> Found {
        let (bytes, last) = (self.window.bytes, span.end - 1);
        // CPython tries for an exponent first, so `012else` escapes the check for leading zeros.
        let rule = match bytes.get(span.end) {
            Some(b'e' | b'E') if rule == Rule::LeadingZeros => Rule::Number(NumberForm::Decimal),
            _ => rule,
        };
        let cause = match rule {
            Rule::UnfinishedNumber(form) => Cause::At(ErrorKind::InvalidNumber(form), last),
            Rule::BadDigit(base) => {
                Cause::At(ErrorKind::InvalidDigit { digit: bytes[last].into(), base }, last)
            }
            _ if !self.window.dialect.checks_numbers() => return self.take(Kind::NUMBER, span),
            Rule::Number(form) if may_follow_number(&bytes[span.end..]) => {
                let kind = WarningKind::KeywordAfterNumber(form);
                self.scratch.raw.push_doubt(Doubt { kind, span: span.clone() });
                return self.take(Kind::NUMBER, span);
            }
            Rule::Number(form) => Cause::At(ErrorKind::InvalidNumber(form), last),
            _ => Cause::At(ErrorKind::LeadingZeros, span.start),
        };
        // One fault covers the whole of `10L`.
        self.reject(cause, span.start..word_end(bytes, span.end))
    }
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
