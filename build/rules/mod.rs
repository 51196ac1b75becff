//! `Grammar/python.gram`: the parser, with one function for each rule.

mod analysis;
mod operators;
mod read;
mod syntax;
mod write;

use super::schema::read::Schema;
use super::tokens::read::Grammar;
use super::words::Fault;

/// The parser's source.
pub fn compile(text: &str, tokens: &Grammar, schema: &Schema) -> Result<String, Fault> {
    let rules = read::parse(text, tokens, schema)?;
    write::parser(&analysis::Analysis::of(&rules)?)
}
