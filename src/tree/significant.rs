//! The tokens as the parser sees them: one byte each, with a code for each keyword and no trivia.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask8x64};

use crate::hardware::memory::OutOfMemory;
use crate::hardware::offsets::write_offsets;
use crate::hardware::vector::{BLOCK, any_of, below, load, load_padded};
use crate::language::keyword::Word;
use crate::language::token::Kind;
use crate::tokens::Tokens;

#[derive(Clone, Default)]
pub(crate) struct Significant {
    /// Those of the kinds, and then those of the keywords, as `build/rules` numbers them.
    pub codes: Vec<u8>,
    /// Of each in the `Tokens`.
    pub indices: Vec<u32>,
    pub has_non_ascii_names: bool,
}

pub(crate) const fn code_of(word: Word) -> u8 {
    Kind::ALL.len() as u8 + word as u8
}

impl Significant {
    /// There is room for a few more.
    pub fn of(tokens: &Tokens) -> Result<Self, OutOfMemory> {
        let (mut significant, room) = (Self::default(), tokens.len() + BLOCK);
        significant.codes.try_reserve_exact(room)?;
        significant.indices.try_reserve_exact(room)?;
        dispatch!(tokens.dialect.level.instructions_or_baseline(), simd => significant.fill(simd, tokens));
        let has_non_ascii_names = significant.non_ascii_names(tokens).next().is_some();
        Ok(Self { has_non_ascii_names, ..significant })
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, tokens: &Tokens) {
        let kinds = tokens.columns().0;
        self.codes.resize(kinds.len() + BLOCK, 0);
        self.indices.resize(kinds.len() + BLOCK, 0);
        let mut len = 0;
        for base in (0..kinds.len()).step_by(BLOCK) {
            let (block, mut words) = (load_padded(simd, kinds, base), [None; BLOCK]);
            tokens.find_words(block, base, &mut words);
            let mut codes = block.to_array();
            for (code, word) in codes.iter_mut().zip(words) {
                *code = word.map_or(*code, code_of);
            }
            let kept =
                !any_of(block, Kind::TRIVIA.map(|kind| kind as u8)) & below(kinds.len() - base);
            let packed = load(simd, &codes, 0).compress(mask8x64::from_bitmask(simd, kept));
            packed.store_slice(&mut self.codes[len..len + BLOCK]);
            write_offsets(simd, kept, base as u32, &mut self.indices[len..len + BLOCK]);
            len += kept.count_ones() as usize;
        }
        self.codes.truncate(len);
        self.indices.truncate(len);
    }

    #[inline]
    pub fn is(&self, token: usize, kind: Kind) -> bool {
        self.codes[token] == kind as u8
    }

    /// NAME for a keyword.
    #[inline]
    pub fn kind(&self, token: usize) -> Kind {
        Kind::ALL.get(usize::from(self.codes[token])).copied().unwrap_or(Kind::NAME)
    }

    #[inline]
    pub fn span(&self, tokens: &Tokens, token: usize) -> Range<usize> {
        let (index, (_, starts, ends)) = (self.indices[token] as usize, tokens.columns());
        starts[index] as usize..ends[index] as usize
    }

    #[inline]
    pub fn text<'t>(&self, tokens: &'t Tokens, token: usize) -> &'t str {
        &tokens.source()[self.span(tokens, token)]
    }

    /// The names that NFKC could change. The search is in the text, where they are rare.
    pub fn non_ascii_names(&self, tokens: &Tokens) -> impl Iterator<Item = usize> {
        const STRETCH: usize = 256;
        const STRIDE: usize = 32;
        let (source, starts, mut from) = (tokens.source().as_bytes(), tokens.columns().1, 0);
        let mut next = 0;
        let holders = std::iter::from_fn(move || {
            let stretch = from
                + STRETCH * source.get(from..)?.chunks(STRETCH).position(|it| !it.is_ascii())?;
            let at = stretch + source[stretch..].iter().position(|byte| !byte.is_ascii())?;
            let is_passed = |&it: &u32| starts[it as usize] as usize <= at;
            while self.indices.get(next + STRIDE).is_some_and(is_passed) {
                next += STRIDE;
            }
            next += self.indices[next..].iter().take_while(|it| is_passed(it)).count();
            from = self.indices.get(next).map_or(usize::MAX, |&it| starts[it as usize] as usize);
            Some(next.checked_sub(1))
        });
        holders
            .flatten()
            .filter(|&token| self.is(token, Kind::NAME) && !self.text(tokens, token).is_ascii())
    }

    pub fn heap_size(&self) -> usize {
        self.codes.capacity() + self.indices.capacity() * size_of::<u32>()
    }
}
