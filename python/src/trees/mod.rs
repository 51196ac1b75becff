//! Trees for Python: lazily, as the interpreter's own `ast` nodes, and as outlines.

mod classes;
mod convert;
mod dropin;
mod outline;
mod paths;
mod tree;

pub use self::dropin::parse_to_ast;
pub use self::paths::TreeIterator;
pub use self::tree::{Tree, parse};
