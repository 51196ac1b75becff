//! What the writing of a rule and that of its explaining twin both keep track of.

use super::analysis::Analysis;
use super::syntax::{Set, codes};

pub(super) const ANY: Set = Set::MAX;
pub(super) const FAIL: &str = "return Err(Failed);";

/// What is known of the place where an item stands.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The next token is one of these.
    pub next: Set,
    /// The tokens that the rest of the rule can start with.
    pub follow: Set,
    /// Whether the rule ends after it.
    pub is_last: bool,
    pub line: usize,
}

pub(super) struct Writer<'a> {
    pub analysis: &'a Analysis<'a>,
    pub rule: &'a str,
    /// Whether the rule has left a node to be ended after its loop.
    pub defers: bool,
    /// Set while the rule's twin is written, which explains a failure.
    pub explaining: Option<Explaining>,
    pub sets: Vec<Set>,
    /// Each alternative, by its line and its number in its choice.
    pub alternatives: Vec<(usize, usize)>,
}

#[derive(Default)]
pub(super) struct Explaining {
    pub labels: usize,
    /// The labels of the alternatives under way, and whether each may be left out.
    pub open: Vec<(usize, bool)>,
}

impl<'a> Writer<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let (sets, alternatives) = (Vec::new(), Vec::new());
        Self { analysis, rule: "", defers: false, explaining: None, sets, alternatives }
    }

    /// The statement that gives up on the alternative under way.
    pub fn fail(&self) -> String {
        let open = self.explaining.as_ref().and_then(|it| it.open.last());
        open.map_or(FAIL.into(), |(label, _)| format!("break 'alternative_{label};"))
    }

    /// To come before a turn of the rule's loop.
    pub fn fallback(&self) -> String {
        let optional = self.explaining.iter().flat_map(|it| &it.open).rfind(|it| it.1);
        optional.map_or(String::new(), |(label, _)| {
            format!("fallback = Some((saved_{label}, deferred));")
        })
    }

    pub fn test(&mut self, set: Set, ahead: usize) -> String {
        let token = ["m.next", "m.after_next()"][ahead];
        if let [code] = Vec::from_iter(codes(set))[..] {
            return format!("{token} == {code}");
        }
        let index = self.sets.iter().position(|&known| known == set).unwrap_or(self.sets.len());
        self.sets.extend((index == self.sets.len()).then_some(set));
        format!("SET_{index}[usize::from({token})]")
    }
}
