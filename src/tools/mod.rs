//! What is built on tokens and trees: counts, stripping, outlines, and turning tokens back into source.

#[cfg(feature = "parser")]
mod clean_docstring;
mod comments;
mod compact;
mod counts;
mod cursor;
mod directives;
mod docstrings;
#[cfg(feature = "parser")]
mod outline;
mod splice;
mod strip;
mod untokenize;

pub use counts::LineCounts;
#[cfg(feature = "parser")]
pub use outline::{Definition, Imported, Outline};
pub use strip::{Strip, StripOptions};
pub use untokenize::{untokenize, untokenize_pairs};
