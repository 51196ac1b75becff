//! The shortcut through the DFA: classify a chunk, decide its hard tokens, emit all its tokens.
//!
//! Only the middle pass branches on what it reads, and only once for each hard token.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::classify::{CHUNK, Chunk, DECIDED};
use super::emit::{Boundaries, emit};
use super::lexeme::{comment_end, ordinary, string_end};
use super::rules::longest_match;
use crate::language::token::Kind;
use crate::lexer::raw::RawTokens;
use crate::machine::vector::{BLOCK, any_of, below, first, load, outlined};
use crate::source::is_line_end;
use crate::source::window::Window;

/// After this many comments in a row, the rest of them are taken a block at a time. That is twice as
/// fast on a long run, but a little slower on a lone comment.
const LONG_RUN: usize = 4;

pub(super) struct Shortcut {
    chunk: Chunk,
    boundaries: Boundaries,
}

/// Why the run of tokens within a chunk ends.
enum Halt {
    EndOfChunk,
    /// The next token is this one, which ends in a later chunk.
    Straddling(Kind, usize),
    /// The next token needs [`Scan::step`](super::Scan::step).
    Unusual,
}

/// How far a run of comments has been linked.
enum Comments {
    Until(usize),
    /// Up to the one that starts here and reaches the last block.
    ThenOpen(usize),
}

impl Shortcut {
    pub const EMPTY: Self = Self { chunk: Chunk::EMPTY, boundaries: Boundaries::EMPTY };

    /// To be called for each new window.
    #[inline]
    pub fn reset(&mut self) {
        (self.chunk.start, self.chunk.len) = (0, 0);
    }

    /// Scans on from `cursor`, a token boundary within the window, for at most a chunk.
    /// Returns whether it has stopped before an unusual token.
    #[inline(always)]
    pub fn scan<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        cursor: &mut usize,
        raw: &mut RawTokens,
    ) -> bool {
        let chunk = &mut self.chunk;
        if *cursor >= chunk.start + chunk.len {
            outlined!(simd, chunk.classify(simd, window.bytes, *cursor));
        }
        let from = *cursor - chunk.start;
        let (to, halt) = outlined!(simd, chunk.decide_hard_tokens(simd, window, from));
        outlined!(simd, emit(simd, chunk, from..to, &mut self.boundaries, raw));
        raw.note_tabs(chunk.has_tabs);
        *cursor = chunk.start + to;
        if let Halt::Straddling(kind, end) = halt {
            raw.push(kind, *cursor..end);
            *cursor = end;
        }
        matches!(halt, Halt::Unusual)
    }
}

/// Offsets here are relative to the chunk.
impl Chunk {
    /// Marks the extent and kind of each hard token from `from` on. Returns how far it got.
    #[inline(always)]
    fn decide_hard_tokens<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        from: usize,
    ) -> (usize, Halt) {
        let (bytes, base) = (window.bytes, self.start);
        self.cut_before(from);
        self.forget_before(from);
        let (mut decided, mut comments_in_a_row) = (from, 0);
        while let Some(hard) = self.next_hard(decided) {
            // Most hard tokens are strings without a prefix and comments. Their first byte tells
            // their kind, and the DFA would match no more than that byte.
            let (start, kind, end) = match self.bytes[hard % CHUNK] {
                b'"' | b'\'' => match string_end(simd, bytes, base + hard) {
                    Some(end) => (hard, Kind::STRING, end),
                    None => return (hard, Halt::Unusual),
                },
                b'#' if comments_in_a_row < LONG_RUN => {
                    (hard, Kind::COMMENT, comment_end(simd, bytes, base + hard))
                }
                b'#' => match self.link_comments(simd, hard) {
                    Comments::Until(next) => {
                        decided = next;
                        continue;
                    }
                    Comments::ThenOpen(hash) => {
                        (hash, Kind::COMMENT, comment_end(simd, bytes, base + hash))
                    }
                },
                _ => {
                    let start = self.token_start(hard);
                    let (rule, end) = longest_match(bytes, base + start);
                    let Some((kind, end)) = ordinary(simd, window, rule, base + start, end) else {
                        return (start, Halt::Unusual);
                    };
                    self.bytes[start % CHUNK] = DECIDED | kind as u8;
                    self.cut_before(end - base);
                    (start, kind, end)
                }
            };
            decided = end - base;
            comments_in_a_row = if kind == Kind::COMMENT { comments_in_a_row + 1 } else { 0 };
            if decided > self.len {
                return (start, Halt::Straddling(kind, end));
            }
            self.flip_from(start);
            self.flip_from(decided - 1);
        }
        (self.len, Halt::EndOfChunk)
    }

    /// Links the comment at `hash` and all that follow before the next other hard token.
    #[inline(always)]
    fn link_comments<S: Simd>(&mut self, simd: S, mut hash: usize) -> Comments {
        let mut wanted = u64::MAX << (hash % BLOCK);
        let mut is_open = false;
        let last_block = (self.len - 1) % CHUNK / BLOCK;
        for block in hash / BLOCK..last_block {
            let (offset, bytes) = (block * BLOCK, load(simd, &self.bytes, block * BLOCK));
            let (hashes, text) = (any_of(bytes, [b'#']) & wanted, !any_of(bytes, [b'\n', b'\r']));
            // Adding a `#` to the text of its line clears the bits up to the line end.
            let (sum, reaches_next) = text.carrying_add(hashes, is_open);
            let inside = (!sum | hashes) & text;
            let other = first(self.hard[block] & wanted & !inside);
            let inside = inside & below(other);
            let goes_on = !is_line_end(self.bytes[offset + BLOCK]);
            self.linked[block] |= inside & (inside >> 1 | u64::from(goes_on) << 63);
            if other < BLOCK {
                return Comments::Until(offset + other);
            }
            let starts = inside & !(inside << 1 | u64::from(is_open));
            hash = starts.checked_ilog2().map_or(hash, |last| offset + last as usize);
            (wanted, is_open) = (u64::MAX, reaches_next);
        }
        match !is_open && hash < last_block * BLOCK {
            true => Comments::Until(last_block * BLOCK),
            false => Comments::ThenOpen(hash),
        }
    }

    #[inline(always)]
    fn next_hard(&self, from: usize) -> Option<usize> {
        if from >= self.len {
            return None;
        }
        let block = from % CHUNK / BLOCK;
        let here = self.hard[block] & u64::MAX << (from % BLOCK);
        let later = first(self.hard_blocks & !1 << block);
        let there = later * BLOCK + first(self.hard[later % self.hard.len()]);
        let hard = select_unpredictable(here != 0, block * BLOCK + first(here), there);
        (hard < CHUNK).then_some(hard)
    }

    /// The start of the run of linked bytes that holds `offset`.
    #[inline(always)]
    fn token_start(&self, offset: usize) -> usize {
        let mut block = offset / BLOCK;
        let mut ends = !self.linked[block] & below(offset % BLOCK);
        while ends == 0 && block > 0 {
            block -= 1;
            ends = !self.linked[block];
        }
        (block + 1) * BLOCK - ends.leading_zeros() as usize
    }

    /// Makes a token start at `offset` even in the middle of a word, as in `1if`.
    #[inline(always)]
    fn cut_before(&mut self, offset: usize) {
        if (1..self.len).contains(&offset) {
            let (block, bit) = ((offset - 1) % CHUNK / BLOCK, 1 << ((offset - 1) % BLOCK));
            if self.linked[block] & bit != 0 {
                self.linked[block] ^= bit;
                self.hard[offset / BLOCK] |= 1 << (offset % BLOCK);
                self.hard_blocks |= 1 << (offset / BLOCK);
            }
        }
    }

    /// Clears what has been emitted from the block of `offset`.
    #[inline(always)]
    fn forget_before(&mut self, offset: usize) {
        let (block, rest) = (offset % CHUNK / BLOCK, u64::MAX << (offset % BLOCK));
        self.solid[block] &= rest;
        self.linked[block] &= rest;
        self.flips[block] = 0;
    }

    #[inline(always)]
    fn flip_from(&mut self, offset: usize) {
        self.flips[offset % CHUNK / BLOCK] ^= u64::MAX << (offset % BLOCK);
    }
}
