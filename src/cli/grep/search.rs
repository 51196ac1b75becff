//! Finds the matches that lie in the wanted regions of a source.

use std::ops::Range;

use regex_automata::Input;

use super::pattern::Pattern;
use crate::Tokens;
use crate::tools::regions::{Class, Region, Regions};

/// In order. The whole text is searched first, and only the regions that this finds are looked at.
pub(super) fn for_each_match(
    pattern: &Pattern,
    tokens: &Tokens,
    wanted: &[Class],
    mut take: impl FnMut(Range<usize>) -> bool,
) {
    let (text, exact) = (tokens.source(), pattern.exact.as_ref().unwrap_or(&pattern.loose));
    let (mut regions, mut at) = (Regions::new(tokens, wanted), tokens.source.start());
    while at < text.len()
        && let Some(found) = pattern.loose.find(Input::new(text).range(at..))
    {
        at = found.start();
        while let Some(Region { span, is_code }) = regions.first_in(at..found.end().max(at)) {
            // `^` and `$` match at the edges of a token, as at those of a line.
            let view = if is_code { tokens.source.start()..text.len() } else { span.clone() };
            let within = at.max(span.start) - view.start..span.end - view.start;
            for found in exact.find_iter(Input::new(&text[view.clone()]).range(within)) {
                if !take(view.start + found.start()..view.start + found.end()) {
                    return;
                }
            }
            at = span.end;
            if at >= found.end() {
                break;
            }
        }
        at = at.max(found.end()).max(text.ceil_char_boundary(found.start() + 1));
    }
}
