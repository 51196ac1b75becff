//! Runs the Logos DFA, whose rules are in `rules.in.rs`.

use logos::Logos;

use crate::language::dialect::Dialect;
use crate::language::literal::{Literal, NumberForm};
use crate::language::token::Kind;

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

impl Rule {
    /// The kind of template that a match opens, if any.
    #[inline(always)]
    pub fn template(self, dialect: Dialect) -> Option<Literal> {
        match self {
            Rule::FString => Some(Literal::FString),
            Rule::TString if dialect.has_t_strings() => Some(Literal::TString),
            _ => None,
        }
    }
}

/// The rule that matches at `start`, and the end of the match.
#[inline]
pub(super) fn longest_match(bytes: &[u8], start: usize) -> (Rule, usize) {
    let mut lexer = Rule::lexer(&bytes[start..]);
    let rule = lexer.next().and_then(Result::ok).unwrap_or(Rule::Stray);
    (rule, start + lexer.span().end)
}

/// Letters, digits, `_` and any byte of a non-ASCII character.
#[inline]
pub(super) const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The end of the run of word bytes at `from`.
pub(super) fn word_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| is_word_byte(byte)).count()
}
