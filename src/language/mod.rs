//! Facts about Python: its tokens, keywords, errors and characters, and how they differ by version.

#[cfg(feature = "parser")]
pub(crate) mod compile_error;
pub(crate) mod dialect;
pub(crate) mod error;
#[cfg(feature = "parser")]
pub(crate) mod grammar_error;
pub(crate) mod keyword;
pub(crate) mod literal;
pub(crate) mod options;
#[cfg(feature = "parser")]
pub(crate) mod repr;
pub(crate) mod token;
pub(crate) mod type_comment;
pub(crate) mod unicode;
