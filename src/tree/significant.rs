//! The tokens as the parser sees them: one byte each, with a code for each keyword and no trivia.

use std::ops::Range;

use crate::language::keyword::Word;
use crate::language::token::Kind;
use crate::machine::memory::OutOfMemory;
use crate::tokens::Tokens;
use crate::tokens::words::BATCH;

#[derive(Clone, Default)]
pub(crate) struct Significant {
    /// Those of the kinds, and then those of the keywords, as `build/rules` numbers them.
    pub codes: Vec<u8>,
    /// Of each in the `Tokens`.
    pub indices: Vec<u32>,
}

pub(crate) const fn code_of(word: Word) -> u8 {
    Kind::ALL.len() as u8 + word as u8
}

impl Significant {
    /// There is room for a few more.
    pub fn of(tokens: &Tokens) -> Result<Self, OutOfMemory> {
        let (mut codes, mut indices, room) = (Vec::new(), Vec::new(), tokens.len() + 4);
        codes.try_reserve_exact(room)?;
        indices.try_reserve_exact(room)?;
        codes.resize(room, 0);
        indices.resize(room, 0);
        let mut len = 0;
        tokens.for_each_batch_of_words(|from, words| {
            const IS_KEPT: [bool; 256] = {
                let mut kept = [true; 256];
                kept[Kind::COMMENT as usize] = false;
                kept[Kind::NL as usize] = false;
                kept[Kind::ENCODING as usize] = false;
                kept
            };
            let mut all = [0; BATCH];
            for ((code, word), &kind) in all.iter_mut().zip(words).zip(&tokens.columns().0[from..]) {
                *code = word.map_or(kind, code_of);
            }
            // Each is written, and then kept or overwritten, which needs no branch.
            let (codes, indices) = (&mut codes[len..][..words.len()], &mut indices[len..][..words.len()]);
            let mut kept = 0;
            for (index, &code) in all[..words.len()].iter().enumerate() {
                (codes[kept], indices[kept]) = (code, (from + index) as u32);
                kept += usize::from(IS_KEPT[usize::from(code)]);
            }
            len += kept;
        });
        codes.truncate(len);
        indices.truncate(len);
        Ok(Self { codes, indices })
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

    pub fn heap_size(&self) -> usize {
        self.codes.capacity() + self.indices.capacity() * size_of::<u32>()
    }
}
