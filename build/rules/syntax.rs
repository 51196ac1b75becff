//! The grammar as data. Its notation is explained at the top of `Grammar/python.gram`.

use super::super::tokens::read::Targets;

/// Tokens by their codes, which are those of the kinds and then those of the keywords.
pub type Set = u128;

#[derive(Default)]
pub struct Rules {
    pub starts: Vec<String>,
    pub rules: Vec<Rule>,
    /// From the loosest to the tightest, and the rule for what they apply to.
    pub levels: Vec<Level>,
    pub operand: String,
    /// All tokens but those that end a block or the source.
    pub within_block: Set,
    /// The name of each mistake, and its messages.
    pub mistakes: Vec<(String, Vec<String>)>,
}

pub struct Rule {
    pub name: String,
    pub line: usize,
    pub alternatives: Vec<Alternative>,
}

pub struct Level {
    pub fixity: String,
    pub rule: Rule,
}

#[derive(Clone)]
pub struct Alternative {
    pub items: Vec<Item>,
    pub targets: Option<Targets>,
    pub line: usize,
    /// Whether its mistake is looked for before all others.
    pub is_urgent: bool,
}

impl Alternative {
    pub fn of(item: Item, line: usize) -> Self {
        Self { items: vec![item], targets: None, line, is_urgent: false }
    }

    /// Whether it matches no valid source, and is tried only to explain a failure.
    pub fn only_explains(&self) -> bool {
        matches!(self.items.last(), Some(Item::Raise(..) | Item::Probe(_)))
    }
}

/// Nodes and fields have the names of their Rust variants.
#[derive(Clone)]
pub enum Item {
    Token(Set),
    Call {
        rule: String,
        continues: bool,
        line: usize,
    },
    Choice(Vec<Alternative>),
    Optional(Vec<Alternative>),
    /// `min` is 0 or 1.
    Repeat {
        each: Vec<Alternative>,
        min: usize,
    },
    Separated {
        each: Vec<Alternative>,
        separator: Set,
        may_trail: bool,
    },
    Lookahead {
        item: Box<Item>,
        is_wanted: bool,
    },
    Try(Vec<Alternative>),
    Label(String, Box<Item>),
    LabelLast(String),
    Rename(String, String),
    Node(String),
    Symbol(usize),
    Number(u16),
    Nothing,
    Restart,
    Check(String),
    Recovering(String),
    /// Of a call.
    Mending(Box<Item>),
    /// The rest only explain a failure.
    Blame(&'static str),
    Rewind,
    Probe(Vec<Alternative>),
    /// A mistake, and which of its messages.
    Raise(String, usize),
}

impl Rules {
    pub fn rule(&self, name: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.name == name)
    }

    /// From 1.
    pub fn level(&self, name: &str) -> Option<usize> {
        self.levels.iter().position(|level| level.rule.name == name).map(|index| index + 1)
    }
}

pub fn codes(set: Set) -> impl Iterator<Item = usize> {
    (0..Set::BITS as usize).filter(move |code| set >> code & 1 == 1)
}
