//! Scopes, and what a node's place in the tree allows.

use std::rc::Rc;

use crate::hardware::memory::OutOfMemory;
use crate::language::compile_error::Enclosure;
use crate::tree::node::Node;
use crate::tree::schema::{Field, NodeKind};

/// Each private name gets a copy of its class's name, so only this many bytes of that count.
const MAX_CLASS_NAME_LEN: usize = 255;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Module,
    Class,
    Function,
    AsyncFunction,
    Lambda,
    Comprehension(Enclosure),
    TypeParameters,
}

pub(super) struct Scope<'t> {
    pub kind: ScopeKind,
    pub node: Node<'t>,
    /// Of the place where it is defined.
    pub outer: Context,
    /// That of the nearest class, without its leading underscores, unless nothing else is left.
    pub class_name: Option<Rc<str>>,
    pub has_yield: bool,
    /// The first of each in it.
    pub returns_value: Option<Node<'t>>,
    pub fills_blocks: Option<Node<'t>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub scope: usize,
    /// The function whose parameters these are.
    pub owner: usize,
    /// An annotation or the like, which has a scope of its own that can hold little.
    pub type_scope: Option<Enclosure>,
    pub is_compiled: bool,
    /// The loops, `with` items and parts of `try` around it in its scope.
    pub blocks: u8,
    /// By how many tokens later than where they stand its names count.
    pub shift: i32,
    pub in_loop: bool,
    pub in_try: bool,
    /// Whether it is in an `except*`, and whether with no loop between.
    pub in_group_handler: [bool; 2],
    /// With no loop between, which hides even a `return` from CPython's warning.
    pub in_finally: bool,
    /// Of a comprehension.
    pub in_element: bool,
    pub in_iterable: bool,
    pub in_loop_target: bool,
    /// For the name of `(a): int`, which is neither bound nor used.
    pub is_inert: bool,
}

pub(super) struct Scopes<'t>(Vec<Scope<'t>>);

impl<'t> Scopes<'t> {
    pub fn new(root: Node<'t>) -> Self {
        let mut scopes = Self(Vec::new());
        scopes.open(ScopeKind::Module, root, Context::default());
        scopes
    }

    /// For those of one node: its own, and that of its type parameters.
    #[inline]
    pub fn make_room(&mut self) -> Result<(), OutOfMemory> {
        Ok(self.0.try_reserve(2)?)
    }

    /// Returns the context inside the new scope.
    pub fn open(&mut self, kind: ScopeKind, node: Node<'t>, outer: Context) -> Context {
        let Context { is_compiled, in_iterable, .. } = outer;
        let class_name = match node.kind() {
            NodeKind::ClassDef => name_for_mangling(node),
            _ => self.get(outer.scope).and_then(|it| it.class_name.clone()),
        };
        self.0.push(Scope {
            kind,
            node,
            outer,
            class_name,
            has_yield: false,
            returns_value: None,
            fills_blocks: None,
        });
        Context { scope: self.0.len() - 1, is_compiled, in_iterable, ..Context::default() }
    }

    /// From `scope` out to the module, each with its number.
    pub fn outwards(&self, scope: usize) -> impl Iterator<Item = (usize, &Scope<'t>)> {
        let numbers =
            std::iter::successors(Some(scope), |&it| (it > 0).then(|| self[it].outer.scope));
        numbers.map(|number| (number, &self[number]))
    }

    /// The comprehensions that a place is directly in, from the innermost.
    pub fn comprehensions(&self, context: Context) -> impl Iterator<Item = (usize, &Scope<'t>)> {
        let contexts = std::iter::successors(Some(context), |it| Some(self[it.scope].outer));
        let inside = |it: &Context| {
            it.type_scope.is_none() && matches!(self[it.scope].kind, ScopeKind::Comprehension(_))
        };
        contexts.take_while(inside).map(|it| (it.scope, &self[it.scope]))
    }
}

fn name_for_mangling(class: Node) -> Option<Rc<str>> {
    let name = class.name_in(Field::Name)?;
    let name = name.trim_start_matches('_');
    (!name.is_empty()).then(|| name[..name.floor_char_boundary(MAX_CLASS_NAME_LEN)].into())
}

impl<'t> std::ops::Deref for Scopes<'t> {
    type Target = [Scope<'t>];

    fn deref(&self) -> &[Scope<'t>] {
        &self.0
    }
}

impl std::ops::DerefMut for Scopes<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
