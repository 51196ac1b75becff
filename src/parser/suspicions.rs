//! The checks that only mistakes have. Each says whether its mistake may be the one.

use super::checks::{first_without_default, require};
use super::machine::{Failed, Machine, Mark, Parsed};
use super::targets::convert_until_misfit;
use crate::language::keyword::{Keyword, Word};
use crate::language::token::Kind;
use crate::tree::literal::is_name;
use crate::tree::record::{Record, children_backwards, roots_backwards};
use crate::tree::schema::symbols::ExprContext;
use crate::tree::schema::{Field, NodeKind};

fn is_legacy_name(m: &Machine, record: Record) -> bool {
    record.is(NodeKind::Name) && matches!(m.text(record.first as usize), "print" | "exec")
}

/// The last expression is the name of a statement of Python 2.
pub(super) fn is_old_statement(m: &mut Machine, start: Mark) -> Parsed {
    let last = *m.last();
    require(is_legacy_name(m, last) && last.first == start.token)
}

/// It could be an item of a list: it is in brackets, and is no soft keyword or string prefix.
pub(super) fn may_lack_comma(m: &mut Machine, start: Mark) -> Parsed {
    let (first, last, target) = (start.token as usize, *m.last(), m.tokens.target());
    let (text, is_name) = (m.text(first), m.significant.kind(first) == Kind::NAME);
    let is_soft = Word::of(text, target).is_some_and(|it| it.status() == Keyword::Soft);
    let is_prefix =
        m.significant.is(first, Kind::NAME) && m.significant.is(first + 1, Kind::STRING);
    let has_follower =
        !matches!(m.significant.kind(m.at), Kind::COMMA | Kind::COLON | Kind::NEWLINE)
            && !m.significant.kind(m.at).is_closer();
    let is_excused = is_name && is_soft || is_prefix || is_legacy_name(m, last);
    require(has_follower && !is_excused)
}

/// What follows a name is searched for mistakes of its own, but not through a long row of names.
pub(super) fn digress(m: &mut Machine, _: Mark) -> Parsed {
    m.digressions += 1;
    require(m.digressions <= 4)
}

/// The rule began few enough tokens ago for each item of a long line to search this far.
pub(super) fn is_near(m: &mut Machine, start: Mark) -> Parsed {
    require(m.at - (start.token as usize) < 200)
}

/// The rule began after a comma.
pub(super) fn follows_comma(m: &mut Machine, start: Mark) -> Parsed {
    require(m.significant.is(start.token as usize - 1, Kind::COMMA))
}

/// The cursor is in brackets.
pub(super) fn in_brackets(m: &mut Machine, _: Mark) -> Parsed {
    let opened = |token| {
        let kind = m.significant.kind(token);
        (kind != Kind::NEWLINE).then(|| i64::from(kind.is_opener()) - i64::from(kind.is_closer()))
    };
    let (known, depth) = m.diagnosis.last_depth;
    let between: Option<i64> = (known.min(m.at)..known.max(m.at)).rev().map(opened).sum();
    let depth = match between {
        Some(more) if known <= m.at => depth + more,
        Some(fewer) => depth - fewer,
        None => (0..m.at).rev().map_while(opened).sum(),
    };
    m.diagnosis.last_depth = (m.at, depth);
    require(depth > 0)
}

/// The last expression is a bare name.
pub(super) fn is_bare_name(m: &mut Machine, start: Mark) -> Parsed {
    require(m.last().is(NodeKind::Name) && m.last().first == start.token)
}

/// It could stand before `==`, and does not begin with a list, a tuple or a constant's name.
pub(super) fn is_comparable(m: &mut Machine, start: Mark) -> Parsed {
    use NodeKind::*;
    let chain = std::iter::successors(Some(m.records.len() - 1), |&it| {
        children_backwards(&m.records, it).last()
    });
    let is_display = chain.map(|it| m.records[it]).any(|it| {
        it.first == start.token && matches!(it.kind(), Some(List | Tuple | GeneratorExp))
    });
    let is_constant = matches!(m.text(start.token as usize), "None" | "True" | "False");
    require(!is_display && !is_constant).and_then(|()| super::checks::tight(m, start))
}

/// It is a list, or a tuple in parentheses.
pub(super) fn is_display(m: &mut Machine, _: Mark) -> Parsed {
    let (last, first) = (*m.last(), m.records.len() - m.last().size as usize);
    let is_enclosed = last.size == 1
        || m.significant.kind(last.first as usize).is_opener() && {
            children_backwards(&m.records, first + last.size as usize - 1)
                .last()
                .is_some_and(|it| m.records[it].first > last.first)
                && m.significant.kind(last.end as usize - 1).is_closer()
                && m.records[m.records.len() - 2].end < last.end
        };
    require(last.is(NodeKind::List) || last.is(NodeKind::Tuple) && is_enclosed)
}

/// Blames the first part of the last expression that cannot be assigned to.
pub(super) fn unassignable(m: &mut Machine, _: Mark) -> Parsed {
    blame_misfit(m, m.records.len() - 1, ExprContext::Store)
}

/// The same, for `del`.
pub(super) fn undeletable(m: &mut Machine, _: Mark) -> Parsed {
    blame_misfit(m, m.records.len() - 1, ExprContext::Del)
}

/// The same after `for`, where the expression has run on through `in`.
pub(super) fn bad_variable(m: &mut Machine, _: Mark) -> Parsed {
    let mut misfit =
        convert_until_misfit(m, m.records.len() - 1, ExprContext::Store).ok_or(Failed)?;
    while m.records[misfit].is(NodeKind::Compare) {
        let children = Vec::from_iter(children_backwards(&m.records, misfit));
        let [.., operator, left] = children[..] else { break };
        require(m.text(m.records[operator].first as usize) == "in")?;
        misfit = convert_until_misfit(m, left, ExprContext::Store).ok_or(Failed)?;
    }
    m.blame_record(misfit);
    Ok(())
}

fn blame_misfit(m: &mut Machine, root: usize, context: ExprContext) -> Parsed {
    convert_until_misfit(m, root, context).map(|misfit| m.blame_record(misfit)).ok_or(Failed)
}

/// Blames the first parameter that lacks a default after one that has one.
pub(super) fn lacks_default(m: &mut Machine, start: Mark) -> Parsed {
    first_without_default(m, start).map(|index| m.blame_record(index)).ok_or(Failed)
}

/// The parameters so far have no default and no `/`.
pub(super) fn has_no_defaults(m: &mut Machine, start: Mark) -> Parsed {
    require(!has_made(m, start, Field::Defaults) && !has_made(m, start, Field::Posonlyargs))
}

/// They have a `/`.
pub(super) fn has_slash(m: &mut Machine, start: Mark) -> Parsed {
    require(has_made(m, start, Field::Posonlyargs))
}

fn has_made(m: &Machine, start: Mark, field: Field) -> bool {
    roots_backwards(&m.records, start.record as usize, m.records.len())
        .any(|it| m.records[it].field == field)
}

/// The last expression is a tuple.
pub(super) fn is_tuple(m: &mut Machine, _: Mark) -> Parsed {
    require(m.last().is(NodeKind::Tuple))
}

/// The token just taken is a comma, from which on all is blamed.
pub(super) fn from_comma(m: &mut Machine, _: Mark) -> Parsed {
    m.diagnosis.from = Some(m.at - 1);
    require(m.significant.is(m.at - 1, Kind::COMMA))
}

/// The token just taken is an operator of arithmetic.
pub(super) fn after_arithmetic(m: &mut Machine, _: Mark) -> Parsed {
    require(m.at > 0 && matches!(m.text(m.at - 1), "+" | "-" | "*" | "/" | "%" | "//" | "@" | "~"))
}

/// It is `<`, and touches a `>`. Both are blamed.
pub(super) fn is_diamond(m: &mut Machine, _: Mark) -> Parsed {
    let start = m.significant.span(m.tokens, m.at.checked_sub(1).ok_or(Failed)?).start;
    m.blame(m.at - 1..m.at + 1);
    require(m.tokens.source()[start..].starts_with("<>"))
}

/// The statement before is an `if` that has an `else`.
pub(super) fn after_else(m: &mut Machine, _: Mark) -> Parsed {
    let mut last = m
        .records
        .len()
        .checked_sub(1)
        .filter(|&it| m.records[it].is(NodeKind::If))
        .ok_or(Failed)?;
    while m.records[last - 1].is(NodeKind::If)
        && m.text(m.records[last - 1].first as usize) == "elif"
    {
        last -= 1;
    }
    require(m.records[last - 1].field == Field::Orelse)
}

/// The next token does not touch the one before it. Both are blamed.
pub(super) fn is_apart(m: &mut Machine, _: Mark) -> Parsed {
    m.blame(m.at - 1..m.at + 1);
    require(m.significant.span(m.tokens, m.at - 1).end < m.significant.span(m.tokens, m.at).start)
}

/// The next token is `!=`, which no rule takes after `barry_as_FLUFL`.
pub(super) fn is_not_equal(m: &mut Machine, _: Mark) -> Parsed {
    require(m.prefers_diamond && m.text(m.at) == "!=")
}

/// The name just taken is `__future__`.
pub(super) fn is_future(m: &mut Machine, _: Mark) -> Parsed {
    require(is_name(m.text(m.at - 1), "__future__"))
}
