//! Tokens as Arrow columns, handed over through the Arrow PyCapsule interface.

mod arrays;
mod export;
mod functions;
mod outline;
mod request;
mod rows;
mod scan;
mod sources;
mod token_columns;
mod token_rows;

pub use self::export::Column;
pub use self::functions::{column_check, column_line_counts, column_strip, column_tokens};
pub use self::outline::column_outline;
pub use self::scan::Scan;
