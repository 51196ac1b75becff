//! The fields that the parser does not store, because a node's tokens say them.

use std::borrow::Cow;

use super::Tree;
use super::fields::{FieldValue, text_of};
use super::literal::{self, Value};
use super::node::Node;
use super::record::{STARTS_RAW, TEMPLATE_TEXT};
use super::schema::symbols::ExprContext;
use super::schema::{Field, NodeKind};
use super::views::{Constant, Expr};
use crate::language::token::Kind;
use crate::language::type_comment::TypeComment;

/// By the `detail` of an expression.
const CONTEXTS: [ExprContext; 3] = [ExprContext::Load, ExprContext::Store, ExprContext::Del];

impl<'t> Node<'t> {
    /// The value of a statement that is only a string.
    pub(crate) fn as_docstring(self) -> Option<Value<'t>> {
        let value = self.cast::<Expr>()?.value().cast::<Constant>()?.value();
        matches!(value, Value::Str(_) | Value::CodePoints(_)).then_some(value)
    }

    #[inline]
    pub(super) fn derived(self, field: Field) -> Option<FieldValue<'t>> {
        let (record, tokens) = (self.record(), self.record().tokens());
        Some(match (field, self.kind()) {
            (Field::Id | Field::Attr, _) => {
                FieldValue::Text(text_of(self.tree, tokens.end - 1..tokens.end))
            }
            (Field::Ctx, _) => FieldValue::Symbol(CONTEXTS[usize::from(record.detail)].into()),
            (Field::Value, NodeKind::Constant | NodeKind::MatchSingleton) => {
                FieldValue::Constant(self.constant())
            }
            (Field::Kind, _) => match self.token_text(tokens.start).as_bytes() {
                [b'u', ..] if self.tree.significant.is(tokens.start, Kind::STRING) => {
                    FieldValue::Text("u".into())
                }
                _ => FieldValue::None,
            },
            (Field::Simple, _) => FieldValue::Int(self.has_bare_name_as_target().into()),
            (Field::Conversion, _) => FieldValue::Int(self.conversion()),
            (Field::Str, _) => FieldValue::Constant(Value::Str(self.interpolated_text())),
            (Field::Lineno, _) => FieldValue::Int(self.start().row as i64),
            (Field::Tag, _) => FieldValue::Text(self.ignore_tag()),
            _ => return None,
        })
    }

    fn token_text(self, token: usize) -> &'t str {
        self.tree.significant.text(&self.tree.tokens, token)
    }

    fn constant(self) -> Value<'t> {
        let (Tree { tokens, significant, .. }, record) = (self.tree, self.record());
        let first = record.first as usize;
        if record.detail & TEMPLATE_TEXT != 0 || significant.is(first, Kind::STRING) {
            return literal::joined(
                tokens,
                significant,
                record.tokens(),
                record.detail & STARTS_RAW != 0,
            );
        }
        match self.token_text(first) {
            "None" => Value::None,
            "True" => Value::Bool(true),
            "False" => Value::Bool(false),
            "..." => Value::Ellipsis,
            number => literal::number(number),
        }
    }

    /// Unlike that of `(x): int`.
    pub(crate) fn has_bare_name_as_target(self) -> bool {
        let mut targets = self.stored(Field::Target).map(|index| &self.tree.records[index]);
        targets.any(|target| target.is(NodeKind::Name) && target.first == self.record().first)
    }

    /// `{x=}` stands for `x={x!r}`, but `{x=:>4}` for `x={x:>4}`.
    fn conversion(self) -> i64 {
        let last = self.stored(Field::Conversion).next();
        match last.map(|leaf| self.token_text(self.tree.records[leaf].first as usize)) {
            Some("=") if self.stored(Field::FormatSpec).next().is_none() => b'r'.into(),
            Some("=") | None => -1,
            Some(name) => literal::identifier(name).as_bytes()[0].into(),
        }
    }

    /// The source of an interpolation's expression.
    fn interpolated_text(self) -> Cow<'t, str> {
        let (Tree { tokens, significant, records, .. }, field) =
            (self.tree, self.record().tokens());
        let first_of = |name| self.stored(name).last().map(|index| records[index].first as usize);
        let conversion = first_of(Field::Conversion)
            .map(|token| token - usize::from(!significant.is(token, Kind::EQUAL)));
        let end = conversion.or(first_of(Field::FormatSpec)).unwrap_or(field.end - 1);
        literal::field_source(tokens, significant, field.start, end)
    }

    /// Alone on its line, the tag takes the line end along.
    fn ignore_tag(self) -> Cow<'t, str> {
        let Tree { tokens, significant, .. } = self.tree;
        let Some(TypeComment::Ignore(tag)) = TypeComment::of(self.text()) else { return "".into() };
        let before = (significant.indices[self.record().first as usize] as usize).checked_sub(1);
        match before
            .and_then(|it| tokens.get(it))
            .is_none_or(|it| it.kind.is_line_end() || it.kind == Kind::ENCODING)
        {
            true => format!("{tag}\n").into(),
            false => tag.into(),
        }
    }
}
