//! NULs, which also stand for the bytes that did not decode.
//!
//! One is a fault even in a string or a comment, and comes before the tokens of its line. So the
//! scan looks for them ahead, and pauses at the start of each such line.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::Scan;
use crate::hardware::vector::{BLOCK, any_of, find, load};
use crate::language::token::Kind;
use crate::lexer::fault::{Cause, Fault};
use crate::lexer::raw::{Entry, Marker, RawTokens};
use crate::source::lines::{end_of_line, start_of_line};
use crate::source::window::Window;

impl<S: Simd> Scan<'_, S> {
    /// Lets the scan go on up to the first line from `from` on that has a NUL.
    #[inline(always)]
    pub(super) fn look_for_nul(&mut self, from: usize) {
        let bytes = self.whole.bytes;
        self.next_nul = if self.whole.source.is_free_of_nul() { None } else { self.find_nul(from) };
        let end = match self.next_nul {
            Some(nul) => start_of_line(bytes, from..nul),
            None => bytes.len(),
        };
        self.window.bytes = &bytes[..end];
        self.scratch.shortcut.reset();
        if self.state.cursor < end {
            self.state.final_join = None;
        }
    }

    #[inline(always)]
    fn find_nul(&self, from: usize) -> Option<usize> {
        let bytes = self.whole.bytes;
        let is_short = bytes.len() - from < 16 * BLOCK;
        let clean = if is_short || self.state.has_met_nul {
            0
        } else {
            clean_len(self.simd, &bytes[from..])
        };
        Some(find(self.simd, bytes, from + clean, [0])).filter(|&at| at < bytes.len())
    }

    /// Notes the NUL at whose line the scan has paused. Returns whether there was one.
    #[inline(always)]
    pub(super) fn pass_nul(&mut self) -> bool {
        let Some(nul) = self.next_nul else { return false };
        self.note_nul(nul);
        true
    }

    #[cold]
    fn note_nul(&mut self, nul: usize) {
        let fault = Fault { cause: Cause::Nul, span: nul..nul + 1 };
        self.scratch.raw.push_urgent(fault, self.window.bytes.len());
        self.state.has_met_nul = true;
        self.look_for_nul(end_of_line(self.whole.bytes, nul));
    }
}

/// How many of the first `bytes` surely hold no NUL: nearly all, or none. This is the first time
/// that they are read, and memory delivers them up to a third sooner when it is asked in several
/// places at once.
#[inline(always)]
fn clean_len<S: Simd>(simd: S, bytes: &[u8]) -> usize {
    const PLACES: usize = 6;
    let part = bytes.len() / (PLACES * BLOCK) * BLOCK;
    let mut least = u8x64::splat(simd, 1);
    for at in (0..part).step_by(BLOCK) {
        for place in 0..PLACES {
            least = least.min(load(simd, bytes, place * part + at));
        }
    }
    if any_of(least, [0]) == 0 { PLACES * part } else { 0 }
}

/// Spoils the strings and comments that hold a NUL.
#[cold]
pub(super) fn condemn_tokens(window: &Window, raw: &mut RawTokens) {
    for index in 0..raw.len() {
        let spoiled: Entry = match raw.entry(index) {
            Entry::Token(Kind::COMMENT) => Marker::SpoiledComment.into(),
            Entry::Token(kind) if kind.is_string() => Kind::ERRORTOKEN.into(),
            _ => continue,
        };
        if memchr::memchr(0, &window.bytes[raw.span(index)]).is_some() {
            raw.set(index, spoiled, raw.span(index));
        }
    }
}
