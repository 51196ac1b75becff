//! All drivers agree. The last three bytes pick the sizes of the reads and the options.
#![no_main]

#[path = "../../tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [ref source @ .., first, second, options] = *data {
        invariants::drivers_agree(
            invariants::lexer_for(options),
            source,
            &[first.into(), second.into()],
        );
    }
});
