//! Tells keywords from other names, on demand: the lexer itself calls them all NAME.

use crate::language::options::{Target, Targets};

/// The keyword status of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    /// Reserved everywhere, like `def`.
    Hard,
    /// Reserved in some places only, like `match`. Whether this is one is for a parser to say.
    Soft,
}

impl Keyword {
    /// `hard` or `soft`.
    pub const fn name(self) -> &'static str {
        ["hard", "soft"][self as usize]
    }
}

struct Entry {
    status: Keyword,
    begins_statement: bool,
    targets: Targets,
}

include!(concat!(env!("OUT_DIR"), "/keywords.rs"));

/// Whether a keyword has this first byte and length, which spares most names the hash.
#[inline(always)]
pub(crate) fn could_be(first_byte: u8, len: usize) -> bool {
    LENGTHS_BY_FIRST_BYTE[usize::from(first_byte)] >> len.min(31) & 1 == 1
}

fn entry(name: &str, target: Target) -> Option<&'static Entry> {
    KEYWORDS.get(name).filter(|entry| entry.targets.contains(target))
}

pub(crate) fn status(name: &str, target: Target) -> Option<Keyword> {
    entry(name, target).map(|entry| entry.status)
}

/// Whether `name` is a keyword that no expression holds, like `def` but unlike `if`.
pub(crate) fn begins_statement(name: &str, target: Target) -> bool {
    entry(name, target).is_some_and(|entry| entry.begins_statement)
}
