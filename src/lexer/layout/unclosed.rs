//! Brackets that are never closed: what the layout pass tells recovery, and what it is told.

use super::{Layout, Unfinished};
use crate::language::error::Error;
use crate::source::window::Window;
use crate::tokens::output::{Output, Stopped};

/// The brackets that were open at the end of the input.
#[derive(Clone)]
pub(crate) struct Unclosed {
    /// Their offsets, outermost first.
    pub openers: Vec<u32>,
    /// Of the statement that holds the outermost.
    pub indent: usize,
}

/// Where to give up on open brackets.
#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// Offsets of line ends, the next one last.
    stops: Vec<usize>,
    /// CPython's one error for several unclosed brackets, which is that of the innermost. It is
    /// reported first, and not again when its own turn comes.
    first_error: Option<Error>,
}

impl Plan {
    pub fn new(mut stops: Vec<usize>, first_error: Option<Error>) -> Self {
        stops.reverse();
        Self { stops, first_error }
    }
}

impl Layout {
    pub fn follow(&mut self, plan: Plan) {
        self.plan = Some(Box::new(plan));
    }

    /// What was left open, once the input has ended under recovery.
    pub fn unclosed(&self) -> Option<&Unclosed> {
        self.unclosed.as_deref()
    }

    #[inline]
    pub(super) fn next_stop(&self) -> Option<usize> {
        self.plan.as_ref()?.stops.last().copied()
    }

    #[cold]
    pub(super) fn take_stop(&mut self, window: &Window, out: &mut Output) -> Result<(), Stopped> {
        self.plan.as_mut().and_then(|plan| plan.stops.pop());
        self.abandon_brackets(window, None, out)
    }

    #[cold]
    pub(super) fn end_in_brackets(
        &mut self,
        window: &Window,
        unfinished: Option<Unfinished>,
        out: &mut Output,
    ) -> Result<(), Stopped> {
        let (openers, indent) = (self.brackets.offsets().to_vec(), self.indents.current().narrow);
        self.abandon_brackets(window, unfinished, out)?;
        self.unclosed = Some(Box::new(Unclosed { openers, indent }));
        Ok(())
    }

    fn abandon_brackets(
        &mut self,
        window: &Window,
        unfinished: Option<Unfinished>,
        out: &mut Output,
    ) -> Result<(), Stopped> {
        if !self.brackets.any_open() {
            return Ok(());
        }
        let error = self.in_module_words(window, self.brackets.never_closed(window), unfinished);
        self.brackets.clear();
        let first = self.plan.as_ref().and_then(|plan| plan.first_error.clone());
        let is_repeat = first.as_ref().is_some_and(|first| first.span == error.span);
        if let Some(first) = first.filter(|_| !self.has_failed) {
            self.report(window, out, |_| first)?;
        }
        if is_repeat { Ok(()) } else { self.report(window, out, |_| error) }
    }
}
