//! What is built on tokens: line counts, stripping, and turning tokens back into source.

mod counts;
mod cursor;
mod directives;
mod docstrings;
mod strip;
mod untokenize;

pub use counts::LineCounts;
pub use strip::Strip;
pub use untokenize::{untokenize, untokenize_pairs};
