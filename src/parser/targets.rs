//! Makes a target of the expression that was parsed last, if it can be one.

use smallvec::SmallVec;

use super::machine::{Failed, Machine, Parsed};
use crate::tree::record::{Record, children_backwards};
use crate::tree::schema::NodeKind;
use crate::tree::schema::symbols::ExprContext;

#[inline]
pub(super) fn is_single(record: &Record) -> bool {
    record.is(NodeKind::Name) | record.is(NodeKind::Attribute) | record.is(NodeKind::Subscript)
}

#[inline]
pub(super) fn convert(m: &mut Machine, context: ExprContext) -> Parsed {
    m.last().detail = context as u16;
    if is_single(m.last()) { Ok(()) } else { convert_nested(m, context) }
}

#[inline(never)]
fn convert_nested(m: &mut Machine, context: ExprContext) -> Parsed {
    convert_until_misfit(m, m.records.len() - 1, context).map_or(Ok(()), |_| Err(Failed))
}

/// Converts the expression at `root`, up to the first part that can be no target.
pub(super) fn convert_until_misfit(
    m: &mut Machine,
    root: usize,
    context: ExprContext,
) -> Option<usize> {
    let mut stack: SmallVec<[usize; 16]> = SmallVec::from_slice(&[root]);
    while let Some(index) = stack.pop() {
        let record = &mut m.records[index];
        let is_nesting = record.is(NodeKind::Tuple)
            || record.is(NodeKind::List)
            || record.is(NodeKind::Starred) && context == ExprContext::Store;
        if !is_nesting && !is_single(record) {
            return Some(index);
        }
        record.detail = context as u16;
        stack.extend(
            is_nesting.then(|| children_backwards(&m.records, index)).into_iter().flatten(),
        );
    }
    None
}
