//! The steps that the grammar names in braces. Each gets the start of the rule that it stands in.

use super::machine::{Failed, Machine, Mark, Parsed, Template};
use super::{feed, targets, template_text};
use crate::language::error::{ErrorKind, MAX_LAMBDA_DEPTH};
use crate::language::grammar_error::LiteralError;
use crate::language::token::Kind;
use crate::source::lines::BLANKS;
use crate::tree::futures::names_future;
use crate::tree::literal::{Piece, excess_digits, is_name};
use crate::tree::record::{Leaf, Record, children_backwards, roots_backwards};
use crate::tree::schema::symbols::{ExprContext, UnaryOperator};
use crate::tree::schema::{Field, NodeKind, Symbol};

#[inline]
pub(super) fn require(holds: bool) -> Parsed {
    if holds { Ok(()) } else { Err(Failed) }
}

/// The last expression is assigned to: `a, (b.c, *d[0])`.
#[inline]
pub(super) fn stored(m: &mut Machine, _: Mark) -> Parsed {
    targets::convert(m, ExprContext::Store)
}

/// It is assigned to, and is no tuple or list.
#[inline]
pub(super) fn stored_alone(m: &mut Machine, start: Mark) -> Parsed {
    let is_single = targets::is_single(m.last());
    require(is_single).and_then(|()| stored(m, start))
}

/// The same, before an annotation. There CPython takes a target in parentheses for the whole, and so
/// rejects `(a).b: int`.
#[inline]
pub(super) fn annotated(m: &mut Machine, start: Mark) -> Parsed {
    let mut leftmost = std::iter::successors(Some(m.records.len() - 1), |&index| {
        children_backwards(&m.records, index).last()
    });
    let is_misread = m.significant.is(start.token as usize, Kind::LPAR)
        && leftmost.next().is_some_and(|whole| m.records[whole].first == start.token)
        && leftmost
            .map(|index| &m.records[index])
            .take_while(|it| !matches!(it.field, Field::Elts | Field::Elt))
            .find(|it| it.first > start.token)
            .is_some_and(targets::is_single);
    require(!is_misread).and_then(|()| stored_alone(m, start))
}

/// It is deleted.
pub(super) fn deleted(m: &mut Machine, _: Mark) -> Parsed {
    targets::convert(m, ExprContext::Del)
}

/// What follows the last `*` or `**` binds as tightly as `|` does. Only a comprehension may unpack
/// more, and to try for one first would take exponential time on nested brackets.
pub(super) fn tight(m: &mut Machine, _: Mark) -> Parsed {
    use NodeKind::*;
    let index = m.records.len() - 1 - usize::from(m.last().is(Starred));
    let (record, not) = (m.records[index], u16::from(Symbol::from(UnaryOperator::Not).0));
    let is_loose = match record.kind() {
        Some(BoolOp | Compare | IfExp | Lambda) => true,
        Some(UnaryOp) => m.records[index + 1 - record.size as usize].detail == not,
        _ => false,
    };
    let is_parenthesized = (record.end as usize) < m.at;
    require(!is_loose || is_parenthesized)
}

/// No parameter so far lacks a default after one that has one.
pub(super) fn defaults_last(m: &mut Machine, start: Mark) -> Parsed {
    require(first_without_default(m, start).is_none())
}

pub(super) fn first_without_default(m: &Machine, start: Mark) -> Option<usize> {
    let (mut has_default, mut bare, mut first) = (false, None, None);
    for index in roots_backwards(&m.records, start.record as usize, m.records.len()) {
        let is_default = m.records[index].field == Field::Defaults;
        if is_default {
            first = bare;
        } else if !has_default {
            bare = Some(index);
        }
        has_default = is_default;
    }
    first
}

/// The type comment just taken belongs to the last parameter, which may have a default after it.
pub(super) fn parameter_type(m: &mut Machine, _: Mark) -> Parsed {
    let mut siblings = roots_backwards(&m.records, 0, m.records.len());
    let index = siblings.find(|&it| m.records[it].is(NodeKind::Arg)).expect("a parameter is first");
    drop(siblings);
    let comment = Record::new(Leaf::Text as u8, m.at - 1..m.at, 1);
    m.records[index].size += 1;
    m.leaves += 1;
    m.push(Record { field: Field::TypeComment, ..comment })?;
    m.records[index..].rotate_right(1);
    Ok(())
}

/// The cursor enters the default of a lambda, the only nesting that the lexer does not limit.
pub(super) fn deeper(m: &mut Machine, _: Mark) -> Parsed {
    m.depth += 1;
    if m.depth > MAX_LAMBDA_DEPTH {
        m.stop(m.at..m.at + 1, ErrorKind::TooManyLambdas)
    } else {
        Ok(())
    }
}

/// It leaves one.
pub(super) fn shallower(m: &mut Machine, _: Mark) -> Parsed {
    m.depth -= 1;
    Ok(())
}

/// The number just taken is not too long to convert.
#[inline]
pub(super) fn number(m: &mut Machine, _: Mark) -> Parsed {
    let text = &m.tokens.source().as_bytes()[m.significant.span(m.tokens, m.at - 1)];
    excess_digits(text)
        .map_or(Ok(()), |it| m.reject_literal(m.at - 1, LiteralError::TooManyDigits(it)))
}

fn ends_in_j(m: &Machine, token: usize) -> bool {
    m.text(token).ends_with(['j', 'J'])
}

/// The number just taken is the first part of a complex one in a pattern.
pub(super) fn real(m: &mut Machine, _: Mark) -> Parsed {
    require(!ends_in_j(m, m.at - 1))
}

/// It is the second part.
pub(super) fn imaginary(m: &mut Machine, _: Mark) -> Parsed {
    require(ends_in_j(m, m.at - 1))
}

/// The string just taken is well formed, and is bytes just if the one before it is.
#[inline]
pub(super) fn string(m: &mut Machine, start: Mark) -> Parsed {
    let span = m.significant.span(m.tokens, m.at - 1);
    let has_prefix = m.tokens.source().as_bytes()[span.start].is_ascii_alphabetic();
    let is_first = m.at - 1 == start.token as usize;
    if is_first & !has_prefix & (span.end <= m.plain_until) { Ok(()) } else { doubtful_string(m) }
}

#[inline(never)]
fn doubtful_string(m: &mut Machine) -> Parsed {
    let (token, source) = (m.at - 1, m.tokens.source().as_bytes());
    let (span, piece) = (m.significant.span(m.tokens, token), Piece::of_string(m.text(token)));
    // One search serves all the strings up to the next backslash.
    if m.plain_until < span.start {
        let ahead = memchr::memchr(b'\\', &source[span.start..]);
        m.plain_until = ahead.map_or(source.len(), |len| span.start + len);
    }
    let is_plain = !piece.is_bytes && (piece.is_raw || span.end <= m.plain_until);
    let previous = token.checked_sub(1).filter(|&it| m.significant.is(it, Kind::STRING));
    let agrees = previous.is_none_or(|it| Piece::of_string(m.text(it)).is_bytes == piece.is_bytes);
    if !is_plain && let Err(error) = piece.check(m.tokens.target()) {
        return m.reject_literal(token, error);
    } else if !agrees {
        let after = (m.at..).find(|&it| !m.significant.is(it, Kind::STRING)).unwrap_or(m.at);
        return m.reject_literal(after, LiteralError::MixedBytes);
    }
    Ok(())
}

/// The token just taken opens a template.
pub(super) fn opened(m: &mut Machine, _: Mark) -> Parsed {
    let is_t_string = m.significant.is(m.at - 1, Kind::TSTRING_START);
    m.templates.push(Template { is_raw: Piece::opens_raw(m.text(m.at - 1)), is_t_string });
    Ok(())
}

/// It closes one.
pub(super) fn closed(m: &mut Machine, _: Mark) -> Parsed {
    m.templates.pop();
    Ok(())
}

/// The text around the rule's fields is well formed, and becomes Constants.
pub(super) fn text(m: &mut Machine, start: Mark) -> Parsed {
    template_text::insert(m, start, false)
}

/// The same for a format spec.
pub(super) fn spec_text(m: &mut Machine, start: Mark) -> Parsed {
    let is_raw =
        m.templates.last().is_some_and(|it| it.is_raw) && m.tokens.dialect.keeps_spec_raw();
    template_text::insert(m, start, is_raw)
}

/// A spec of text alone, but of several tokens as in `{x:\N{BULLET}>4}`, is a bare Constant.
pub(super) fn lone_text(m: &mut Machine, start: Mark) -> Parsed {
    let spec = *m.last();
    let pieces = spec.tokens().skip(1).filter(|&token| {
        m.tokens.dialect.counts_empty_text_in_spec()
            || Piece::of_template(m.text(token), false).check(m.tokens.target()) == Ok(true)
    });

    if spec.size == 2 && pieces.count() > 1 {
        m.records.pop();
        if m.tokens.dialect.locates_lone_text_as_spec() {
            (m.last().first, m.last().end) = (start.token, spec.end);
        } else if m.tokens.dialect.counts_empty_text_in_spec() {
            (m.last().first, m.last().end) = (start.token + 1, spec.end);
        }
    }
    Ok(())
}

/// The name just taken is a conversion, and touches its `!`.
pub(super) fn conversion(m: &mut Machine, _: Mark) -> Parsed {
    let [sign, name] = [m.at - 2, m.at - 1].map(|token| m.significant.span(m.tokens, token));
    let is_known = ["a", "r", "s"].iter().any(|it| is_name(m.text(m.at - 1), it));
    require(is_known && sign.end == name.start)
}

/// If the last import is from `__future__`, it is not lazy, and may change how `<>` reads.
#[inline]
pub(super) fn future(m: &mut Machine, _: Mark) -> Parsed {
    let children = || children_backwards(&m.records, m.records.len() - 1).map(|it| m.records[it]);
    if !names_future(&m.records, |it| m.text(it)) || children().any(|it| it.field == Field::Level) {
        return Ok(());
    }
    let is_lazy = children().any(|it| it.field == Field::IsLazy);
    let is_barry = |alias: Record| is_name(m.text(alias.first as usize), "barry_as_FLUFL");
    if children().any(|it| it.field == Field::Names && is_barry(it)) {
        feed::prefer_diamond(m);
    }
    require(!is_lazy)
}

/// The compound statement just taken is over, as a prompt sees it. There the end of the text stands
/// for one line end, and for a second only after blocks that it has closed.
pub(super) fn closed_at_prompt(m: &mut Machine, _: Mark) -> Parsed {
    let tail = m.tokens.source().rsplit(['\n', '\r']).next().unwrap_or_default();
    let in_block = m.significant.is(m.at - 1, Kind::DEDENT);
    let is_closed = match tail.trim_start_matches(BLANKS).as_bytes() {
        [] => tail.is_empty() || tail.ends_with('\x0C'),
        [b'#', ..] => !in_block,
        _ => in_block,
    };
    require(is_closed)
}

/// Each `# type: ignore` becomes a node.
pub(super) fn type_ignores(m: &mut Machine, _: Mark) -> Parsed {
    m.type_ignores.clone().try_for_each(|token| {
        let ignore = Record::new(NodeKind::TypeIgnore as u8, token..token + 1, 1);
        m.push(Record { field: Field::TypeIgnores, ..ignore })
    })
}
