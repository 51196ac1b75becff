//! The fields of any node, by name. The typed views and the dump are built on this.

use std::borrow::Cow;
use std::fmt;

use super::Tree;
use super::literal::{Value, identifier};
use super::node::{Node, Stack};
use super::record::{Leaf, children_backwards};
use super::schema::{Field, Symbol};
use crate::language::token::Kind;
use crate::language::type_comment::TypeComment;

/// What a field holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum FieldValue<'t> {
    /// An optional field that is absent, or the gap in `Dict.keys` or `arguments.kw_defaults`.
    None,
    /// A node.
    Node(Node<'t>),
    /// The items of a list.
    List(FieldItems<'t>),
    /// A name in NFKC, or other text.
    Text(Cow<'t, str>),
    /// A number, such as `ImportFrom.level`.
    Int(i64),
    /// The value of a literal.
    Constant(Value<'t>),
    /// An operator or a context.
    Symbol(Symbol),
}

/// The items of a field that is a list.
#[derive(Clone)]
pub struct FieldItems<'t> {
    tree: &'t Tree<'t>,
    rest: Stack,
}

impl<'t> Node<'t> {
    /// The value of a field, if the node's kind has it on any target.
    ///
    /// ```
    /// use pylex::ast::{Field, FieldValue};
    ///
    /// let tree = pylex::parse("pass; pass")?;
    /// let Some(FieldValue::List(body)) = tree.root().get(Field::Body) else { panic!() };
    /// assert_eq!(body.len(), 2);
    /// assert!(tree.root().get(Field::Orelse).is_none());
    /// # Ok::<(), pylex::Error>(())
    /// ```
    pub fn get(self, field: Field) -> Option<FieldValue<'t>> {
        let info = self.kind().info().fields.iter().find(|info| info.field == field)?;
        Some(match info.is_list {
            true => FieldValue::List(self.list(field)),
            false => self.single(field, info.is_number),
        })
    }

    /// All the fields that it has on the tree's target, in Python's order.
    pub fn fields(self) -> impl Iterator<Item = (Field, FieldValue<'t>)> + Clone {
        let fields = self.kind().fields(self.tree.tokens.target());
        fields.filter_map(move |field| Some((field, self.get(field)?)))
    }

    #[inline]
    pub(super) fn single(self, field: Field, is_number: bool) -> FieldValue<'t> {
        if let Some(value) = self.derived(field) {
            return value;
        }
        let mut stored = self.stored(field);
        match is_number {
            true => FieldValue::Int(stored.map(|it| i64::from(self.tree.records[it].detail)).sum()),
            false => stored.next().map_or(FieldValue::None, |index| value_at(self.tree, index)),
        }
    }

    #[inline]
    pub(super) fn list(self, field: Field) -> FieldItems<'t> {
        FieldItems { tree: self.tree, rest: self.stored(field).map(|index| index as u32).collect() }
    }

    /// The name in a field, if the node has that field and it holds one.
    #[inline]
    pub(crate) fn name_in(self, field: Field) -> Option<Cow<'t, str>> {
        self.single(field, false).into_text()
    }

    /// The records of a field, the last one first.
    #[inline]
    pub(crate) fn stored(self, field: Field) -> impl Iterator<Item = usize> + use<'t> {
        let records = &self.tree.records;
        children_backwards(records, self.index).filter(move |&index| records[index].field == field)
    }
}

#[inline]
fn value_at<'t>(tree: &'t Tree<'t>, index: usize) -> FieldValue<'t> {
    let record = &tree.records[index];
    match record.leaf() {
        None => FieldValue::Node(Node::at(tree, index)),
        Some(Leaf::Text) => FieldValue::Text(text_of(tree, record.tokens())),
        Some(Leaf::Symbol) => FieldValue::Symbol(Symbol(record.detail as u8)),
        Some(Leaf::Number) => FieldValue::Int(record.detail.into()),
        Some(Leaf::Nothing) => FieldValue::None,
    }
}

/// A name, a dotted name without the blanks in it, or what a type comment says.
pub(crate) fn text_of<'t>(tree: &'t Tree<'t>, range: std::ops::Range<usize>) -> Cow<'t, str> {
    let Tree { tokens, significant, .. } = tree;
    let first = significant.span(tokens, range.start);
    let whole = &tokens.source()[first.start..significant.span(tokens, range.end - 1).end];
    if significant.is(range.start, Kind::TYPE_COMMENT)
        && let Some(TypeComment::Type(text)) = TypeComment::of(whole)
    {
        return text.into();
    }
    let parts = range.map(|token| significant.text(tokens, token));
    match whole.is_ascii() && parts.clone().map(str::len).sum::<usize>() == whole.len() {
        true => whole.into(),
        false => parts.map(identifier).collect::<String>().into(),
    }
}

macro_rules! conversions {
    ($($(#[$doc:meta])* $name:ident: $variant:ident => $type:ty;)*) => {
        impl<'t> FieldValue<'t> {$(
            $(#[$doc])*
            #[inline]
            pub fn $name(self) -> Option<$type> {
                if let Self::$variant(value) = self { Some(value) } else { None }
            }
        )*}
    };
}

conversions! {
    /// The node, if it is one.
    into_node: Node => Node<'t>;
    /// The text, if it is one.
    into_text: Text => Cow<'t, str>;
    /// The number, if it is one.
    into_int: Int => i64;
    /// The literal's value, if it is one.
    into_constant: Constant => Value<'t>;
    /// The symbol, if it is one.
    into_symbol: Symbol => Symbol;
}

impl<'t> Iterator for FieldItems<'t> {
    type Item = FieldValue<'t>;

    #[inline]
    fn next(&mut self) -> Option<FieldValue<'t>> {
        self.rest.pop().map(|index| value_at(self.tree, index as usize))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len(), Some(self.rest.len()))
    }
}

impl ExactSizeIterator for FieldItems<'_> {}

impl fmt::Debug for FieldItems<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.clone()).finish()
    }
}
