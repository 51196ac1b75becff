//! The shortcut through the DFA: classify a chunk, decide its hard tokens, emit all its tokens.
//!
//! Only the middle pass branches on what it reads, and only once for each hard token.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::Simd;

use super::classify::{BLOCKS, CHUNK, Chunk, DECIDED, KIND_BY_FIRST_BYTE};
use super::emit::Boundaries;
use super::lexeme::{comment_end, ordinary, string_end};
use super::rules::{Rule, longest_match};
use crate::hardware::vector::{BLOCK, below, first, outlined};
use crate::language::token::Kind;
use crate::lexer::raw::RawTokens;
use crate::source::lines::line_end_len;
use crate::source::window::Window;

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
            if starts_comment_line(window.bytes, *cursor) {
                outlined!(simd, take_comment_lines(simd, window.bytes, cursor, raw));
                return false;
            }
            match window.bytes.len() - *cursor < BLOCK {
                true => chunk.classify_short(simd, window.bytes, *cursor),
                false => outlined!(simd, chunk.classify(simd, window.bytes, *cursor)),
            }
        }
        let from = *cursor - chunk.start;
        let (to, halt) = match from == 0 && chunk.hard_blocks == 0 {
            true => (chunk.len, Halt::EndOfChunk),
            false => outlined!(simd, chunk.decide_hard_tokens(simd, window, from)),
        };
        match chunk.len < BLOCK {
            true => self.boundaries.emit_short(simd, chunk, to, raw),
            false => outlined!(simd, self.boundaries.emit(simd, chunk, from..to, raw)),
        }
        raw.note_tabs(chunk.has_tabs);
        *cursor = chunk.start + to;
        if let Halt::Straddling(kind, end) = halt {
            raw.push(kind, *cursor..end);
            *cursor = end;
        }
        matches!(halt, Halt::Unusual)
    }
}

#[inline(always)]
fn starts_comment_line(bytes: &[u8], at: usize) -> bool {
    matches!(bytes[at..], [b'#', ..] | [b'\n', b'#', ..] | [b'\r', b'\n', b'#', ..])
}

/// Whether it is a quote or `#`, with one branch where `matches!` would have three.
#[inline(always)]
fn opens_text(byte: u8) -> bool {
    // These four differ in two bits: `"`, `#`, `&` and `'`.
    (byte | 5 == b'\'') & (byte != b'&')
}

/// A licence, or a file of comments, need not be classified.
#[inline(always)]
fn take_comment_lines<S: Simd>(simd: S, bytes: &[u8], cursor: &mut usize, raw: &mut RawTokens) {
    let mut at = *cursor;
    while !raw.is_full() {
        let (kind, end) = match bytes.get(at) {
            Some(b'#') => (Kind::COMMENT, comment_end(simd, bytes, at)),
            Some(b'\n' | b'\r') => (Kind::NEWLINE, at + line_end_len(bytes, at)),
            _ => break,
        };
        raw.push(kind, at..end);
        at = end;
    }
    *cursor = at;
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
        let mut decided = from;
        while let Some(hard) = self.next_hard(decided) {
            // Most hard tokens are strings without a prefix and comments. Their first byte tells
            // their kind, and the DFA would match no more than that byte.
            let (start, end) = match self.bytes[hard % CHUNK] {
                byte if opens_text(byte) => match self.short_text_end(hard, byte) {
                    Some(end) => (hard, base + end),
                    None if byte == b'#' => (hard, comment_end(simd, bytes, base + hard)),
                    None => match string_end(simd, bytes, base + hard) {
                        Some(end) => (hard, end),
                        None => return (hard, Halt::Unusual),
                    },
                },
                _ => {
                    let start = self.token_start(hard);
                    let (rule, end) = longest_match(bytes, base + start);
                    let Some((kind, end)) = ordinary(simd, window, rule, base + start, end) else {
                        let Some(after) = outlined!(
                            simd,
                            self.decide_template(simd, window, rule, start..end - base)
                        ) else {
                            return (start, Halt::Unusual);
                        };
                        decided = after;
                        continue;
                    };
                    self.bytes[start % CHUNK] = DECIDED | kind as u8;
                    self.cut_before(end - base);
                    (start, end)
                }
            };
            decided = end - base;
            if decided > self.len {
                let code = KIND_BY_FIRST_BYTE[usize::from(self.bytes[start % CHUNK])];
                return (start, Halt::Straddling(Kind::from_code(code), end));
            }
            self.link(start..decided);
        }
        (self.len, Halt::EndOfChunk)
    }

    /// The end of the string or comment that `opener` begins at `start`, if it is short and plain.
    /// The next hard token cannot be found before this, and the masks tell it sooner than the text.
    #[inline(always)]
    fn short_text_end(&self, start: usize, opener: u8) -> Option<usize> {
        let (block, after_start) = (start % CHUNK / BLOCK, !1 << (start % BLOCK));
        let next = |stops: &[u64; BLOCKS + 1]| {
            let (here, there) = (stops[block] & after_start, stops[block + 1]);
            block * BLOCK + select_unpredictable(here != 0, first(here), BLOCK + first(there))
        };
        let (line_end, stop) = (next(&self.line_ends), next(&self.string_stops));
        let byte_at = |offset: usize| self.bytes[offset % CHUNK];
        // A third quote may follow the second.
        let is_closed = (byte_at(stop) == opener) & (byte_at(stop + 1) != opener);
        let end = select_unpredictable(opener == b'#', line_end, stop + 1);
        (((opener == b'#') | is_closed) & (end < CHUNK.min((block + 2) * BLOCK))).then_some(end)
    }

    /// Marks all the tokens of the flat template that opens with `opening`, and returns its end.
    #[inline(always)]
    fn decide_template<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        rule: Rule,
        opening: Range<usize>,
    ) -> Option<usize> {
        let literal = rule.template(window.dialect)?;
        let end = self.link_flat_template(simd, literal, opening.end)?;
        self.bytes[opening.start % CHUNK] = DECIDED | literal.template_kinds().start as u8;
        self.link(opening);
        Some(end)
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

    /// Two flips link a token's bytes, however many blocks they span. Each inverts the rest of its
    /// block, and emitting carries the last bit of a block on through the next. With blocks of 8:
    ///
    /// ```text
    /// bytes     x = "a l | ong text |  here" y
    /// flips     ....1111 | ........ | .....111    from the first quote, and from the last
    /// carried   ........ | 11111111 | 11111111
    /// linked    ....1111 | 11111111 | 11111...    flips ^ carried
    /// ```
    #[inline(always)]
    fn link(&mut self, token: Range<usize>) {
        for offset in [token.start, token.end - 1] {
            self.flips[offset % CHUNK / BLOCK] ^= u64::MAX << (offset % BLOCK);
        }
    }
}
