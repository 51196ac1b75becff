//! The functions that `build.rs` makes of the rules in `Grammar/python.gram`.
#![allow(
    unused_assignments,
    unused_mut,
    unused_variables,
    unused_labels,
    unused_parens,
    unused_braces,
    unreachable_code
)]
#![allow(dead_code, unused_comparisons, reason = "some rules only explain")]
#![allow(clippy::all, reason = "the code is generated")]

use super::climb::{Fixity, Operator, Operators};
use super::machine::{Failed, Machine, Mark, Parsed, Rule, Saved};
use crate::language::grammar_error::Mistake;
use crate::language::options::Targets;
use crate::tree::record::Leaf;
use crate::tree::schema::{Field, NodeKind, Symbol};

/// What the grammar can name in braces.
mod checks {
    pub(super) use crate::parser::checks::*;
    pub(super) use crate::parser::suspicions::*;
}

/// For each code, whether the token is a member.
type Set = [bool; 256];

const fn set_of(bits: u128) -> Set {
    let (mut set, mut code) = ([false; _], 0);
    while code < u128::BITS as usize {
        set[code] = bits >> code & 1 == 1;
        code += 1;
    }
    set
}

/// Notes that an alternative is taken, for the test that each is.
macro_rules! cover {
    ($alternative:literal) => {
        #[cfg(test)]
        super::coverage::note($alternative)
    };
}

include!(concat!(env!("OUT_DIR"), "/parser.rs"));
