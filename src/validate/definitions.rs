//! Lists in which a thing may stand only once: parameters, keywords and starred targets.

use std::borrow::Cow;
use std::collections::HashSet;

use smallvec::SmallVec;

use super::names::Role;
use super::scopes::Context;
use super::{Pass, Validator};
use crate::language::compile_error::CompileError::*;
use crate::tree::node::Node;
use crate::tree::record::children_backwards;
use crate::tree::schema::symbols::ExprContext;
use crate::tree::schema::{Field, NodeKind};

/// The most targets that can come before a starred one.
pub(super) const MAX_BEFORE_STAR: usize = 255;

type Named<'t> = SmallVec<[(Node<'t>, Cow<'t, str>); 8]>;

/// The first whose name has come before.
pub(super) fn first_repeated<'a, 't>(
    named: &'a [(Node<'t>, Cow<'t, str>)],
) -> Option<&'a (Node<'t>, Cow<'t, str>)> {
    if named.len() > 16 {
        let mut seen = HashSet::new();
        return named.iter().find(|it| !seen.insert(&it.1));
    }
    let is_repeated = |index: &usize| named[..*index].iter().any(|it| it.1 == named[*index].1);
    (1..named.len()).find(is_repeated).map(|index| &named[index])
}

impl<'t> Validator<'t> {
    /// The children of one kind that have a name in `field`, in order.
    #[inline]
    fn named(&self, parent: Node<'t>, kind: NodeKind, field: Field) -> Named<'t> {
        let records = &self.tree.records;
        let children = children_backwards(records, parent.index).filter(|&it| records[it].is(kind));
        let nodes = children.map(|index| Node::at(self.tree, index));
        let mut named = Named::from_iter(nodes.filter_map(|it| Some((it, it.name_in(field)?))));
        named.reverse();
        named
    }

    #[inline]
    pub(super) fn check_keywords(&mut self, node: Node<'t>, context: &Context) {
        if node.stored(Field::Keywords).nth(1).is_some()
            && let Some((keyword, name)) =
                first_repeated(&self.named(node, NodeKind::Keyword, Field::Arg))
        {
            self.report_in_code(context, *keyword, RepeatedKeyword(name.to_string()));
        }
    }

    pub(super) fn check_parameters(&mut self, arguments: Node<'t>, context: &Context) {
        let mut named = self.named(arguments, NodeKind::Arg, Field::Arg);
        named.iter_mut().for_each(|(_, name)| self.mangle(name, context.owner));
        if first_repeated(&named).is_some() {
            named.sort_by_key(|it| matches!(it.0.field(), Some(Field::Vararg | Field::Kwarg)));
            let node = first_repeated(&named).expect("sorting keeps the names").0;
            let name = node.name_in(Field::Arg).unwrap_or_default().into();
            let says_parameter = self.dialect.says_parameter();
            self.report(Pass::Scopes, node, DuplicateParameter { name, says_parameter });
        }
        if self.may_name_debug || self.names.are_wanted() {
            for (node, _) in named {
                let inside =
                    Context { scope: context.owner, type_scope: None, shift: 0, ..*context };
                self.note_name(node, node.name_in(Field::Arg), Role::Parameter, &inside);
            }
        }
    }

    /// `context` is the one inside their scope.
    pub(super) fn check_type_parameters(&mut self, owner: Node<'t>, context: &Context) {
        let parameters = owner.children().filter(|it| it.field() == Some(Field::TypeParams));
        let named =
            Named::from_iter(parameters.filter_map(|it| Some((it, it.name_in(Field::Name)?))));
        if let Some((node, name)) = first_repeated(&named) {
            self.report(Pass::Scopes, *node, DuplicateTypeParameter(name.to_string()));
        }
        let mut after_default = false;
        for (node, name) in named {
            let has_default = node.stored(Field::DefaultValue).next().is_some();
            if name == "__classdict__" {
                self.report(Pass::Scopes, node, ReservedTypeParameter(name.to_string()));
            } else if after_default && !has_default {
                self.report_in_code(context, node, TypeDefaultOrder(name.to_string()));
            }
            after_default |= has_default;
            self.note_name(
                node,
                Some(name),
                Role::Bound,
                &Context { type_scope: None, ..*context },
            );
        }
    }

    pub(super) fn check_starred(&mut self, node: Node<'t>, context: &Context) {
        let is_target = node.record().detail == ExprContext::Store as u16;
        match node.field() {
            Some(Field::Elts | Field::Elt | Field::Args | Field::Bases) => {}
            Some(Field::Annotation | Field::DefaultValue) => {}
            _ => self.report_in_code(
                context,
                node,
                if is_target { LoneStarTarget } else { LoneStar },
            ),
        }
    }

    #[inline]
    pub(super) fn check_targets(&mut self, list: Node<'t>, context: &Context) {
        if list.record().detail != ExprContext::Store as u16 {
            return;
        }
        let mut stars = list.children().enumerate().filter(|it| it.1.kind() == NodeKind::Starred);
        if stars.next().is_some_and(|(before, _)| before > MAX_BEFORE_STAR) {
            self.report_in_code(context, list, TooManyTargets);
        } else if stars.next().is_some() {
            self.report_in_code(context, list, SeveralStarTargets);
        }
    }
}
