//! What each part of the grammar can start with, and how much it makes.

use std::collections::BTreeMap;

use super::super::words::Fault;
use super::syntax::{Alternative, Item, Rules, Set};

/// How a part of the grammar can begin.
#[derive(Clone, Copy)]
pub struct First {
    pub tokens: Set,
    pub may_be_empty: bool,
}

const EMPTY: First = First { tokens: 0, may_be_empty: true };

/// The numbers of things that may have been made, as bits.
pub type Counts = u8;
pub const NONE: Counts = 1;
pub const ONE: Counts = 2;
const MANY: Counts = 4;

pub struct Analysis<'a> {
    pub rules: &'a Rules,
    counts: BTreeMap<&'a str, Counts>,
}

impl<'a> Analysis<'a> {
    pub fn of(rules: &'a Rules) -> Result<Self, Fault> {
        let counts = rules.rules.iter().map(|rule| (rule.name.as_str(), 0)).collect();
        let mut analysis = Self { rules, counts };
        for rule in &rules.rules {
            analysis.first_of_rule(&rule.name, rule.line, 0)?;
        }
        loop {
            let counts = rules
                .rules
                .iter()
                .map(|it| (it.name.as_str(), analysis.after_any(&it.alternatives, NONE)));
            let counts = BTreeMap::from_iter(counts);
            if counts == std::mem::replace(&mut analysis.counts, counts.clone()) {
                return Ok(analysis);
            }
        }
    }

    pub fn first(&self, items: &[Item]) -> Result<First, Fault> {
        self.first_within(items, 0)
    }

    pub fn first_of_any(&self, alternatives: &[Alternative]) -> Result<First, Fault> {
        self.first_of_any_within(alternatives, 0)
    }

    /// `depth` counts the rules that have been entered without taking a token.
    fn first_within(&self, items: &[Item], depth: usize) -> Result<First, Fault> {
        let mut tokens = 0;
        for item in items {
            let first = match item {
                &Item::Token(tokens) => First { tokens, may_be_empty: false },
                Item::Call { rule, line, .. } => self.first_of_rule(rule, *line, depth)?,
                Item::Optional(each) | Item::Repeat { each, min: 0 } => {
                    First { may_be_empty: true, ..self.first_of_any_within(each, depth)? }
                }
                Item::Choice(each)
                | Item::Try(each)
                | Item::Repeat { each, .. }
                | Item::Separated { each, .. } => self.first_of_any_within(each, depth)?,
                // It takes any token, to report it.
                Item::Recovering(_) => {
                    First { tokens: self.rules.within_block, may_be_empty: false }
                }
                Item::Label(_, item)
                | Item::Mending(item)
                | Item::Lookahead { item, is_wanted: true } => {
                    self.first_within(std::slice::from_ref(item), depth)?
                }
                _ => EMPTY,
            };
            tokens |= first.tokens;
            if !first.may_be_empty {
                return Ok(First { tokens, may_be_empty: false });
            }
        }
        Ok(First { tokens, may_be_empty: true })
    }

    fn first_of_any_within(&self, all: &[Alternative], depth: usize) -> Result<First, Fault> {
        all.iter().filter(|it| !it.only_explains()).try_fold(
            First { tokens: 0, may_be_empty: false },
            |all, one| {
                let First { tokens, may_be_empty } = self.first_within(&one.items, depth)?;
                Ok(First {
                    tokens: all.tokens | tokens,
                    may_be_empty: all.may_be_empty | may_be_empty,
                })
            },
        )
    }

    fn first_of_rule(&self, name: &str, line: usize, depth: usize) -> Result<First, Fault> {
        if depth > self.rules.rules.len() {
            return Err((line, format!("{name} begins with itself")));
        }
        if let Some(level) = self.rules.level(name) {
            let mut first = self.first_of_rule(&self.rules.operand, line, depth + 1)?;
            for level in self.rules.levels[level - 1..].iter().filter(|it| it.fixity == "Prefix") {
                first.tokens |= self.first_of_any(&level.rule.alternatives)?.tokens;
            }
            return Ok(first);
        }
        let rule = self.rules.rule(name).ok_or_else(|| (line, format!("no rule {name}")))?;
        self.first_of_any_within(&rule.alternatives, depth + 1)
    }

    /// How many things there may be after `item`, if there were `before`.
    pub fn after(&self, item: &Item, before: Counts) -> Counts {
        match item {
            Item::Node(_) if before != 0 => ONE,
            Item::Symbol(_) | Item::Number(_) | Item::Nothing => sum(before, ONE),
            Item::Call { rule, continues, .. } => match self.rules.rule(rule) {
                Some(rule) if *continues => self.after_any(&rule.alternatives, before),
                _ => sum(before, self.counts.get(rule.as_str()).copied().unwrap_or(ONE)),
            },
            Item::Mending(call) => self.after(call, before),
            Item::Recovering(_) => sum(before, ONE | MANY),
            Item::Choice(each) | Item::Try(each) => self.after_any(each, before),
            Item::Optional(each) => before | self.after_any(each, before),
            Item::Repeat { each, .. } | Item::Separated { each, .. } => {
                let once = self.after_any(each, before);
                let never = if matches!(item, Item::Repeat { min: 0, .. }) { before } else { 0 };
                never | once | self.after_any(each, once)
            }
            Item::Label(_, item) => match self.after(item, NONE) {
                NONE => sum(before, ONE),
                made => sum(before, made),
            },
            _ => before,
        }
    }

    fn after_any(&self, alternatives: &[Alternative], before: Counts) -> Counts {
        let after =
            |it: &Alternative| it.items.iter().fold(before, |now, item| self.after(item, now));
        alternatives
            .iter()
            .filter(|it| !it.only_explains())
            .fold(0, |all, alternative| all | after(alternative))
    }
}

fn sum(left: Counts, right: Counts) -> Counts {
    let shifted = (0..3).filter(|count| left >> count & 1 == 1).map(|count| right << count);
    let sums = shifted.fold(0, |all, sums| all | sums);
    sums & (NONE | ONE) | if sums >= MANY { MANY } else { 0 }
}
