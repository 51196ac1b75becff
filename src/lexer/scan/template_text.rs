//! Finds where a run of text in an f-string or a t-string ends.

use fearless_simd::Simd;

use super::Scan;
use crate::language::error::WarningKind;
use crate::lexer::fault::Doubt;
use crate::lexer::quotes::{Quotes, Stop, skip_escape};

/// What ends a run of text. The cursor is left on it.
pub(crate) enum TextEnd {
    Brace {
        opens: bool,
        is_doubled: bool,
    },
    Quotes,
    /// A line end, perhaps an implied one, that single quotes do not allow.
    LineEnd,
    /// The text goes on past the window.
    Window,
}

impl<S: Simd> Scan<'_, S> {
    /// Passes over text. `in_named_escape` is set on passing `\N{`.
    #[inline(always)]
    pub fn pass_text(
        &mut self,
        quotes: Quotes,
        is_raw: bool,
        in_named_escape: &mut bool,
    ) -> TextEnd {
        let bytes = self.window.bytes;
        loop {
            let Stop::At(at) = quotes.next_stop::<S, true>(self.simd, bytes, self.state.cursor)
            else {
                self.skip_window();
                return TextEnd::Window;
            };
            self.state.cursor = at;
            self.state.cursor = match bytes.get(at) {
                Some(brace @ (b'{' | b'}')) => {
                    let is_doubled = bytes.get(at + 1) == Some(brace);
                    return TextEnd::Brace { opens: *brace == b'{', is_doubled };
                }
                Some(b'\\') => self.after_escape(at, is_raw, in_named_escape),
                Some(b'"' | b'\'') if quotes.are_at(bytes, at) => return TextEnd::Quotes,
                Some(b'"' | b'\'') => at + 1,
                _ => return TextEnd::LineEnd,
            };
        }
    }

    /// Passes over the second half of a doubled brace, which is in no token.
    pub fn pass_doubled_brace(&mut self) {
        self.state.cursor += 1;
    }

    /// Where the text goes on after the backslash at `at`, which never protects a brace.
    #[inline]
    fn after_escape(&mut self, at: usize, is_raw: bool, in_named_escape: &mut bool) -> usize {
        match self.window.bytes[at + 1..] {
            [b'{' | b'}', ..] if is_raw => at + 1,
            [brace @ (b'{' | b'}'), ..] => {
                let kind = match self.window.dialect.explains_brace_escape() {
                    true => WarningKind::BraceEscapeExplained(brace.into()),
                    false => WarningKind::BraceEscape(brace.into()),
                };
                self.scratch.raw.push_doubt(Doubt { kind, span: at..at + 2 });
                at + 1
            }
            [b'N', b'{', ..] if !is_raw => {
                *in_named_escape = true;
                at + 3
            }
            _ => skip_escape(self.window.bytes, at),
        }
    }
}
