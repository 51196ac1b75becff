//! The parser never panics, and its errors lie in the source. The last byte picks the options.
#![no_main]

#[path = "../../tests/support/trees.rs"]
mod trees;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [ref source @ .., options] = *data {
        trees::verdict_is_sound(trees::parser_for(options), source);
    }
});
