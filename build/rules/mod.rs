//! `Grammar/python.gram`: the parser, with one function for each rule.

mod analysis;
mod operators;
mod read;
mod syntax;
mod write;
mod write_explaining;
mod writer;

use super::schema::read::Schema;
use super::tokens::read::Grammar;
use super::words::Fault;

/// The source of the parser, and that of the enum of its mistakes.
pub fn compile(text: &str, tokens: &Grammar, schema: &Schema) -> Result<(String, String), Fault> {
    let rules = read::parse(text, tokens, schema)?;
    Ok((write::parser(&analysis::Analysis::of(&rules)?)?, write_explaining::mistakes(&rules)))
}
