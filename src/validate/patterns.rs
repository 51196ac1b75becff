//! The rules of patterns. This recurses, but only as deep as brackets nest.

use std::borrow::Cow;
use std::collections::HashSet;

use num_bigint::BigUint;

use super::Validator;
use super::definitions::{MAX_BEFORE_STAR, first_repeated};
use super::scopes::Context;
use crate::language::compile_error::CompileError::{self, *};
use crate::language::options::Target;
use crate::tree::literal::Value;
use crate::tree::node::Node;
use crate::tree::schema::symbols::{Operator, UnaryOperator};
use crate::tree::schema::{Field, NodeKind};
use crate::tree::views::{Match, MatchClass, MatchMapping, View};

type Checked<'t> = Result<(), (Node<'t>, CompileError)>;
type Captures<'t> = HashSet<Cow<'t, str>>;

impl<'t> Validator<'t> {
    pub(super) fn check_match(&mut self, node: Node<'t>, context: &Context) {
        let mut cases = node.cast::<Match>().expect("it is called for a match").cases();
        while let Some(case) = cases.next() {
            let may_match_all = cases.len() == 0 || case.guard().is_some();
            if let Err((node, cause)) = check(case.pattern(), may_match_all, &mut Captures::new()) {
                self.report_in_code(context, node, cause);
            }
            for class in case.pattern().all::<MatchClass>() {
                let keywords = class.kwd_attrs().zip(class.kwd_patterns());
                keywords.for_each(|(name, pattern)| self.check_debug(pattern, &name, context));
            }
        }
    }
}

fn check<'t>(node: Node<'t>, may_match_all: bool, captures: &mut Captures<'t>) -> Checked<'t> {
    let mut inside = node.children().filter(|it| it.kind().group() == "pattern");
    match node.view() {
        View::MatchValue(it) if is_template(it.value()) => return Err((node, TemplateAsPattern)),
        View::MatchAs(it) if it.pattern().is_none() && !may_match_all => {
            return Err((node, it.name().map_or(EarlyWildcard, |name| EarlyCapture(name.into()))));
        }
        View::MatchOr(_) => return check_alternatives(node, may_match_all, captures),
        View::MatchSequence(_) => check_stars(node)?,
        View::MatchMapping(mapping) => check_keys(mapping)?,
        View::MatchClass(class) => {
            if let Some((pattern, name)) =
                first_repeated(&Vec::from_iter(class.kwd_patterns().zip(class.kwd_attrs())))
            {
                return Err((*pattern, RepeatedAttribute(name.to_string())));
            }
        }
        _ => {}
    }
    inside.try_for_each(|it| {
        check(it, may_match_all || node.kind() != NodeKind::MatchAs, captures)
    })?;
    let name = node.name_in(Field::Name).or_else(|| node.name_in(Field::Rest));
    name.map_or(Ok(()), |name| capture(node, name, captures))
}

fn capture<'t>(node: Node<'t>, name: Cow<'t, str>, captures: &mut Captures<'t>) -> Checked<'t> {
    captures.replace(name).map_or(Ok(()), |name| Err((node, RepeatedCapture(name.into()))))
}

fn check_alternatives<'t>(
    node: Node<'t>,
    may_match_all: bool,
    captures: &mut Captures<'t>,
) -> Checked<'t> {
    let (mut alternatives, mut first) = (node.children(), None);
    while let Some(alternative) = alternatives.next() {
        let mut own = Captures::new();
        check(alternative, may_match_all && alternatives.len() == 0, &mut own)?;
        if *first.get_or_insert_with(|| own.clone()) != own {
            return Err((node, UnlikeAlternatives));
        }
    }
    let mut names = Vec::from_iter(first.unwrap_or_default());
    names.sort_unstable();
    names.into_iter().try_for_each(|name| capture(node, name, captures))
}

fn check_stars(node: Node<'_>) -> Checked<'_> {
    let mut stars = node.children().enumerate().filter(|it| it.1.kind() == NodeKind::MatchStar);
    match (stars.next(), stars.next()) {
        (_, Some(_)) => Err((node, SeveralStarPatterns)),
        (Some((before, star)), _)
            if before > MAX_BEFORE_STAR && star.name_in(Field::Name).is_some() =>
        {
            Err((node, TooManyPatterns))
        }
        _ => Ok(()),
    }
}

fn is_template(node: Node) -> bool {
    matches!(node.kind(), NodeKind::JoinedStr | NodeKind::TemplateStr)
}

fn check_keys(mapping: MatchMapping<'_>) -> Checked<'_> {
    let (target, mut seen) = (mapping.tree().tokens().target(), HashSet::new());
    for key in mapping.keys().filter(|key| key.kind() != NodeKind::Attribute) {
        let literal = Literal::of(key).ok_or((*mapping, TemplateAsKey))?;
        if !seen.insert(literal.identity(target)) {
            return Err((*mapping, RepeatedKey(literal.repr(target))));
        }
    }
    Ok(())
}

/// A key: a value, perhaps negated, perhaps with an imaginary part added.
struct Literal<'t> {
    value: Value<'t>,
    is_negated: bool,
    imaginary: Option<f64>,
}

impl<'t> Literal<'t> {
    fn of(node: Node<'t>) -> Option<Self> {
        Some(match node.view() {
            View::Constant(it) => Self { value: it.value(), is_negated: false, imaginary: None },
            View::UnaryOp(it) => {
                Self { is_negated: it.op() == UnaryOperator::USub, ..Self::of(it.operand())? }
            }
            View::BinOp(it) => {
                let Value::Imaginary(part) = Self::of(it.right())?.value else { return None };
                let imaginary = Some(if it.op() == Operator::Sub { -part } else { part });
                Self { imaginary, ..Self::of(it.left())? }
            }
            _ => return None,
        })
    }

    /// The same for keys that are equal, as `1`, `1.0`, `True` and `1+0j` are.
    fn identity(&self, target: Target) -> (String, u64) {
        let sign = if self.is_negated { -1.0 } else { 1.0 };
        let (real, imaginary) = match &self.value {
            Value::Bool(value) => (u8::from(*value).to_string(), None),
            Value::Float(value) if value.fract() == 0.0 => {
                let whole =
                    BigUint::parse_bytes(format!("{value:.0}").as_bytes(), 10).unwrap_or_default();
                (Value::BigInt(whole).repr(target), self.imaginary)
            }
            Value::Imaginary(part) => ("0".into(), Some(sign * part)),
            value => (value.repr(target), self.imaginary),
        };
        let minus = if self.is_negated && real != "0" { "-" } else { "" };
        (format!("{minus}{real}"), (imaginary.unwrap_or_default() + 0.0).to_bits())
    }

    fn repr(&self, target: Target) -> String {
        let (text, minus) = (self.value.repr(target), if self.is_negated { "-" } else { "" });
        let part = |it: f64| Value::Imaginary(it.abs()).repr(target);
        match (&self.value, self.imaginary) {
            (Value::Int(0), None) => text,
            (Value::Imaginary(_), _) if self.is_negated => format!("(-0-{text})"),
            (_, None) => format!("{minus}{text}"),
            (_, Some(it)) => {
                let (real, sign) =
                    (text.strip_suffix(".0").unwrap_or(&text), if it < 0.0 { "-" } else { "+" });
                match (real, sign) {
                    ("0", "+") => part(it),
                    ("0", _) => format!("-{}", part(it)),
                    _ => format!("({minus}{real}{sign}{})", part(it)),
                }
            }
        }
    }
}
