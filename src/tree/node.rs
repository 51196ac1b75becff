//! A handle to one node: its kind, its place in the source, and the nodes below it.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::{fmt, ptr};

use smallvec::SmallVec;

use super::Tree;
use super::preorder::Preorder;
use super::record::{Record, TEMPLATE_TEXT, children_backwards};
use super::schema::{Field, NodeKind};
use crate::language::token::{Kind, Position};

/// One node of a [`Tree`]. [`Node::cast`] and [`Node::view`] give its typed fields.
///
/// Two are equal if they are the same node of the same tree.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub(crate) tree: &'t Tree<'t>,
    pub(crate) index: usize,
}

/// The position of a node as Python's `ast` has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// The first line, from 1.
    pub lineno: usize,
    /// UTF-8 bytes from the start of that line.
    pub col_offset: usize,
    /// The last line.
    pub end_lineno: usize,
    /// UTF-8 bytes from the start of that line to the end of the node.
    pub end_col_offset: usize,
}

/// Indices of records, the next one last.
pub(super) type Stack = SmallVec<[u32; 8]>;

impl<'t> Node<'t> {
    #[inline]
    pub(crate) fn at(tree: &'t Tree<'t>, index: usize) -> Self {
        Self { tree, index }
    }

    #[inline]
    pub(crate) fn record(self) -> &'t Record {
        &self.tree.records[self.index]
    }

    /// Its class in Python.
    #[inline]
    pub fn kind(self) -> NodeKind {
        NodeKind::ALL[usize::from(self.record().tag)]
    }

    /// The field of its parent that holds it, unless it is the root.
    #[inline]
    pub fn field(self) -> Option<Field> {
        (self.index + 1 < self.tree.records.len()).then_some(self.record().field)
    }

    /// A number for keeping a table of nodes. It grows in the order of [`Self::nodes`], with gaps.
    #[inline]
    pub fn id(self) -> usize {
        self.index
    }

    /// The numbers that it and the nodes below it can have.
    #[inline]
    pub fn ids(self) -> Range<usize> {
        self.index + 1 - self.record().size as usize..self.index + 1
    }

    /// The tree that it belongs to.
    #[inline]
    pub fn tree(self) -> &'t Tree<'t> {
        self.tree
    }

    /// Its bytes in [`Tokens::source`](crate::Tokens::source). As in Python, that leaves out
    /// parentheses around it, and the decorators of a definition.
    #[inline]
    pub fn span(self) -> Range<usize> {
        let (Tree { tokens, significant, .. }, record) = (self.tree, self.record());
        let last = (record.end as usize).saturating_sub(1);
        let is_text = record.is(NodeKind::Constant) & (record.detail & TEMPLATE_TEXT != 0);
        if is_text | (record.first == record.end) | is_layout(significant.codes[last]) {
            return self.unusual_span();
        }
        significant.span(tokens, record.first as usize).start..significant.span(tokens, last).end
    }

    /// Of a node that has no token, ends in a block, or is the text of a template.
    #[inline(never)]
    fn unusual_span(self) -> Range<usize> {
        let Tree { tokens, significant, .. } = self.tree;
        let (record, span) = (self.record(), |token| significant.span(tokens, token));
        let first = record.first as usize;
        let Some(last) = record.tokens().rfind(|&it| !is_layout(significant.codes[it])) else {
            return span(first).start..span(first).start;
        };
        let (mut start, mut end) = (span(first).start, span(last).end);
        // Text runs from after the `{` of `{x = }`, and up to what follows its blanks or its `{{`.
        if record.is(NodeKind::Constant) && record.detail & TEMPLATE_TEXT != 0 {
            start += usize::from(significant.is(first, Kind::LBRACE));
            let (text, next) = (tokens.source().as_bytes(), span(last + 1).start);
            if significant.is(last, Kind::EQUAL) || (next == end + 1 && b"{}".contains(&text[end]))
            {
                end = next;
            }
        }
        start..end
    }

    /// The text of its [span](Self::span).
    pub fn text(self) -> &'t str {
        &self.tree.tokens.source()[self.span()]
    }

    /// Where it starts, with the column in code points, as for a token.
    pub fn start(self) -> Position {
        self.tree.tokens.position(self.span().start)
    }

    /// Where it ends, with the column in code points, as for a token.
    pub fn end(self) -> Position {
        self.tree.tokens.position(self.span().end)
    }

    /// Where it lies, with the columns in UTF-8 bytes, as in Python.
    pub fn location(self) -> Location {
        let (span, source) = (self.span(), &self.tree.tokens.source);
        let [(lineno, col_offset), (end_lineno, end_col_offset)] =
            [span.start, span.end].map(|at| {
                let row = source.rows().index_of(at);
                (row + 1, at - source.row_start(row))
            });
        Location { lineno, col_offset, end_lineno, end_col_offset }
    }

    /// The nodes right below it, in the order of the source.
    #[inline]
    pub fn children(self) -> impl DoubleEndedIterator<Item = Node<'t>> + ExactSizeIterator + Clone {
        let mut stack = Stack::new();
        self.push_children(&mut stack);
        stack.into_iter().rev().map(move |index| Node::at(self.tree, index as usize))
    }

    /// Itself and all nodes below it, each before its children, in the order of the source.
    #[inline]
    pub fn walk(self) -> impl Iterator<Item = Node<'t>> + Clone {
        Preorder::of(&self.tree.records, self.index).map(move |index| Node::at(self.tree, index))
    }

    /// As [`Self::walk`], but each after its children. That is how they are stored, and is faster.
    #[inline]
    pub fn nodes(self) -> impl DoubleEndedIterator<Item = Node<'t>> + Clone {
        self.nodes_where(Record::is_node)
    }

    /// Those of [`Self::nodes`] that are of one kind.
    #[inline]
    pub fn of_kind(self, kind: NodeKind) -> impl DoubleEndedIterator<Item = Node<'t>> + Clone {
        self.nodes_where(move |record| record.is(kind))
    }

    #[inline]
    pub(crate) fn nodes_where(
        self,
        is_wanted: impl Fn(&Record) -> bool + Clone,
    ) -> impl DoubleEndedIterator<Item = Node<'t>> + Clone {
        let first = self.ids().start;
        let records = self.tree.records[self.ids()].iter().enumerate();
        records.filter(move |it| is_wanted(it.1)).map(move |it| Node::at(self.tree, first + it.0))
    }

    #[inline]
    fn push_children(self, stack: &mut Stack) {
        let records = &self.tree.records;
        for index in children_backwards(records, self.index) {
            if records[index].is_node() {
                stack.push(index as u32);
            }
        }
    }
}

#[inline]
fn is_layout(code: u8) -> bool {
    [Kind::NEWLINE as u8, Kind::DEDENT as u8, Kind::ENDMARKER as u8].contains(&code)
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && ptr::eq(self.tree, other.tree)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}@{:?}", self.kind(), self.span())
    }
}
