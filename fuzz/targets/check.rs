//! Diagnosis, recovery and the pass after parsing agree, and never panic. The last byte picks the target.
#![no_main]

#[path = "../../tests/support/trees.rs"]
mod trees;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [ref source @ .., options] = *data {
        trees::recovery_is_sound(trees::parser_for(options), source);
    }
});
