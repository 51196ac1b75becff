//! What is built on tokens and trees: counts, stripping, edits, search, outlines and untokenize.

#[cfg(feature = "parser")]
mod clean_docstring;
mod comments;
mod compact;
mod counts;
mod cursor;
mod directives;
mod docstrings;
mod edit;
#[cfg(feature = "parser")]
mod outline;
#[cfg(feature = "cli")]
pub(crate) mod regions;
mod splice;
mod strip;
mod untokenize;

pub use counts::LineCounts;
pub use edit::EditError;
#[cfg(feature = "parser")]
pub use outline::{Definition, Imported, Outline};
pub use strip::{Strip, StripOptions};
pub use untokenize::{untokenize, untokenize_pairs};
