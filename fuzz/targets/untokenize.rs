//! Untokenized source lexes back to the same tokens. The last byte picks the options.
#![no_main]

#[path = "../../tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [ref source @ .., options] = *data {
        invariants::untokenize_round_trips(
            invariants::lexer_for(options),
            &String::from_utf8_lossy(source),
        );
    }
});
