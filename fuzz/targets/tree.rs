//! A tree keeps its invariants. The last byte picks the options.
#![no_main]

#[path = "../../tests/support/trees.rs"]
mod trees;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [ref source @ .., options] = *data {
        trees::tree_is_sound(trees::parser_for(options), source);
    }
});
