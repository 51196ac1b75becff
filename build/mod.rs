//! One generator for each file in `Grammar`.

pub mod tokens;

#[cfg(feature = "parser")]
mod words;

#[cfg(feature = "parser")]
pub mod schema;

#[cfg(feature = "parser")]
pub mod rules;
