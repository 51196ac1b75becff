//! An error or a warning in the one form that all the formats print.

use std::collections::HashMap;
use std::ops::Range;

use crate::{Error, ErrorKind, Target, Tokens, Warning};

pub(super) struct Finding<'t> {
    /// What it was found in.
    pub tokens: &'t Tokens<'t>,
    pub class: &'static str,
    pub message: String,
    pub line: usize,
    pub offset: usize,
    /// The line and the offset at which an error ends. A warning has none.
    pub end: Option<(usize, usize)>,
    /// From the start of the whole text.
    pub span: Range<usize>,
    /// The offset of the bracket that a closer fails to match.
    pub opener: Option<usize>,
    /// Those that it holds for, if several were checked.
    pub targets: Vec<Target>,
}

impl<'t> Finding<'t> {
    pub fn of_error(tokens: &'t Tokens<'t>, error: &Error) -> Self {
        let opener = match error.kind {
            ErrorKind::MismatchedCloser { opener_offset, .. } => Some(opener_offset),
            _ => None,
        };
        let (line, offset, span) = (error.line, error.offset, error.span.clone());
        let (class, message) = (error.class.name(), error.kind.to_string());
        let end = Some((error.end_line, error.end_offset));
        Self { tokens, class, message, line, offset, end, span, opener, targets: Vec::new() }
    }

    pub fn of_warning(tokens: &'t Tokens<'t>, warning: &Warning) -> Self {
        let (line, offset, span) = (warning.line, warning.offset, warning.span.clone());
        let (class, message, targets) = ("SyntaxWarning", warning.kind.to_string(), Vec::new());
        Self { tokens, class, message, line, offset, end: None, span, opener: None, targets }
    }

    /// The first `errors` errors, and then the first `warnings` warnings.
    pub fn all_in(tokens: &'t Tokens<'t>, [errors, warnings]: [usize; 2]) -> Vec<Self> {
        let errors = tokens.errors().iter().take(errors).map(|it| Self::of_error(tokens, it));
        errors
            .chain(tokens.warnings().iter().take(warnings).map(|it| Self::of_warning(tokens, it)))
            .collect()
    }

    /// Those of one source on each target, with the ones that are alike made one.
    pub fn across(results: &'t [Tokens<'t>]) -> Vec<Self> {
        let (mut merged, mut places) = (Vec::<Self>::new(), HashMap::new());
        for finding in results.iter().flat_map(|tokens| Self::all_in(tokens, [usize::MAX; 2])) {
            let key = (finding.class, finding.message.clone(), finding.line, finding.offset);
            let (place, target) =
                (*places.entry(key).or_insert(merged.len()), finding.tokens.target());
            merged.extend((place == merged.len()).then_some(finding));
            if results.len() > 1 && !merged[place].targets.contains(&target) {
                merged[place].targets.push(target);
            }
        }
        merged
    }

    pub fn is_error(&self) -> bool {
        self.end.is_some()
    }
}
