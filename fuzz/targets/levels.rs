//! Each vector level equals the DFA alone. The last two bytes pick the padding and the options.
#![no_main]

#[path = "../../tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [ref source @ .., padding, options] = *data {
        // Half the paddings put the source across the boundary between two chunks.
        let padding = usize::from(padding) + if padding < 128 { 0 } else { 4096 - 256 };
        let padded = [&b"#".repeat(padding)[..], b"\n", source].concat();
        invariants::levels_agree(invariants::lexer_for(options), &padded);
    }
});
