//! Finds the matches that lie in the wanted regions of a source.

use std::ops::Range;

use regex_automata::Input;
use regex_automata::meta::Cache;
use regex_automata::util::iter::Searcher;

use super::pattern::Pattern;
use crate::Tokens;
use crate::tools::regions::{Class, Region, Regions};

/// A pattern with one thread's scratch space, which it would otherwise borrow for each match.
pub(super) struct Search {
    pattern: Pattern,
    caches: [Cache; 2],
}

impl Search {
    pub fn new(pattern: Pattern) -> Self {
        Self { caches: [pattern.loose.create_cache(), pattern.exact.create_cache()], pattern }
    }

    pub fn may_match(&mut self, bytes: &[u8]) -> bool {
        self.pattern
            .loose
            .search_half_with(&mut self.caches[0], &Input::new(bytes).earliest(true))
            .is_some()
    }

    /// In order. The text is searched as a whole, and only the regions that this finds are looked at.
    /// `take` says from where on it wants more matches, if it does.
    pub fn for_each_match(
        &mut self,
        tokens: &Tokens,
        text: &str,
        wanted: &[Class],
        mut take: impl FnMut(Range<usize>) -> Option<usize>,
    ) {
        let (Pattern { loose, exact, has_looks }, [loose_cache, cache]) =
            (&self.pattern, &mut self.caches);
        let first = tokens.source.start();
        let (mut regions, mut at) = (Regions::new(tokens, wanted), first);
        'candidates: while at < text.len()
            && let Some(found) = loose.search_with(loose_cache, &Input::new(text).range(at..))
        {
            let found = found.range();
            at = found.start;
            while let Some(Region { span, is_code }) = regions.first_in(at..found.end) {
                let is_inside = at == found.start && span.start <= at && found.end <= span.end;
                if is_inside && !has_looks && !found.is_empty() {
                    let Some(next) = take(found.clone()) else { return };
                    at = next;
                    break;
                }
                // `^` and `$` match at the edges of a token, as at those of a line.
                let view = if is_code { first..text.len() } else { span.clone() };
                let within = at.max(span.start) - view.start..span.end - view.start;
                let mut searcher = Searcher::new(Input::new(&text[view.clone()]).range(within));
                while let Some(it) = searcher.advance(|input| Ok(exact.search_with(cache, input))) {
                    let (start, end) = (view.start + it.start(), view.start + it.end());
                    if is_code && start == span.end && start < text.len() {
                        break;
                    }
                    let Some(next) = take(start..end) else { return };
                    if next > end {
                        at = next;
                        continue 'candidates;
                    }
                }
                at = span.end;
                if at >= found.end {
                    break;
                }
            }
            at = at.max(found.end).max(text.ceil_char_boundary(found.start + 1));
        }
    }
}
