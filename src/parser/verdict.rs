//! Runs a start rule, and says which error counts if the lexer and the parser both have one.

use super::feed;
use super::machine::{Failure, Machine, Rule};
use crate::language::error::{Error, ErrorClass, ErrorKind};
use crate::language::token::Kind;
use crate::machine::memory::OutOfMemory;
use crate::source::window::Window;
use crate::tokens::Tokens;
use crate::tree::record::Record;
use crate::tree::significant::Significant;

/// The parts of a tree: the tokens that it refers to, its records and its number of nodes.
type Parts = (Significant, Vec<Record>, usize);

pub(super) fn of(
    tokens: &Tokens,
    start: Rule,
    has_type_comments: bool,
) -> Result<Parts, Box<Error>> {
    let lexical = tokens.errors().first();
    if let Some(error) = lexical.filter(|error| error.is_refusal() || tokens.is_empty()) {
        return Err(error.clone().into());
    }
    let machine = feed::prepare(tokens, has_type_comments)
        .and_then(|(significant, ignores)| Machine::new(tokens, significant, ignores));
    let mut m = machine.map_err(|OutOfMemory| Error::on_line(ErrorKind::OutOfMemory, 0..0, 1))?;
    let mark = m.mark();
    match start(&mut m, mark) {
        Ok(()) => {
            let len = m.records.len() - m.leaves;
            Ok((m.significant, m.records, len))
        }
        Err(_) => Err(explain(&mut m, lexical).into()),
    }
}

#[cold]
fn explain(m: &mut Machine, lexical: Option<&Error>) -> Error {
    let (reached, Failure { token, kind }) = m.take_failure();
    let kind = match (kind, m.significant.kind(token)) {
        (ErrorKind::InvalidSyntax, Kind::INDENT) => ErrorKind::UnexpectedIndent,
        (kind, _) => kind,
    };
    let (source, span) = (&m.tokens.source, m.significant.span(m.tokens, token));
    let window = Window { bytes: source.text().as_bytes(), source, dialect: m.tokens.dialect };
    // The tokens at the very end lie on no line, so the last line is blamed.
    let last = source.text().floor_char_boundary(source.text().len().saturating_sub(1));
    let blamed = match kind {
        ErrorKind::UnexpectedIndent => span.end.saturating_sub(1),
        // For CPython, a NEWLINE takes in the comment before it.
        _ if m.significant.is(token, Kind::NEWLINE) => {
            let before = m.tokens.get((m.significant.indices[token] as usize).saturating_sub(1));
            let is_own_token = token > 0 && m.significant.is(token - 1, Kind::TYPE_COMMENT);
            before
                .filter(|it| it.kind == Kind::COMMENT && !is_own_token)
                .map_or(span.start, |it| it.span().start)
        }
        _ => span.start.min(last).max(source.start()),
    };
    let error = window.error(kind, span, blamed);
    let has_run_out = reached + 2 >= m.type_ignores.start;
    lexical.filter(|lexical| has_run_out || outranks(lexical, &error)).cloned().unwrap_or(error)
}

/// Whether a lexical error wins over the parser's, which comes before it. CPython reads on to look
/// for one, but some it reports only when the parser gets to them.
fn outranks(lexical: &Error, earlier: &Error) -> bool {
    use ErrorKind::*;
    match lexical.kind {
        NullByte { .. } | Undecodable { .. } => true,
        _ if earlier.class != ErrorClass::SyntaxError => false,
        NeverClosed(_) => lexical.line < earlier.line,
        StraySymbol | StrayBackslash | EofAfterBackslash => false,
        _ => lexical.class == ErrorClass::SyntaxError,
    }
}
