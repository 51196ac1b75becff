//! What the parser does about `from __future__ import ...`.

use super::feed;
use super::machine::{Machine, Mark, Parsed};
use crate::language::error::ErrorKind;
use crate::language::token::Kind;
use crate::tree::literal::{Piece, identifier};
use crate::tree::record::{children_backwards, roots_backwards};
use crate::tree::schema::{Field, NodeKind};

const FEATURES: [&str; 10] = [
    "absolute_import",
    "annotations",
    "barry_as_FLUFL",
    "division",
    "generator_stop",
    "generators",
    "nested_scopes",
    "print_function",
    "unicode_literals",
    "with_statement",
];

/// The tokens of the names that a statement imports from `__future__`, the last one first.
fn features<'m>(m: &'m Machine, statement: usize) -> Option<impl Iterator<Item = usize> + 'm> {
    let children = children_backwards(&m.records, statement).map(|index| &m.records[index]);
    let module = children.clone().find(|child| child.field == Field::Module)?;
    let is_future = m.records[statement].is(NodeKind::ImportFrom)
        && module.tokens().len() == 1
        && identifier(m.text(module.first as usize)) == "__future__"
        && children.clone().all(|child| child.field != Field::Level);
    let names = children.filter(|child| child.field == Field::Names);
    is_future.then(|| names.map(|name| name.first as usize))
}

fn is_unknown(m: &Machine, name: usize) -> bool {
    !FEATURES.contains(&&*identifier(m.text(name)))
}

/// Heeds the import that was parsed last.
pub(super) fn note(m: &mut Machine, start: Mark) -> Parsed {
    let Some(names) = features(m, m.records.len() - 1) else { return Ok(()) };
    let names = Vec::from_iter(names);
    if m.records[start.record as usize].field == Field::IsLazy {
        return m.fail(start.token as usize, ErrorKind::InvalidSyntax);
    }
    m.has_unknown_feature |= names.iter().any(|&name| is_unknown(m, name));
    if names.iter().any(|&name| m.text(name) == "barry_as_FLUFL") {
        feed::prefer_diamond(m);
    }
    Ok(())
}

/// Only the imports that open the source count, after its docstring.
#[cold]
pub(super) fn reject_unknown(m: &mut Machine) -> Parsed {
    let mut statements = Vec::from_iter(roots_backwards(&m.records, 0, m.records.len()));
    statements.pop_if(|&mut first| is_docstring(m, first));
    let opening = statements.iter().rev().map_while(|&statement| features(m, statement));
    let unknown =
        opening.filter_map(|names| names.filter(|&name| is_unknown(m, name)).last()).next();
    unknown.map_or(Ok(()), |name| m.fail(name, ErrorKind::InvalidSyntax))
}

fn is_docstring(m: &Machine, statement: usize) -> bool {
    m.records[statement].is(NodeKind::Expr) && m.records[statement - 1].is(NodeKind::Constant) && {
        let token = m.records[statement - 1].first as usize;
        m.significant.is(token, Kind::STRING) && !Piece::of_string(m.text(token)).is_bytes
    }
}
