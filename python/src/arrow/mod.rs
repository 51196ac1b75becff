//! Tokens as Arrow columns, handed over through the Arrow PyCapsule interface.

mod functions;
mod scan;
mod sources;
mod token_columns;

pub use self::functions::{column_line_counts, column_strip, column_tokens};
pub use self::scan::Scan;
