//! The end of the input: what was left unfinished, the last DEDENTs and ENDMARKER.

use super::Layout;
use super::indent::Width;
use crate::language::error::{Error, ErrorKind};
use crate::language::token::Kind;
use crate::source::lines::is_line_end;
use crate::source::window::Window;
use crate::tokens::output::{Output, Stopped};

/// What keeps the last line of the input from being complete, brackets aside.
#[derive(Clone, Copy)]
pub(super) enum Unfinished {
    /// A line join, by the offset of its backslash.
    Join(usize),
    Field,
}

impl Layout {
    /// Ends the input. `unfinished` is the last line's join or open f-string field, if it has one.
    #[inline]
    pub(super) fn finish(
        &mut self,
        window: &Window,
        unfinished: Option<Unfinished>,
        out: &mut Output,
    ) -> Result<(), Stopped> {
        if self.brackets.any_open() {
            self.end_in_brackets(window, unfinished, out)?;
        } else if let Some(Unfinished::Join(backslash)) = unfinished {
            let error =
                window.error_at_line_end(ErrorKind::EofAfterBackslash, backslash..backslash + 1);
            self.report(window, out, |it| it.in_module_words(window, error, unfinished))?;
        } else if !window.dialect.implies_line_end() && !self.line_has_code {
            self.measure_last_line(window, out)?;
        }
        let end = window.bytes.len() as u32;
        if let Some(Unfinished::Join(backslash)) = unfinished {
            // With no line to join, the backslash is faulty text and its line ends after all.
            let line_end = backslash as u32 + 1;
            out.tokens.push(Kind::ERRORTOKEN, line_end - 1, line_end);
            out.tokens.push(Kind::NEWLINE, line_end, end);
        }
        for _ in 0..self.indents.len() {
            out.tokens.push(Kind::DEDENT, end, end);
        }
        out.tokens.push(Kind::ENDMARKER, end, end);
        Ok(())
    }

    /// Without a line end to make it blank, a last line of white space is indented: `eval(" ")`.
    #[cold]
    fn measure_last_line(&mut self, window: &Window, out: &mut Output) -> Result<(), Stopped> {
        let line = self.line_start.min(window.bytes.len())..window.bytes.len();
        let (text, width) = (&window.bytes[line.clone()], Width::of(&window.bytes[line.clone()]));
        let is_blank = text.iter().all(|&byte| byte.is_ascii_whitespace() && !is_line_end(byte));
        if is_blank && width.wide > 0 && width != self.indents.current() {
            self.change_level(window, width, line, out)?;
        }
        Ok(())
    }

    /// The `tokenize` module has one message for all unfinished statements, on the last row.
    pub(super) fn in_module_words(
        &self,
        window: &Window,
        error: Error,
        unfinished: Option<Unfinished>,
    ) -> Error {
        if !window.dialect.reports_like_module() {
            return error;
        }
        // Its offset is the number of bytes that CPython still holds. We count only the last line.
        let offset = match unfinished {
            Some(Unfinished::Join(_)) if !self.line_has_code => 0,
            Some(_) => {
                let last_line = window.source.row_around(window.bytes.len().saturating_sub(1));
                last_line.len() + usize::from(window.lacks_line_end())
            }
            None => 0,
        };
        let (kind, line) = (ErrorKind::EofInStatement, window.source.last_row());
        Error { kind, line, offset, end_line: line, end_offset: offset, ..error }
    }
}
