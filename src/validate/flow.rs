//! Statements and expressions that need a function, a loop or the module around them.

use super::scopes::{Context, ScopeKind};
use super::{Pass, Validator};
use crate::language::compile_error::CompileError::*;
use crate::language::compile_error::{Construct, Enclosure};
use crate::language::error::WarningKind;
use crate::tree::node::Node;
use crate::tree::schema::{Field, NodeKind};
use crate::tree::views::{Comprehension, ExceptHandler, ImportFrom, View};

/// CPython's limit. The body of a generator or a coroutine is one itself.
pub(super) const MAX_BLOCKS: usize = 21;

impl<'t> Validator<'t> {
    /// `inner` is the context inside the node's own scope.
    #[inline]
    pub(super) fn check_flow(&mut self, node: Node<'t>, context: &Context, inner: &Context) {
        let scope = self.scopes[context.scope].kind;
        match node.view() {
            View::Return(_) => self.check_return(node, context),
            View::Break(_) => self.check_jump(node, context, Construct::Break),
            View::Continue(_) => self.check_jump(node, context, Construct::Continue),
            View::Yield(_) | View::YieldFrom(_) => self.check_yield(node, context),
            View::Await(_) => self.check_await(node, context),
            View::Comprehension(clause) if clause.is_async() != 0 => {
                self.check_async_clause(context)
            }
            View::AsyncFor(_) | View::AsyncWith(_) if !self.can_await(scope) => {
                let is_for = node.kind() == NodeKind::AsyncFor;
                let construct = if is_for { Construct::AsyncFor } else { Construct::AsyncWith };
                self.report_moved(context, node, OutsideAsyncFunction(construct));
            }
            View::Try(statement) => {
                let is_bare = |it: &ExceptHandler| it.stored(Field::Type).next().is_none();
                let handlers = statement.handlers();
                let all_but_last = handlers.len().saturating_sub(1);
                if let Some(bare) = handlers.take(all_but_last).find(is_bare) {
                    self.report_in_code(context, *bare, BareHandlerNotLast);
                }
            }
            View::Import(import) if import.is_lazy() != 0 => self.check_lazy(node, context),
            View::ImportFrom(import) => self.check_import_from(import, context),
            _ if inner.scope != context.scope && context.type_scope.is_some() => {
                self.check_in_class_type_scope(node, context);
            }
            _ => {}
        }
    }

    fn check_return(&mut self, node: Node<'t>, context: &Context) {
        let scope = &mut self.scopes[context.scope];
        if node.record().size > 1 {
            scope.returns_value = Some(node);
        }
        if matches!(scope.kind, ScopeKind::Module | ScopeKind::Class) {
            self.report_in_code(context, node, OutsideFunction(Construct::Return));
        } else if context.in_group_handler[0] {
            let value = node.children().next().filter(|it| it.kind() == NodeKind::Constant);
            let on_its_line = value.filter(|value| value.start().row == node.start().row);
            self.report_in_code(context, on_its_line.unwrap_or(node), LeavesGroupHandler);
        }
        self.doubt_in_finally(node, context, Construct::Return);
    }

    fn check_jump(&mut self, node: Node<'t>, context: &Context, jump: Construct) {
        if context.in_group_handler[1] {
            self.report_in_code(context, node, LeavesGroupHandler);
        } else if !context.in_loop {
            let cause =
                if jump == Construct::Break { BreakOutsideLoop } else { ContinueOutsideLoop };
            self.report_in_code(context, node, cause);
        }
        self.doubt_in_finally(node, context, jump);
    }

    fn doubt_in_finally(&mut self, node: Node, context: &Context, construct: Construct) {
        if context.in_finally && self.dialect.warns_of_leaving_finally() {
            self.doubts.push(node.span(), WarningKind::LeavesFinally(construct));
        }
    }

    fn check_yield(&mut self, node: Node<'t>, context: &Context) {
        if let Some(enclosure) = context.type_scope {
            return self.report(Pass::Scopes, node, InTypeScope(Construct::Yield, enclosure));
        }
        self.scopes[context.scope].has_yield = true;
        let is_from = node.kind() == NodeKind::YieldFrom;
        match self.scopes[context.scope].kind {
            ScopeKind::Comprehension(kind) => {
                self.report(Pass::Scopes, node, YieldInComprehension(kind))
            }
            ScopeKind::Module | ScopeKind::Class => {
                let construct = if is_from { Construct::YieldFrom } else { Construct::Yield };
                self.report_in_code(context, node, OutsideFunction(construct));
            }
            ScopeKind::AsyncFunction if is_from => {
                self.report_in_code(context, node, YieldFromInAsync)
            }
            _ => {}
        }
    }

    fn can_await(&self, scope: ScopeKind) -> bool {
        scope == ScopeKind::AsyncFunction
            || (scope == ScopeKind::Module && self.dialect.awaits_at_top_level())
    }

    fn check_await(&mut self, node: Node<'t>, context: &Context) {
        if let Some(enclosure) = context.type_scope {
            return self.report(Pass::Scopes, node, InTypeScope(Construct::Await, enclosure));
        }
        match self.scopes[context.scope].kind {
            scope if self.can_await(scope) => {}
            ScopeKind::Comprehension(_) => self.check_async_clause(context),
            ScopeKind::Module | ScopeKind::Class => {
                self.report_moved(context, node, OutsideFunction(Construct::Await));
            }
            _ => self.report_moved(context, node, OutsideAsyncFunction(Construct::Await)),
        }
    }

    /// A comprehension that awaits makes those around it await, up to a generator or a function.
    fn check_async_clause(&mut self, context: &Context) {
        let mut outermost = None;
        for (_, scope) in self.scopes.comprehensions(*context) {
            if scope.kind == ScopeKind::Comprehension(Enclosure::Generator) {
                return;
            }
            outermost = Some((scope.node, scope.outer));
        }
        if let Some((node, outer)) = outermost
            && (!self.can_await(self.scopes[outer.scope].kind) || outer.type_scope.is_some())
        {
            self.report_moved(context, node, AsyncComprehension);
        }
    }

    fn check_in_class_type_scope(&mut self, node: Node<'t>, context: &Context) {
        let mut around = self.scopes.outwards(context.scope).map(|it| it.1.kind);
        let host = around.find(|&kind| kind != ScopeKind::TypeParameters);
        drop(around);
        let is_of_types = context.type_scope != Some(Enclosure::Annotation);
        if host == Some(ScopeKind::Class)
            && is_of_types
            && !self.dialect.nests_in_class_type_scope()
        {
            let is_lambda = node.kind() == NodeKind::Lambda;
            let construct = if is_lambda { Construct::Lambda } else { Construct::Comprehension };
            self.report(Pass::Scopes, node, InClassTypeScope(construct));
        }
    }

    fn check_import_from(&mut self, import: ImportFrom<'t>, context: &Context) {
        if import.is_lazy() != 0 {
            self.check_lazy(*import, context);
        }
        if let Some(star) = import.names().next().filter(|alias| alias.text() == "*") {
            if context.scope != 0 {
                self.report(Pass::Scopes, *star, NestedStarImport);
            } else if import.is_lazy() != 0 {
                self.report(Pass::Scopes, *import, LazyStarImport);
            }
        }
        let is_late = import.is_from_future() && import.span().start >= self.futures_end;
        if is_late && !self.stands_apart(context) {
            self.report_moved(context, *import, LateFuture);
        }
    }

    fn check_lazy(&mut self, import: Node<'t>, context: &Context) {
        let inside = match self.scopes[context.scope].kind {
            _ if context.in_try => Enclosure::TryBlocks,
            ScopeKind::Module => return,
            ScopeKind::Class => Enclosure::Classes,
            _ => Enclosure::Functions,
        };
        let is_from = import.kind() == NodeKind::ImportFrom;
        self.report(Pass::Scopes, import, NestedLazyImport { is_from, inside });
    }

    /// Returns how many blocks the node puts around its body, and checks that they fit.
    #[inline]
    pub(super) fn count_blocks(&mut self, node: Node<'t>, context: &Context) -> usize {
        let has = |field| usize::from(node.stored(field).next().is_some());
        let is_generator = node.kind() == NodeKind::GeneratorExp;
        let blocks = match node.kind() {
            NodeKind::For | NodeKind::AsyncFor | NodeKind::While | NodeKind::ExceptHandler => 1,
            NodeKind::With | NodeKind::AsyncWith => node.stored(Field::Items).count(),
            NodeKind::Try | NodeKind::TryStar => has(Field::Handlers) + has(Field::Finalbody),
            NodeKind::ListComp
            | NodeKind::SetComp
            | NodeKind::DictComp
            | NodeKind::GeneratorExp => {
                let clauses = node.children().filter_map(|it| it.cast::<Comprehension>());
                let count = clauses.filter(|it| it.is_async() != 0).count();
                count
                    + usize::from(
                        count > 0 && (is_generator || self.dialect.blocks_comprehensions()),
                    )
            }
            _ => return 0,
        };
        let before = if is_generator { 0 } else { usize::from(context.blocks) };
        let blamed = |limit: usize| {
            let is_with = matches!(node.kind(), NodeKind::With | NodeKind::AsyncWith);
            let item = is_with.then(|| node.children().nth(limit - before)?.children().next());
            item.flatten().unwrap_or(node)
        };
        if (before..before + blocks).contains(&MAX_BLOCKS) {
            self.report_in_code(context, blamed(MAX_BLOCKS), TooManyBlocks);
        }
        if (before..before + blocks).contains(&(MAX_BLOCKS - 1)) && !is_generator {
            self.scopes[context.scope].fills_blocks = Some(blamed(MAX_BLOCKS - 1));
        }
        blocks
    }

    /// What can be said only once it is known which functions are generators.
    pub(super) fn judge_scopes(&mut self) {
        for number in 0..self.scopes.len() {
            let scope = &self.scopes[number];
            let is_async = scope.kind == ScopeKind::AsyncFunction;
            let returns = scope.returns_value.filter(|_| is_async && scope.has_yield);
            let fills = scope.fills_blocks.filter(|_| is_async || scope.has_yield);
            for (node, cause) in [(returns, ReturnInAsyncGenerator), (fills, TooManyBlocks)] {
                node.into_iter().for_each(|node| self.report(Pass::Code, node, cause.clone()));
            }
        }
    }
}
