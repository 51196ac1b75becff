//! One entry of the tree's array: a node, or a leaf that holds one of its plain fields.
//!
//! ```text
//! source    f(a, n=1)
//! record    Name  Name  (text)  Constant  keyword   Call
//! field     func  args  arg     value     keywords
//! tokens    f     a     n       1         n=1       f(a, n=1)
//! size      1     1     1       1         3         6
//! ```
//!
//! The last child of a node stands just before it, and each child's size leads to the one before.

use std::ops::Range;

use super::schema::{Field, NodeKind};

#[derive(Clone, Copy)]
pub(crate) struct Record {
    /// A [`NodeKind`] or a [`Leaf`].
    pub tag: u8,
    /// In the parent. It means nothing for the root.
    pub field: Field,
    /// The number of a leaf, the context of an expression, or the flags of a Constant.
    pub detail: u16,
    /// The significant tokens that it spans.
    pub first: u32,
    pub end: u32,
    /// The records of its subtree, itself included.
    pub size: u32,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Leaf {
    /// A name, or other text of its tokens.
    Text = Leaf::LOWEST,
    Symbol,
    Number,
    /// The None in a list.
    Nothing,
}

impl Leaf {
    const LOWEST: u8 = 252;
}

const _: () = assert!(NodeKind::ALL.len() <= Leaf::LOWEST as usize);

/// Flags a Constant that is a run of text among the fields of a template.
pub(crate) const TEMPLATE_TEXT: u16 = 1;
/// Flags one whose first token lies in a raw template.
pub(crate) const STARTS_RAW: u16 = 2;

impl Record {
    /// Its field is set once that is known.
    #[inline]
    pub fn new(tag: u8, tokens: Range<usize>, size: u32) -> Self {
        let (first, end) = (tokens.start as u32, tokens.end as u32);
        Self { tag, field: Field::Body, detail: 0, first, end, size }
    }

    #[inline]
    pub fn is_node(&self) -> bool {
        self.tag < Leaf::LOWEST
    }

    #[inline]
    pub fn is(&self, kind: NodeKind) -> bool {
        self.tag == kind as u8
    }

    #[inline]
    pub fn kind(&self) -> Option<NodeKind> {
        NodeKind::ALL.get(usize::from(self.tag)).copied()
    }

    #[inline]
    pub fn leaf(&self) -> Option<Leaf> {
        let all = [Leaf::Text, Leaf::Symbol, Leaf::Number, Leaf::Nothing];
        self.tag.checked_sub(Leaf::LOWEST).map(|index| all[usize::from(index)])
    }

    #[inline]
    pub fn tokens(&self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

/// The indices of the roots of the subtrees that fill `from..to`, the last one first.
#[inline]
pub(crate) fn roots_backwards(
    records: &[Record],
    from: usize,
    mut to: usize,
) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let root = (to > from).then(|| to - 1)?;
        to -= records[root].size as usize;
        Some(root)
    })
}

/// The indices of the children of the record at `index`, the last one first.
#[inline]
pub(crate) fn children_backwards(
    records: &[Record],
    index: usize,
) -> impl Iterator<Item = usize> + Clone {
    roots_backwards(records, index + 1 - records[index].size as usize, index)
}
