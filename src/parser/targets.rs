//! Makes a target of the expression that was parsed last, if it can be one.

use smallvec::SmallVec;

use super::machine::{Machine, Parsed};
use crate::language::error::ErrorKind;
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
    let mut stack: SmallVec<[usize; 16]> = SmallVec::from_slice(&[m.records.len() - 1]);
    while let Some(index) = stack.pop() {
        let record = &mut m.records[index];
        record.detail = context as u16;
        let is_nesting = record.is(NodeKind::Tuple)
            || record.is(NodeKind::List)
            || record.is(NodeKind::Starred) && context == ExprContext::Store;
        if is_nesting {
            stack.extend(children_backwards(&m.records, index));
        } else if !is_single(record) {
            let token = record.first as usize;
            return m.fail(token, ErrorKind::InvalidSyntax);
        }
    }
    Ok(())
}
