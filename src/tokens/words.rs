//! Says which keyword each token is.

use std::iter::FusedIterator;
use std::ops::Range;

use fearless_simd::{Simd, dispatch, u8x64};

use crate::hardware::vector::{BLOCK, Bits, Level, any_of, load_padded};
use crate::language::keyword::{Keyword, Word, WordTable};
use crate::language::options::Target;
use crate::language::token::{Kind, Token};
use crate::tokens::Tokens;

impl Tokens<'_> {
    /// Which keyword of the target a token is, if any. For all tokens, [`Self::words`] is faster.
    #[inline(always)]
    pub fn word(&self, token: Token) -> Option<Word> {
        let len = (token.end - token.start) as usize;
        self.finder().word_at(token.span().start, len * usize::from(token.kind == Kind::NAME))
    }

    /// Whether a token is a hard or a soft keyword of the target.
    #[inline(always)]
    pub fn keyword(&self, token: Token) -> Option<Keyword> {
        self.word(token).map(Word::status)
    }

    /// [`Self::word`] of each token, in order.
    ///
    /// ```
    /// use pylex::Word;
    ///
    /// let tokens = pylex::tokenize("def f(): return 'def'")?;
    /// let words: Vec<_> = tokens.words().collect();
    /// assert_eq!(words[..2], [Some(Word::Def), None]);
    /// assert_eq!(words.iter().flatten().count(), 2);
    /// # Ok::<(), pylex::Error>(())
    /// ```
    #[inline]
    pub fn words(&self) -> Words<'_> {
        Words { tokens: self, batch: [None; _], indices: 0..self.len() }
    }

    #[inline(always)]
    fn finder(&self) -> Finder<'_> {
        let (text, target) = (self.source(), self.dialect.target);
        let loadable = if self.dialect.level == Level::Dfa { &[] } else { text.as_bytes() };
        Finder { text, loadable, target, table: WordTable::of(target) }
    }

    /// Notes the words of the tokens from `base` on, whose `kinds` these are. It visits only names.
    #[inline(always)]
    pub(crate) fn find_words<S: Simd>(
        &self,
        kinds: u8x64<S>,
        base: usize,
        words: &mut [Option<Word>; BLOCK],
    ) {
        let (finder, (_, starts, ends)) = (self.finder(), self.columns());
        let (starts, ends) = (&starts[base..], &ends[base..]);
        for bit in Bits(any_of(kinds, [Kind::NAME as u8])) {
            words[bit] = finder.word_at(starts[bit] as usize, (ends[bit] - starts[bit]) as usize);
        }
    }
}

#[derive(Clone, Copy)]
struct Finder<'a> {
    text: &'a str,
    /// The text in which the shortcut is taken, which needs eight bytes to load.
    loadable: &'a [u8],
    target: Target,
    table: &'static WordTable,
}

impl Finder<'_> {
    #[inline(always)]
    fn word_at(self, start: usize, len: usize) -> Option<Word> {
        match self.loadable.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => self.table.get(bytes, len),
            None if len == 0 => None,
            None => by_hash(self.text, start..start + len, self.target),
        }
    }
}

#[cold]
fn by_hash(text: &str, span: Range<usize>, target: Target) -> Option<Word> {
    Word::of(&text[span], target)
}

const BATCH: usize = 4 * BLOCK;
type Batch = [Option<Word>; BATCH];

/// The iterator of [`Tokens::words`].
#[derive(Clone, Debug)]
pub struct Words<'a> {
    tokens: &'a Tokens<'a>,
    /// Of the last token that was given, and those around it.
    batch: Batch,
    indices: Range<usize>,
}

#[inline(never)]
fn refill(tokens: &Tokens, from: usize, batch: &mut Batch) {
    let kinds = tokens.columns().0;
    *batch = [None; _];
    dispatch!(tokens.dialect.level.instructions_or_baseline(), simd => {
        for (words, base) in batch.as_chunks_mut().0.iter_mut().zip((from..kinds.len()).step_by(BLOCK)) {
            tokens.find_words(load_padded(simd, kinds, base), base, words);
        }
    });
}

impl Iterator for Words<'_> {
    type Item = Option<Word>;

    #[inline]
    fn next(&mut self) -> Option<Option<Word>> {
        let index = self.indices.next()?;
        if index % BATCH == 0 {
            refill(self.tokens, index, &mut self.batch);
        }
        Some(self.batch[index % BATCH])
    }

    /// A plain loop over each batch, which the compiler can vectorise.
    #[inline]
    fn fold<B, F: FnMut(B, Option<Word>) -> B>(mut self, mut folded: B, mut step: F) -> B {
        while let Some(first) = self.next() {
            let rest = self.indices.start..self.indices.start.next_multiple_of(BATCH);
            let rest = &self.batch[rest.start % BATCH..][..rest.len().min(self.indices.len())];
            folded = rest.iter().copied().fold(step(folded, first), &mut step);
            self.indices.start += rest.len();
        }
        folded
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl ExactSizeIterator for Words<'_> {}
impl FusedIterator for Words<'_> {}
