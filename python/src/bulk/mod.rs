//! The bulk API: tokens that stay in Rust until one is asked for.

mod paths;
mod tokens;

pub use self::paths::PathIterator;
pub use self::tokens::{Token, Tokens, lex, strip};
