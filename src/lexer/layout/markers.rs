//! What ends a group early: a marker, or a bracket that does not fit.

use std::ops::Range;

use super::indent::Width;
use super::{Layout, Pass, diagnosis, expect_many_findings};
use crate::language::token::Kind;
use crate::lexer::raw::{Entry, Marker};
use crate::source::lines::end_of_line;
use crate::tokens::output::Stopped;

impl Layout {
    /// Deals with raw token `index`, which is the last of its group.
    #[inline(never)]
    pub(super) fn interrupt(&mut self, pass: &mut Pass, index: usize) -> Result<(), Stopped> {
        pass.copy_up_to(index);
        pass.copied += 1;
        let span = pass.raw.span(index);
        match pass.raw.entry(index) {
            Entry::Marker(marker) => self.obey(marker, span, pass),
            Entry::Token(bracket) => self.judge_misfit(bracket, span, pass),
        }
    }

    fn obey(&mut self, marker: Marker, span: Range<usize>, pass: &mut Pass) -> Result<(), Stopped> {
        let window = pass.window;
        match marker {
            Marker::Fault | Marker::UrgentFault => {
                let fault = pass.raw.take_fault();
                self.report(window, pass.out, |it| diagnosis::error(window, fault, &it.brackets))?;
            }
            Marker::Doubt => {
                let doubt = pass.raw.take_doubt();
                if !pass.out.warnings().is_empty() {
                    expect_many_findings(window, pass.out)?;
                }
                pass.out.warn(|| diagnosis::warning(window, doubt));
            }
            Marker::Join if !self.line_has_code => {
                let wide = Width::of(&window.bytes[self.line_start..span.start]).wide;
                self.width_at_join =
                    self.width_at_join.or((wide > 0).then(|| Width::of_spaces(wide)));
                self.line_start = span.end;
                pass.widths_are_lengths = false;
            }
            // The grammar expects NEWLINE after a type comment, even one that is alone on its line.
            Marker::TypeComment => {
                pass.push(Kind::TYPE_COMMENT, span);
                self.line_has_code = true;
            }
            // Alone on its line, the tag takes the line end along.
            Marker::TypeIgnore if !self.line_has_code => {
                pass.push(Kind::TYPE_IGNORE, span.start..end_of_line(window.bytes, span.end));
            }
            Marker::TypeIgnore => pass.push(Kind::TYPE_IGNORE, span),
            Marker::SpoiledComment if window.dialect.keeps_trivia() => {
                pass.push(Kind::ERRORTOKEN, span);
            }
            Marker::OpenString | Marker::Join | Marker::SpoiledComment => {}
        }
        Ok(())
    }

    /// A faulty bracket is left out of the stack.
    fn judge_misfit(
        &mut self,
        bracket: Kind,
        span: Range<usize>,
        pass: &mut Pass,
    ) -> Result<(), Stopped> {
        let window = pass.window;
        if bracket.is_closer() && !window.dialect.checks_closers() {
            self.brackets.close_any();
            pass.push(bracket, span);
        } else {
            self.report(window, pass.out, |it| it.brackets.misfit(window, bracket, span.clone()))?;
            pass.push(Kind::ERRORTOKEN, span);
        }
        Ok(())
    }
}
