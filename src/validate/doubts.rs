//! What `compile()` warns of in expressions that are valid but surely not meant.

use super::Validator;
use crate::language::error::WarningKind;
use crate::tree::literal::Value;
use crate::tree::node::Node;
use crate::tree::record::children_backwards;
use crate::tree::schema::symbols::{CmpOperator, ExprContext, UnaryOperator};
use crate::tree::schema::{Field, NodeKind};
use crate::tree::views::{Compare, Subscript, View};

impl<'t> Validator<'t> {
    #[inline]
    pub(super) fn look_for_doubts(&mut self, node: Node<'t>) {
        let doubt = match node.view() {
            View::Call(_) => {
                self.literal_before(node).map(|it| (it.0, WarningKind::NotCallable(it.1)))
            }
            View::Subscript(it) => {
                self.literal_before(node).and_then(|value| subscript_doubt(it, value))
            }
            View::Compare(compare) => identity_doubt(compare).map(|kind| (node, kind)),
            View::Assert(it) => {
                let test = it.test();
                (test.kind() == NodeKind::Tuple && test.record().size > 1)
                    .then_some((node, WarningKind::AssertsTuple))
            }
            _ => None,
        };
        self.doubts.extend(doubt.map(|(node, kind)| (node.span(), kind)));
    }

    /// What is called or subscripted, if its type is plain to see.
    #[inline]
    fn literal_before(&self, node: Node<'t>) -> Option<(Node<'t>, &'static str)> {
        let first = Node::at(self.tree, children_backwards(&self.tree.records, node.index).last()?);
        if matches!(first.kind(), NodeKind::Name | NodeKind::Attribute) {
            return None;
        }
        let is_callable = first.kind() == NodeKind::Lambda && node.kind() == NodeKind::Call;
        type_of(first).filter(|_| !is_callable).map(|name| (first, name))
    }
}

fn subscript_doubt<'t>(
    node: Subscript<'t>,
    (value, name): (Node<'t>, &'static str),
) -> Option<(Node<'t>, WarningKind)> {
    let kind = match name {
        _ if node.ctx() != ExprContext::Load => return None,
        "dict" => return None,
        "str" | "bytes" | "tuple" | "list" => WarningKind::BadIndex(
            name,
            type_of(node.slice()).filter(|it| !matches!(*it, "int" | "bool"))?,
        ),
        _ => WarningKind::NotSubscriptable(name),
    };
    Some((value, kind))
}

fn identity_doubt(compare: Compare) -> Option<WarningKind> {
    let mut left = compare.left();
    for (operator, right) in compare.ops().zip(compare.comparators()) {
        let has_value = |it: &Node| {
            is_constant(*it) && !matches!(type_of(*it), Some("NoneType" | "bool" | "ellipsis"))
        };
        if matches!(operator, CmpOperator::Is | CmpOperator::IsNot)
            && let Some(literal) = [left, right].into_iter().find(has_value)
        {
            return Some(WarningKind::IdentityWithLiteral {
                is_not: operator == CmpOperator::IsNot,
                type_name: type_of(literal)?,
            });
        }
        left = right;
    }
    None
}

/// A literal, a signed number, or a tuple of those.
fn is_constant(node: Node) -> bool {
    node.nodes().rev().all(|it| match it.view() {
        View::UnaryOp(signed) => signed.op() != UnaryOperator::Not,
        _ => matches!(it.kind(), NodeKind::Constant | NodeKind::Tuple),
    })
}

fn type_of(node: Node) -> Option<&'static str> {
    Some(match node.view() {
        View::Tuple(_) => "tuple",
        View::List(_) | View::ListComp(_) => "list",
        View::Dict(_) | View::DictComp(_) => "dict",
        View::Set(_) | View::SetComp(_) => "set",
        View::GeneratorExp(_) => "generator",
        View::Lambda(_) => "function",
        View::JoinedStr(_) => "str",
        View::TemplateStr(_) => "string.templatelib.Template",
        View::UnaryOp(it)
            if it.op() != UnaryOperator::Not
                && node.tree().tokens().dialect.folds_before_warning() =>
        {
            let operand = node.stored(Field::Operand).next().map(|it| Node::at(node.tree(), it))?;
            type_of(Some(operand).filter(|it| it.kind() == NodeKind::Constant)?)
                .filter(|it| matches!(*it, "int" | "float" | "complex"))?
        }
        View::Constant(constant) => match constant.value() {
            Value::None => "NoneType",
            Value::Ellipsis => "ellipsis",
            Value::Bool(_) => "bool",
            Value::Int(_) | Value::BigInt(_) => "int",
            Value::Float(_) => "float",
            Value::Imaginary(_) => "complex",
            Value::Str(_) | Value::CodePoints(_) => "str",
            Value::Bytes(_) => "bytes",
        },
        _ => return None,
    })
}
