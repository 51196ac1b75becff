//! Any bytes in any mode give sound spans. The last byte picks the options.
#![no_main]

#[path = "../../tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [ref source @ .., options] = *data {
        invariants::spans_are_sound(invariants::lexer_for(options), source);
    }
});
