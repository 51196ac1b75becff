//! The imports, classes and functions of a source.

use std::borrow::Cow;
use std::collections::HashSet;

use super::clean_docstring::docstring;
use crate::tree::Tree;
use crate::tree::node::Node;
use crate::tree::schema::{Field, NodeKind};
use crate::tree::views::{self, Alias, ImportFrom};

/// A huge name would otherwise be copied into that of each definition in it.
const MAX_NAME_LEN: usize = 1000;

/// What [`Tree::outline`] gives. Both lists are in the order of the source, at any depth.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outline<'t> {
    /// One for each name that is imported.
    pub imports: Vec<Imported<'t>>,
    /// The classes and functions. Lambdas are not among them.
    pub definitions: Vec<Definition<'t>>,
}

/// One name of `import module as alias`, or of `from ..module import name as alias`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported<'t> {
    /// The whole statement.
    pub statement: Node<'t>,
    /// `None` for `from . import name`.
    pub module: Option<Cow<'t, str>>,
    /// `None` for a plain `import`, and `*` for all.
    pub name: Option<Cow<'t, str>>,
    /// What follows `as`.
    pub alias: Option<Cow<'t, str>>,
    /// The number of dots before the module.
    pub level: usize,
    /// The index in [`Outline::definitions`] of the one that encloses it.
    pub parent: Option<usize>,
}

/// A class or a function.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Definition<'t> {
    /// It starts at `class`, `def` or `async`, after any decorators.
    pub node: Node<'t>,
    /// The name in the statement.
    pub name: Cow<'t, str>,
    /// As `__qualname__`: `Class.method.<locals>.helper`. Beyond 1,000 bytes, its start is `...`.
    pub qualified_name: String,
    /// The index in [`Outline::definitions`] of the one that encloses it.
    pub parent: Option<usize>,
}

impl<'t> Definition<'t> {
    /// `class`, `def` or `async def`.
    pub fn keyword(&self) -> &'static str {
        match self.node.kind() {
            NodeKind::ClassDef => "class",
            NodeKind::FunctionDef => "def",
            _ => "async def",
        }
    }

    /// The expressions after each `@`.
    pub fn decorators(&self) -> impl Iterator<Item = Node<'t>> + use<'t> {
        // They come first, so most need no search.
        let is_decorated =
            self.node.tree.records[self.node.ids().start].first < self.node.record().first;
        let children = is_decorated.then(|| self.node.children()).into_iter().flatten();
        children.take_while(|child| child.field() == Some(Field::DecoratorList))
    }

    /// As `ast.get_docstring` gives it, with U+FFFD for a surrogate.
    pub fn docstring(&self) -> Option<String> {
        docstring(self.node)
    }
}

impl Outline<'_> {
    /// The qualified name of the definition at a `parent`.
    pub fn name_of(&self, parent: Option<usize>) -> Option<&str> {
        Some(&self.definitions.get(parent?)?.qualified_name)
    }
}

impl Tree<'_> {
    /// Lists the imports and definitions. After recovery, those in a faulty statement's blocks count.
    ///
    /// ```
    /// let tree = pylex::parse("class A:\n    def f(self):\n        'Doc.'\n        import os\n")?;
    /// let outline = tree.outline();
    /// assert_eq!(outline.definitions[1].docstring().as_deref(), Some("Doc."));
    /// assert_eq!(outline.name_of(outline.imports[0].parent), Some("A.f"));
    /// # Ok::<(), pylex::Error>(())
    /// ```
    pub fn outline(&self) -> Outline<'_> {
        use NodeKind::*;
        let mut is_listed = [false; 256];
        for kind in [Import, ImportFrom, ClassDef, FunctionDef, AsyncFunctionDef, Global] {
            is_listed[kind as usize] = true;
        }
        let mut nodes =
            Vec::from_iter(self.root().nodes_where(|it| is_listed[usize::from(it.tag)]));
        nodes.sort_unstable_by_key(|node| node.record().first);

        let (mut outline, mut parent) = (Outline::default(), None::<usize>);
        let mut globals = HashSet::new();
        for node in nodes {
            // A node comes after all that it holds.
            while let Some(left) =
                parent.map(|it| &outline.definitions[it]).filter(|it| it.node.index < node.index)
            {
                parent = left.parent;
            }
            if let Some(name) = node.name_in(Field::Name) {
                let is_global = !globals.is_empty() && globals.contains(&(parent, name.clone()));
                parent = Some(outline.add_definition(node, name, parent, is_global));
            } else if let Some(declaration) = node.cast::<views::Global>() {
                globals.extend(declaration.names().map(|name| (parent, name)));
            } else {
                outline.add_imports(node, parent);
            }
        }
        outline
    }
}

impl<'t> Outline<'t> {
    fn add_definition(
        &mut self,
        node: Node<'t>,
        name: Cow<'t, str>,
        parent: Option<usize>,
        is_global: bool,
    ) -> usize {
        let outer = parent.filter(|_| !is_global).map(|index| &self.definitions[index]);
        let mut qualified_name = match outer {
            None => name.to_string(),
            Some(outer) if outer.node.kind() == NodeKind::ClassDef => {
                [&outer.qualified_name, ".", &name].concat()
            }
            Some(outer) => [&outer.qualified_name, ".<locals>.", &name].concat(),
        };
        if let Some(excess @ 1..) = qualified_name.len().checked_sub(MAX_NAME_LEN) {
            qualified_name =
                ["...", &qualified_name[qualified_name.ceil_char_boundary(excess)..]].concat();
        }
        self.definitions.push(Definition { node, name, qualified_name, parent });
        self.definitions.len() - 1
    }

    fn add_imports(&mut self, statement: Node<'t>, parent: Option<usize>) {
        let from = statement.cast::<ImportFrom>().map(|it| (it.module(), it.level() as usize));
        for alias in statement.children().filter_map(Node::cast::<Alias>) {
            let (module, name, level) = match from.clone() {
                Some((module, level)) => (module, Some(alias.name()), level),
                None => (Some(alias.name()), None, 0),
            };
            self.imports.push(Imported {
                statement,
                module,
                name,
                alias: alias.asname(),
                level,
                parent,
            });
        }
    }
}
