//! The bulk API: tokens that stay in Rust until one is asked for.

mod edit;
mod lexed;
mod paths;
mod sources;
mod token;
mod tokens;

pub use self::lexed::in_source;
pub use self::paths::PathIterator;
pub use self::sources::{check, lex, strip};
pub use self::token::Token;
pub use self::tokens::Tokens;
