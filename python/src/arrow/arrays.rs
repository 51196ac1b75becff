//! Builds arrays of structs and of lists.

use std::sync::Arc;

use arrow_array::{ArrayRef, ListArray, StructArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::Field;

pub type Named<'a> = Vec<(&'a str, ArrayRef)>;

pub fn structs(fields: Named, nulls: Option<NullBuffer>) -> ArrayRef {
    let field =
        |(name, array): &(&str, ArrayRef)| Field::new(*name, array.data_type().clone(), true);
    let schema = fields.iter().map(field).collect();
    Arc::new(StructArray::new(schema, fields.into_iter().map(|entry| entry.1).collect(), nulls))
}

pub fn lists(
    items: ArrayRef,
    lengths: impl Iterator<Item = usize>,
    nulls: Option<NullBuffer>,
) -> ArrayRef {
    let field = Field::new_list_field(items.data_type().clone(), true);
    Arc::new(ListArray::new(Arc::new(field), OffsetBuffer::from_lengths(lengths), items, nulls))
}

/// The length of each row, or `None` for a null.
pub type Lengths = Vec<Option<usize>>;

pub fn split(lengths: &Lengths) -> (impl Iterator<Item = usize>, Option<NullBuffer>) {
    let nulls = lengths.iter().map(Option::is_some).collect();
    (lengths.iter().map(|length| length.unwrap_or(0)), Some(nulls))
}
