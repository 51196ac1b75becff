//! `global`, `nonlocal`, `:=` and `__debug__`. Only the names that those mention are resolved.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::scopes::{Context, ScopeKind};
use super::suspects::Sketch;
use super::{Pass, Validator};
use crate::hardware::memory::OutOfMemory;
use crate::language::compile_error::CompileError::{self, *};
use crate::language::compile_error::{Construct, Enclosure};
use crate::language::keyword::Word;
use crate::language::token::Kind;
use crate::tree::Tree;
use crate::tree::fields::text_of;
use crate::tree::node::Node;
use crate::tree::schema::Field;
use crate::tree::schema::symbols::ExprContext;
use crate::tree::significant::code_of;
use crate::tree::views::{NamedExpr, View};

/// What a scope does with a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Parameter,
    Used,
    Annotated,
    Bound,
    Imported,
    /// By the `for` of a comprehension.
    Iterated,
    Global,
    Nonlocal,
}

type Key<'t> = (usize, Cow<'t, str>);

/// The earliest [`turn`] of a name, and the index of its node.
#[derive(Clone, Copy, PartialEq, Eq)]
struct First {
    turn: u32,
    index: u32,
}

const NEVER: First = First { turn: u32::MAX, index: 0 };

#[derive(Default)]
pub(super) struct Names<'t> {
    /// Each by its [`stem`].
    wanted: HashSet<Box<str>>,
    pub sketch: Sketch,
    /// For each role, by scope and mangled name.
    firsts: HashMap<Key<'t>, [First; 8]>,
    /// What is judged once all is known, with the name as it is written.
    later: Vec<(Node<'t>, Role, Context, Cow<'t, str>)>,
    /// Whether a name could not be noted.
    pub lacks_memory: bool,
}

impl<'t> Names<'t> {
    pub fn wanted_in(tree: &'t Tree<'t>) -> Result<Self, OutOfMemory> {
        let mut names = Self::default();
        let [global, nonlocal] = [Word::Global, Word::Nonlocal].map(code_of);
        let (codes, walrus) = (&tree.significant.codes, Kind::COLONEQUAL as u8);
        for at in memchr::memchr3_iter(global, nonlocal, walrus, codes) {
            let mut token = if codes[at] == walrus { at.saturating_sub(1) } else { at + 1 };
            names.want(&text_of(tree, token..token + 1))?;
            while codes.get(token + 1) == Some(&(Kind::COMMA as u8)) {
                token += 2;
                names.want(&text_of(tree, token..token + 1))?;
            }
        }
        if names.are_wanted() && names.wanted.contains("__class__") {
            names.want("super")?;
        }
        Ok(names)
    }

    fn want(&mut self, name: &str) -> Result<(), OutOfMemory> {
        if !self.wanted.contains(stem(name)) {
            self.wanted.try_reserve(1)?;
            self.wanted.insert(stem(name).into());
        }
        self.sketch = self.sketch.with(Sketch::of(name.as_bytes()));
        Ok(())
    }

    #[inline]
    pub fn are_wanted(&self) -> bool {
        !self.wanted.is_empty()
    }
}

impl<'t> Validator<'t> {
    pub(super) fn visit_names(&mut self, node: Node<'t>, context: &Context) {
        let name_in = |field| node.name_in(field);
        match node.view() {
            View::Name(name) => {
                let role = match name.ctx() {
                    ExprContext::Load => Role::Used,
                    _ if context.in_loop_target => Role::Iterated,
                    _ => Role::Bound,
                };
                let is_in_function = !matches!(
                    self.scopes[context.scope].kind,
                    ScopeKind::Module | ScopeKind::Class
                );
                let name = name.id();
                if role == Role::Used && is_in_function && name == "super" {
                    self.note_name(node, Some("__class__".into()), role, context);
                }
                self.note_name(node, Some(name), role, context);
            }
            View::AnnAssign(it) if it.simple() != 0 => {
                self.note_name(node, it.target().name_in(Field::Id), Role::Annotated, context);
            }
            View::Attribute(it) if it.ctx() != ExprContext::Load => {
                let is_augmented = self.tree.records[node.index + 1].field == Field::Op;
                let is_plain = it.ctx() == ExprContext::Store && !is_augmented;
                if is_plain || self.dialect.checks_more_with_scopes() {
                    self.check_debug(node, &it.attr(), context);
                }
            }
            View::Keyword(it) => self.check_debug(node, &it.arg().unwrap_or_default(), context),
            View::Global(it) => {
                self.note_declared(node, it.names().collect(), Role::Global, context)
            }
            View::Nonlocal(it) => {
                self.note_declared(node, it.names().collect(), Role::Nonlocal, context)
            }
            View::Import(_) | View::ImportFrom(_) => {
                for alias in node.children() {
                    let first_part =
                        |name: Cow<str>| name.split('.').next().map(|it| it.to_owned().into());
                    let name = alias
                        .name_in(Field::Asname)
                        .or_else(|| first_part(alias.name_in(Field::Name)?));
                    let blamed = if self.dialect.checks_more_with_scopes() { alias } else { node };
                    self.note_name(blamed, name, Role::Imported, context);
                }
            }
            View::MatchMapping(_) => {
                self.note_name(node, name_in(Field::Rest), Role::Bound, context)
            }
            View::FunctionDef(_)
            | View::AsyncFunctionDef(_)
            | View::ClassDef(_)
            | View::ExceptHandler(_)
            | View::MatchAs(_)
            | View::MatchStar(_) => {
                self.note_name(node, name_in(Field::Name), Role::Bound, context)
            }
            _ => {}
        }
    }

    /// Backwards, as the walk goes.
    fn note_declared(
        &mut self,
        node: Node<'t>,
        names: Vec<Cow<'t, str>>,
        role: Role,
        context: &Context,
    ) {
        names.into_iter().rev().for_each(|name| self.note_name(node, Some(name), role, context));
    }

    pub(super) fn check_debug(&mut self, node: Node<'t>, name: &str, context: &Context) {
        if name == "__debug__" {
            let is_deleted = node.record().detail == ExprContext::Del as u16;
            self.report_moved(context, node, if is_deleted { DeletesDebug } else { AssignsDebug });
        }
    }

    pub(super) fn note_name(
        &mut self,
        node: Node<'t>,
        name: Option<Cow<'t, str>>,
        role: Role,
        context: &Context,
    ) {
        let Some(name) = name else { return };
        if !matches!(role, Role::Used | Role::Annotated | Role::Global | Role::Nonlocal) {
            self.check_debug(node, &name, context);
        }
        if context.type_scope.is_some()
            || context.is_inert
            || !self.names.wanted.contains(stem(&name))
        {
            return;
        }
        let Names { firsts, later, lacks_memory, .. } = &mut self.names;
        if *lacks_memory || firsts.try_reserve(1).and(later.try_reserve(1)).is_err() {
            *lacks_memory = true;
            return;
        }
        let key = self.key(context.scope, &name);
        let first = &mut self.names.firsts.entry(key).or_insert([NEVER; _])[role as usize];
        let turn = turn(node, context);
        if turn <= first.turn {
            *first = First { turn, index: node.index as u32 };
        }
        if matches!(role, Role::Annotated | Role::Global | Role::Nonlocal) {
            self.names.later.push((node, role, *context, name));
        }
    }

    /// In a class `A` and its type parameters, `__b` is `_A__b`.
    #[inline]
    pub(super) fn mangle(&self, name: &mut Cow<'t, str>, scope: usize) {
        if name.starts_with("__")
            && !name.ends_with("__")
            && let Some(class) = &self.scopes[scope].class_name
        {
            *name = format!("_{class}{name}").into();
        }
    }

    fn key(&self, scope: usize, name: &Cow<'t, str>) -> Key<'t> {
        let mut mangled = name.clone();
        self.mangle(&mut mangled, scope);
        (scope, mangled)
    }

    fn first_in(&self, key: &Key<'t>, role: Role) -> Option<Node<'t>> {
        let first = self.names.firsts.get(key)?[role as usize];
        (first != NEVER).then(|| Node::at(self.tree, first.index as usize))
    }

    pub(super) fn check_walrus(&mut self, node: Node<'t>, context: &Context) {
        let target = node.cast::<NamedExpr>().expect("it is called for a walrus").target();
        let host = self.scopes.comprehensions(*context).last().map(|it| it.1.outer);
        if let Some(enclosure) = context.type_scope {
            self.report(Pass::Scopes, node, InTypeScope(Construct::Named, enclosure));
        } else if context.in_iterable {
            self.report(Pass::Scopes, node, WalrusInIterable);
        } else if let (Some(host), Some(name)) = (host, target.name_in(Field::Id)) {
            // In a module it is as good as a declaration, so a `global` may still follow.
            if host.scope != 0 {
                let host = Context { type_scope: None, ..host };
                self.note_name(target, Some(name.clone()), Role::Bound, &host);
            }
            self.names.later.push((target, Role::Bound, *context, name));
        }
    }

    pub(super) fn judge_names(&mut self) {
        for (node, role, context, name) in std::mem::take(&mut self.names.later).into_iter().rev() {
            let key = self.key(context.scope, &name);
            let fault = match role {
                Role::Bound => self.walrus_fault(node, &context, &name),
                Role::Annotated => self.annotation_fault(node, &context, &key, &name),
                _ if self.stands_apart(&context) => None,
                _ => self.declaration_fault(node, &context, role, &key, &name),
            };
            if let Some((node, cause)) = fault {
                self.report(Pass::Scopes, node, cause);
            } else if role == Role::Nonlocal
                && let Some(cause) = self.binding_fault(&key)
            {
                let first = [Role::Global, Role::Nonlocal].map(|role| self.first_in(&key, role));
                let first = first.into_iter().flatten().min_by_key(|it| it.index).unwrap_or(node);
                self.report(Pass::Bindings, first, cause);
            }
        }
    }

    fn comes_before(&self, key: &Key<'t>, role: Role, turn: u32) -> bool {
        self.names.firsts.get(key).is_some_and(|it| it[role as usize].turn < turn)
    }

    fn declaration_fault(
        &self,
        node: Node<'t>,
        context: &Context,
        role: Role,
        key: &Key<'t>,
        name: &str,
    ) -> Fault<'t> {
        let what = if role == Role::Global { Construct::Global } else { Construct::Nonlocal };
        let causes: [(_, fn(_, _) -> _); 4] = [
            (Role::Parameter, DeclaredParameter),
            (Role::Used, UsedBeforeDeclaration),
            (Role::Annotated, DeclaredAnnotated),
            (Role::Bound, AssignedBeforeDeclaration),
        ];
        let (_, cause) =
            causes.into_iter().find(|it| self.comes_before(key, it.0, turn(node, context)))?;
        Some((node, cause(name.into(), what)))
    }

    fn annotation_fault(
        &self,
        node: Node<'t>,
        context: &Context,
        key: &Key<'t>,
        name: &str,
    ) -> Fault<'t> {
        let declarations =
            [(Role::Global, Construct::Global), (Role::Nonlocal, Construct::Nonlocal)];
        let (_, what) = declarations
            .into_iter()
            .find(|it| key.0 != 0 && self.comes_before(key, it.0, turn(node, context)))?;
        Some((node, DeclaredAnnotated(name.into(), what)))
    }

    /// Why a `nonlocal` finds no variable.
    fn binding_fault(&self, key: &Key<'t>) -> Option<CompileError> {
        let name = key.1.to_string();
        if self.first_in(key, Role::Global).is_some() {
            return Some(NonlocalAndGlobal(name));
        } else if key.0 == 0 {
            return Some(NonlocalInModule);
        }
        let has = |scope, role| self.first_in(&(scope, key.1.clone()), role).is_some();
        let binds = |scope| {
            [Role::Parameter, Role::Bound, Role::Imported].into_iter().any(|it| has(scope, it))
                && !has(scope, Role::Nonlocal)
                && !has(scope, Role::Global)
        };
        let around = || self.scopes.outwards(key.0).skip(1);
        let is_found = around().find_map(|(number, scope)| match scope.kind {
            ScopeKind::Class => matches!(&*name, "__class__" | "__classdict__").then_some(true),
            ScopeKind::Module => None,
            _ if has(number, Role::Global) => Some(false),
            _ => binds(number).then_some(true),
        });
        if is_found != Some(true) {
            return Some(UnboundNonlocal(name));
        }
        // The variable of a class is out of reach, but it still hides a type parameter.
        let (_, nearest) = around().find(|it| binds(it.0))?;
        (nearest.kind == ScopeKind::TypeParameters).then_some(NonlocalTypeParameter(name))
    }

    /// A comprehension's clauses come before its element, and each after the one before it.
    fn walrus_fault(&self, target: Node<'t>, context: &Context, name: &Cow<'t, str>) -> Fault<'t> {
        let (mut host, mut rebinding_loop) = (*context, context.in_loop_target.then_some(target));
        for (number, scope) in self.scopes.comprehensions(*context) {
            match self.first_in(&self.key(number, name), Role::Iterated).filter(|&it| it != target)
            {
                Some(variable) if host.in_element || variable.index < target.index => {
                    return Some((target, WalrusRebindsVariable(name.to_string())));
                }
                Some(variable) if number == context.scope => {
                    rebinding_loop = rebinding_loop.or(Some(variable))
                }
                _ => {}
            }
            host = scope.outer;
        }
        let enclosure = match (host.type_scope, self.scopes[host.scope].kind) {
            (Some(it @ (Enclosure::Alias | Enclosure::Generic)), _) => Some(it),
            (None | Some(Enclosure::Annotation), ScopeKind::Class) => Some(Enclosure::ClassBody),
            (Some(Enclosure::Annotation), ScopeKind::TypeParameters) => Some(Enclosure::Generic),
            (None | Some(Enclosure::Annotation), _) => None,
            _ => Some(Enclosure::Bound),
        };
        let misplaced = enclosure.map(|it| (target, WalrusInComprehension(it)));
        misplaced.or(rebinding_loop.map(|node| (node, LoopRebindsWalrus(name.to_string()))))
    }
}

type Fault<'t> = Option<(Node<'t>, CompileError)>;

/// What a name has in common with any that mangling can make of it: `b`, for `__b` and `_A__b`.
#[inline]
fn stem(name: &str) -> &str {
    let may_be_mangled = name.starts_with('_') && !name.ends_with("__");
    may_be_mangled.then(|| name.rsplit_once("__")).flatten().map_or(name, |it| it.1)
}

/// When CPython notes the name of a node, among those of its scope.
fn turn(node: Node, context: &Context) -> u32 {
    node.record().first.wrapping_add_signed(context.shift)
}
