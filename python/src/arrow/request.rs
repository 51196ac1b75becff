//! Answers a reader's `requested_schema`: fields by name, and only casts that lose nothing.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ListArray, StructArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field};

/// The array as the type `wanted`. A value that does not fit is an error, never a null.
pub fn conform(array: &ArrayRef, wanted: &DataType) -> Result<ArrayRef, ArrowError> {
    let checked = CastOptions { safe: false, ..CastOptions::default() };
    match (array.data_type(), wanted) {
        (held, wanted) if held == wanted => Ok(array.clone()),
        (DataType::Struct(_), DataType::Struct(fields)) => {
            let structs = array.as_struct();
            let columns = fields.iter().map(|field| match structs.column_by_name(field.name()) {
                Some(column) => conform(column, field.data_type()),
                None => Err(ArrowError::SchemaError(format!("no field {:?}", field.name()))),
            });
            let (columns, nulls) = (columns.collect::<Result<_, _>>()?, structs.nulls().cloned());
            Ok(Arc::new(StructArray::try_new_with_length(
                fields.clone(),
                columns,
                nulls,
                structs.len(),
            )?))
        }
        (
            DataType::List(_),
            DataType::List(item)
            | DataType::LargeList(item)
            | DataType::ListView(item)
            | DataType::LargeListView(item)
            | DataType::FixedSizeList(item, _),
        ) => {
            let (_, offsets, items, nulls) = array.as_list::<i32>().clone().into_parts();
            let field = Field::new_list_field(item.data_type().clone(), true);
            let items = conform(&items, item.data_type())?;
            let lists = ListArray::try_new(Arc::new(field), offsets, items, nulls)?;
            cast_with_options(&lists, wanted, &checked)
        }
        _ => cast_with_options(array, wanted, &checked),
    }
}
