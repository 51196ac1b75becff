//! NULs, which also stand for the bytes that did not decode.
//!
//! One is a fault even in a string or a comment, and comes before the tokens of its line. So the
//! scan looks for them ahead, and pauses at the start of each such line.

use fearless_simd::Simd;

use super::Scan;
use crate::language::token::Kind;
use crate::lexer::fault::{Cause, Fault};
use crate::lexer::raw::{Entry, Marker, RawTokens};
use crate::machine::vector::find;
use crate::source::end_of_line;
use crate::source::window::Window;

impl<S: Simd> Scan<'_, S> {
    /// Lets the scan go on up to the first line from `from` on that has a NUL.
    #[inline(always)]
    pub(super) fn look_for_nul(&mut self, from: usize) {
        let bytes = self.whole.bytes;
        self.next_nul = Some(find(self.simd, bytes, from, [0])).filter(|&at| at < bytes.len());
        let end = self.next_nul.map_or(bytes.len(), |nul| {
            memchr::memrchr2(b'\n', b'\r', &bytes[from..nul]).map_or(from, |at| from + at + 1)
        });
        self.window.bytes = &bytes[..end];
        self.scratch.shortcut.reset();
        if self.state.cursor < end {
            self.state.final_join = None;
        }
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
