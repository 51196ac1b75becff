//! Goes through a subtree with each node before its children, though they are stored the other way.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::record::{Record, children_backwards};

/// A subtree of up to this many records is put in order at one go, with no branch for each. Finding
/// the children of every node took half as long again.
const SMALL: usize = 255;

/// Gives the indices of the records that are nodes.
#[derive(Clone)]
pub(super) struct Preorder<'t> {
    records: &'t [Record],
    /// The roots of the subtrees that are yet to come, the next one last.
    roots: SmallVec<[u32; 8]>,
    /// The nodes of the current small subtree in order, each as its distance from `base`.
    order: [u8; SMALL + 1],
    base: usize,
    next: u8,
    len: u8,
}

impl<'t> Preorder<'t> {
    #[inline]
    pub fn of(records: &'t [Record], root: usize) -> Self {
        let roots = SmallVec::from_slice(&[root as u32]);
        Self { records, roots, order: [0; _], base: 0, next: 0, len: 0 }
    }

    fn enter_next_subtree(&mut self) -> Option<usize> {
        let (records, root) = (self.records, self.roots.pop()? as usize);
        let size = records[root].size as usize;
        if size <= SMALL {
            self.base = root + 1 - size;
            self.sort(&records[self.base..=root]);
        } else {
            let children = children_backwards(records, root).filter(|&it| records[it].is_node());
            self.roots.extend(children.map(|index| index as u32));
        }
        Some(root)
    }

    /// A counting sort by where each node's subtree starts. Of nodes that start together, the
    /// outer one is stored later, and is to come first.
    fn sort(&mut self, records: &[Record]) {
        let start = |index: usize| usize::from((index as u32 + 1 - records[index].size) as u8);
        let mut ends = [0_u8; SMALL + 1];
        for (index, record) in records.iter().enumerate() {
            ends[start(index)] += u8::from(record.is_node());
        }
        let mut len = 0;
        for end in &mut ends[..records.len()] {
            len += *end;
            *end = len;
        }
        for (index, record) in records.iter().enumerate() {
            let end = &mut ends[start(index)];
            *end -= u8::from(record.is_node());
            let place = select_unpredictable(record.is_node(), usize::from(*end), SMALL);
            self.order[place] = index as u8;
        }
        // The root has been given.
        (self.next, self.len) = (1, len);
    }
}

impl Iterator for Preorder<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.next == self.len {
            return self.enter_next_subtree();
        }
        self.next += 1;
        Some(self.base + usize::from(self.order[usize::from(self.next - 1)]))
    }
}
