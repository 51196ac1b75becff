//! Finds the token at an offset, for tools that go through the text from front to back.
//!
//! Such a tool sees comments and blank lines in every mode, whether or not they have tokens.

use crate::language::token::Token;
use crate::tokens::Tokens;

pub(super) struct Cursor<'a> {
    tokens: &'a Tokens<'a>,
    index: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a Tokens) -> Self {
        Self { tokens, index: 0 }
    }

    /// That of the token which it gave last.
    #[cfg(feature = "cli")]
    pub fn index(&self) -> usize {
        self.index
    }

    /// The first token that reaches past `offset`. There is none after an error that stopped the
    /// lexer. Offsets must not go down from call to call.
    #[inline]
    pub fn token_from(&mut self, offset: usize) -> Option<Token> {
        const STRIDE: usize = 32;
        let ends = self.tokens.columns().2;
        let is_passed = |&end: &u32| end as usize <= offset;
        while ends.get(self.index + STRIDE).is_some_and(is_passed) {
            self.index += STRIDE;
        }
        self.index +=
            ends[self.index..ends.len().min(self.index + STRIDE)].partition_point(is_passed);
        self.tokens.get(self.index)
    }
}
