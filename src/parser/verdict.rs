//! Runs a start rule, and says which error counts if the lexer and the parser both have one.

use super::feed;
use super::machine::{Machine, Rule};
use crate::hardware::memory::OutOfMemory;
use crate::language::error::{Error, ErrorClass, ErrorKind};
use crate::language::token::Kind;
use crate::tokens::Tokens;
use crate::tree::record::Record;
use crate::tree::significant::Significant;

/// What a tree is made of, besides its tokens.
pub(super) struct Parts {
    pub significant: Significant,
    pub records: Vec<Record>,
    pub len: usize,
    /// What recovery has got past, and how many more errors there were.
    pub errors: Vec<Error>,
    pub omitted: usize,
}

pub(super) fn of(
    tokens: &Tokens,
    (start, twin): (Rule, Rule),
    has_type_comments: bool,
) -> Result<Parts, Box<Error>> {
    let lexical = tokens.errors().last().filter(|_| tokens.is_cut_short());
    if let Some(error) = lexical.filter(|error| error.is_refusal() || tokens.is_empty()) {
        return Err(error.clone().into());
    }
    let machine = feed::prepare(tokens, has_type_comments)
        .and_then(|(significant, ignores)| Machine::new(tokens, significant, ignores));
    let mut m = machine.map_err(|OutOfMemory| Error::on_line(ErrorKind::OutOfMemory, 0..0, 1))?;
    let beginning = m.save();
    if start(&mut m, beginning.mark).is_ok() {
        let errors = m.diagnosis.errors.into_iter().map(|it| it.0).collect();
        let (len, omitted) = (m.records.len() - m.leaves, m.diagnosis.omitted);
        return Ok(Parts { significant: m.significant, records: m.records, len, errors, omitted });
    }
    let stopping = m.diagnosis.errors.pop().filter(|_| m.diagnosis.has_stopped);
    let (error, reached) = stopping.unwrap_or_else(|| (m.explain(beginning, twin), m.reach));
    let has_run_out = reached + 2 >= m.type_ignores.start;
    let line = tokens.source.position(m.significant.span(tokens, reached).start).row;
    let lexical = lexical
        .filter(|lexical| has_run_out || !ends_in_template(&m) && outranks(lexical, &error, line));
    Err(lexical.filter(|_| !error.is_refusal()).cloned().unwrap_or(error).into())
}

fn ends_in_template(m: &Machine) -> bool {
    let count = |kinds: [Kind; 2]| {
        m.significant.codes.iter().filter(|&&it| kinds.iter().any(|&kind| kind as u8 == it)).count()
    };
    count([Kind::FSTRING_START, Kind::TSTRING_START])
        > count([Kind::FSTRING_END, Kind::TSTRING_END])
}

/// Whether a lexical error wins over the parser's, which has read to `line`. CPython reads on to
/// look for one, but some it reports only when the parser gets to them.
fn outranks(lexical: &Error, earlier: &Error, line: usize) -> bool {
    use ErrorKind::*;
    let is_final = matches!(earlier.kind, UnexpectedIndent | UnexpectedDedent);
    match lexical.kind {
        NullByte { .. } | Undecodable { .. } => true,
        _ if is_final => false,
        NeverClosed(_) => lexical.line < line,
        StrayBackslash | EofAfterBackslash => false,
        _ => lexical.class == ErrorClass::SyntaxError,
    }
}
