//! Goes through the suspects from the root down, and works out the context of each.

use super::Validator;
use super::scopes::{Context, ScopeKind};
use super::suspects::IS_FRAMING;
use crate::hardware::memory::OutOfMemory;
use crate::language::compile_error::Enclosure;
use crate::tree::node::Node;
use crate::tree::record::Record;
use crate::tree::schema::{Field, NodeKind::*};

/// A node that the walk is inside.
struct Frame<'t> {
    node: Node<'t>,
    outer: Context,
    /// Inside its scope, and inside that of its type parameters, if it has them.
    inner: Context,
    generic: Context,
    /// The blocks that it puts around its body.
    body_blocks: usize,
    /// The tokens of its handlers and of its `else`, where their names change places.
    swapped: [u32; 2],
    /// The first record of the node and of the child that the walk is in, and that child's context.
    first: usize,
    child_first: usize,
    context: Context,
}

impl<'t> Validator<'t> {
    pub(super) fn walk(&mut self, suspects: &[u32]) -> Result<(), OutOfMemory> {
        let module = Context { is_compiled: true, ..Context::default() };
        let mut frames = Vec::<Frame>::with_capacity(suspects.len().min(8));
        for index in suspects.iter().rev().map(|&index| index as usize) {
            while frames.pop_if(|frame| index < frame.first).is_some() {}
            let context = frames.last_mut().map_or(module, |frame| self.move_to(frame, index));
            frames.try_reserve(1)?;
            self.scopes.make_room()?;
            frames.extend(self.visit(Node::at(self.tree, index), context));
        }
        if self.names.lacks_memory { Err(OutOfMemory) } else { Ok(()) }
    }

    /// Returns the context of the child that holds the record at `index`.
    #[inline]
    fn move_to(&mut self, frame: &mut Frame<'t>, index: usize) -> Context {
        let mut child = None;
        while index < frame.child_first {
            let record = &self.tree.records[frame.child_first - 1];
            (child, frame.child_first) = (Some(record), frame.child_first - record.size as usize);
        }
        if let Some(child) = child {
            frame.context = self.context_in(frame, child);
        }
        frame.context
    }

    #[inline]
    fn visit(&mut self, node: Node<'t>, outer: Context) -> Option<Frame<'t>> {
        if self.may_name_debug || self.names.are_wanted() {
            self.visit_names(node, &outer);
        }
        let mut generic = outer;
        if matches!(node.kind(), FunctionDef | AsyncFunctionDef | ClassDef | TypeAlias)
            && node.stored(Field::TypeParams).next().is_some()
        {
            generic = self.scopes.open(ScopeKind::TypeParameters, node, outer);
            generic.type_scope = Some(Enclosure::Generic);
            self.check_type_parameters(node, &generic);
        }
        let kind = match node.kind() {
            FunctionDef => Some(ScopeKind::Function),
            AsyncFunctionDef => Some(ScopeKind::AsyncFunction),
            ClassDef => Some(ScopeKind::Class),
            Lambda => Some(ScopeKind::Lambda),
            ListComp => Some(ScopeKind::Comprehension(Enclosure::ListComprehension)),
            SetComp => Some(ScopeKind::Comprehension(Enclosure::SetComprehension)),
            DictComp => Some(ScopeKind::Comprehension(Enclosure::DictComprehension)),
            GeneratorExp => Some(ScopeKind::Comprehension(Enclosure::Generator)),
            _ => None,
        };
        let inner = kind.map_or(outer, |kind| self.scopes.open(kind, node, generic));
        self.check(node, &outer, &inner);
        let body_blocks = self.count_blocks(node, &outer);
        let swapped = self.swapped_parts(node);
        let (first, child_first) = (node.index + 1 - node.record().size as usize, node.index);
        let frame = Frame {
            node,
            outer,
            inner,
            generic,
            body_blocks,
            swapped,
            first,
            child_first,
            context: outer,
        };
        IS_FRAMING[node.kind() as usize].then_some(frame)
    }

    #[inline]
    fn check(&mut self, node: Node<'t>, context: &Context, inner: &Context) {
        match node.kind() {
            Call | ClassDef => self.check_keywords(node, context),
            Arguments => self.check_parameters(node, context),
            Starred => self.check_starred(node, context),
            Tuple | List => self.check_targets(node, context),
            Match => self.check_match(node, context),
            NamedExpr => self.check_walrus(node, context),
            _ => self.check_flow(node, context, inner),
        }
        if context.is_compiled {
            self.look_for_doubts(node);
        }
    }

    fn context_in(&self, frame: &Frame<'t>, child: &Record) -> Context {
        let Frame { node, outer, inner, generic, .. } = *frame;
        let within = |enclosure, context| Context { type_scope: Some(enclosure), ..context };
        let nested = |blocks: usize| Context {
            blocks: outer.blocks.saturating_add(blocks.min(99) as u8),
            ..outer
        };
        match (node.kind(), child.field) {
            (FunctionDef | AsyncFunctionDef | ClassDef | Lambda, Field::Body) => inner,
            (FunctionDef | AsyncFunctionDef | Lambda, Field::Args) => {
                Context { owner: inner.scope, ..outer }
            }
            (FunctionDef | AsyncFunctionDef, Field::Returns) => self.in_annotation(generic, true),
            (Arguments, Field::Defaults | Field::KwDefaults) => outer,
            (Arguments, _) => self.in_annotation(self.scopes[outer.owner].outer, true),
            (AnnAssign, Field::Target) if child.is(Name) && !node.has_bare_name_as_target() => {
                Context { is_inert: node.stored(Field::Value).next().is_none(), ..outer }
            }
            (AnnAssign, Field::Annotation) => {
                self.in_annotation(outer, self.evaluates_annotation(node, &outer))
            }
            (_, Field::TypeParams | Field::Bases | Field::Keywords) => generic,
            (TypeAlias, Field::Value) => within(Enclosure::Alias, generic),
            (TypeVar, Field::Bound) if child.is(Tuple) && self.dialect.names_constraints() => {
                within(Enclosure::Constraint, outer)
            }
            (TypeVar, Field::Bound) => within(Enclosure::Bound, outer),
            (TypeVar, _) => within(Enclosure::TypeVarDefault, outer),
            (TypeVarTuple, _) => within(Enclosure::TupleDefault, outer),
            (ParamSpec, _) => within(Enclosure::ParamSpecDefault, outer),

            (ListComp | SetComp | DictComp | GeneratorExp, field) => {
                Context { in_element: field != Field::Generators, ..inner }
            }
            // The first iterable is evaluated outside.
            (Comprehension, Field::Iter)
                if self.tree.records[frame.first - 1].field != Field::Generators =>
            {
                Context { in_iterable: true, ..self.scopes[outer.scope].outer }
            }
            (Comprehension, Field::Iter) => Context { in_iterable: true, ..outer },
            (Comprehension, Field::Target) => Context { in_loop_target: true, ..outer },

            (For | AsyncFor | While, Field::Body) => Context {
                in_loop: true,
                in_group_handler: [outer.in_group_handler[0], false],
                in_finally: false,
                ..nested(1)
            },
            (With | AsyncWith, Field::Body) => nested(frame.body_blocks),
            (Try | TryStar, field) => {
                let has_finally = self.tree.records[node.index - 1].field == Field::Finalbody;
                let blocks = match field {
                    Field::Body => frame.body_blocks,
                    Field::Handlers => 1 + usize::from(has_finally),
                    _ => usize::from(has_finally),
                };
                let mut context = Context { in_try: true, ..nested(blocks) };
                context.shift = match field {
                    Field::Handlers => outer.shift.wrapping_add_unsigned(frame.swapped[1]),
                    Field::Orelse => outer.shift.wrapping_sub_unsigned(frame.swapped[0]),
                    _ => outer.shift,
                };
                if field == Field::Finalbody {
                    context.in_finally = true;
                } else if field == Field::Handlers && node.kind() == TryStar {
                    context.in_group_handler = [true; 2];
                }
                context
            }
            (ExceptHandler, Field::Body) => nested(1),
            _ => outer,
        }
    }

    #[inline]
    fn swapped_parts(&self, node: Node<'t>) -> [u32; 2] {
        if !matches!(node.kind(), Try | TryStar) || !self.dialect.notes_else_before_handlers() {
            return [0; 2];
        }
        let (records, mut orelse) = (&self.tree.records, node.stored(Field::Orelse));
        let (Some(last), Some(handler)) = (orelse.next(), node.stored(Field::Handlers).last())
        else {
            return [0; 2];
        };
        let middle = records[orelse.last().unwrap_or(last)].first;
        [middle - records[handler].first, records[last].end - middle]
    }

    fn in_annotation(&self, context: Context, is_evaluated: bool) -> Context {
        let has_scope = self.quotes_annotations || self.dialect.defers_annotations();
        Context {
            type_scope: if has_scope { Some(Enclosure::Annotation) } else { context.type_scope },
            is_compiled: context.is_compiled && is_evaluated && !self.quotes_annotations,
            ..context
        }
    }

    /// That of a local variable is not. From 3.14 on, nor is that of anything but a bare name.
    fn evaluates_annotation(&self, statement: Node<'t>, context: &Context) -> bool {
        matches!(self.scopes[context.scope].kind, ScopeKind::Module | ScopeKind::Class)
            && (!self.dialect.defers_annotations() || statement.has_bare_name_as_target())
    }
}
