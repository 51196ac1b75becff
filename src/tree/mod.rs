//! The syntax tree: one flat array in post-order, with handles and typed views on top.

mod derived;
pub(crate) mod dump;
pub(crate) mod fields;
pub(crate) mod futures;
pub(crate) mod literal;
pub(crate) mod node;
mod preorder;
pub(crate) mod record;
pub(crate) mod schema;
pub(crate) mod significant;
pub(crate) mod views;

use std::fmt;

use self::node::Node;
use self::record::Record;
use self::schema::NodeKind;
use self::significant::Significant;
use self::views::Typed;
use crate::hardware::memory::OutOfMemory;
use crate::tokens::Tokens;

/// The tree of a source, as Python's `ast` module gives it, with all its tokens.
///
/// Values and positions are worked out when asked for. Nothing here recurses, so a tree of any
/// depth can be walked, printed and dropped.
///
/// ```
/// use pylex::ast::{Call, Name};
///
/// let tree = pylex::parse("print(len(rows))  # how many\n")?;
/// let called = tree.all::<Call>().filter_map(|call| call.func().cast::<Name>());
/// assert!(called.map(|name| name.id()).eq(["len", "print"]));
/// # Ok::<(), pylex::Error>(())
/// ```
#[derive(Clone)]
pub struct Tree<'a> {
    pub(crate) tokens: Tokens<'a>,
    pub(crate) significant: Significant,
    /// Never empty: the root is last.
    pub(crate) records: Vec<Record>,
    /// How many of the records are nodes.
    pub(crate) len: usize,
}

impl<'a> Tree<'a> {
    /// The number of nodes. Operators and contexts, such as `Add` and `Load`, are no nodes here.
    #[inline]
    #[allow(clippy::len_without_is_empty, reason = "there is always a root")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The `Module`, or the node that another [start](crate::Start) gives.
    #[inline]
    pub fn root(&self) -> Node<'_> {
        Node::at(self, self.records.len() - 1)
    }

    /// The tokens, comments included.
    #[inline]
    pub fn tokens(&self) -> &Tokens<'a> {
        &self.tokens
    }

    /// All nodes, each after its children. For parents first, use [`Node::walk`] on the root.
    #[inline]
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.root().nodes()
    }

    /// All nodes of one kind, in the order of [`Self::nodes`].
    #[inline]
    pub fn of_kind(&self, kind: NodeKind) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.root().of_kind(kind)
    }

    /// As [`Self::of_kind`], with the typed fields of that kind.
    #[inline]
    pub fn all<'t, T: Typed<'t>>(&'t self) -> impl DoubleEndedIterator<Item = T> + Clone {
        self.root().all()
    }

    /// The bytes that the tree holds besides its tokens.
    pub fn heap_size(&self) -> usize {
        self.records.capacity() * size_of::<Record>() + self.significant.heap_size()
    }

    /// Copies the source if it is borrowed.
    ///
    /// # Errors
    ///
    /// If the copy does not fit.
    pub fn try_into_owned(self) -> Result<Tree<'static>, OutOfMemory> {
        let Self { tokens, significant, records, len } = self;
        Ok(Tree { tokens: tokens.try_into_owned()?, significant, records, len })
    }
}

/// As `ast.dump` with its default options.
impl fmt::Debug for Tree<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.root().dump(), formatter)
    }
}
