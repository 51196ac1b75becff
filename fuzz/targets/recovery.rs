//! Recovery keeps its promises. The last byte picks the options.
#![no_main]

#[path = "../../tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [ref source @ .., options] = *data {
        invariants::recovery_is_sound(invariants::lexer_for(options), source);
    }
});
