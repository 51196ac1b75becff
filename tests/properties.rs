//! The invariants on seeded random input. Set PROPTEST_CASES and PROPTEST_RNG_SEED for more.

#[path = "support/invariants.rs"]
mod invariants;

use std::{env, fmt};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use invariants::lexer_for;

/// The entries of the fuzzers' dictionary, in which the only escape is `\xNN`.
fn pieces() -> Vec<Vec<u8>> {
    let entries = include_str!("../fuzz/python.dict").lines().filter(|line| line.starts_with('"'));
    let unescape = |entry: &str| {
        let mut parts = entry.trim_matches('"').split("\\x");
        let mut bytes = Vec::from(parts.next().unwrap());
        for part in parts {
            bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
            bytes.extend(part[2..].bytes());
        }
        bytes
    };
    entries.map(unescape).collect()
}

/// Bytes that a failure shows as a literal.
#[derive(Clone)]
struct Source(Vec<u8>);

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "b\"{}\"", self.0.escape_ascii())
    }
}

fn soup_of(pieces: Vec<Vec<u8>>, most: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

/// Soup of all pieces mostly fails early, so narrower kinds reach deeper states.
fn source() -> impl Strategy<Value = Source> {
    let split = |pieces: &str| pieces.split('|').map(Vec::from).collect();
    prop_oneof![
        4 => soup_of(pieces(), 24),
        3 => soup_of(split("x|x\n|if x:\n|\n|\r|\r\n| |  |\t|\x0C|\\\n|#c|# type: ignore|(|)|(1,\n2)|'''\n'''|'d'|def f():|;"), 24),
        3 => soup_of(split("f'|rf'|f'''|'|'''|{|{|}|}|{a}|{a:{b}}|{{|}}|:|a|\\|\\N{|\n|(|)| "), 12)
            .prop_map(|soup| [b"f'", &soup[..], b"'\n"].concat()),
        2 => soup_of(split("{a}|{a}|{a!r}|{a:|{a[|{f(|]}|)}|}|{|:|1.5|.| |text|é|\\n|\\|\"|=|#|\t"), 10)
            .prop_map(|soup| [b"f'", &soup[..], b"'\n"].concat()),
        2 => soup_of(split("'''|f'''{|f'{|}|'|\n|\n|\n|\r\n|\\\n|text\n|\0\n|(|)|if x:\n x\n"), 12),
        1 => soup_of(split("0|1|05|12|.|.|.|e|e+|j|_|x| |if|é"), 12),
        1 => prop::collection::vec(any::<u8>(), 0..100),
    ]
    .prop_map(Source)
}

fn config(cases: u32) -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    let config = ProptestConfig { max_global_rejects: 8 * cases.max(config.cases), ..config };
    match env::var_os("PROPTEST_CASES") {
        Some(_) => config,
        None => ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..config },
    }
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn replacing_is_faithful(options: u8, Source(source) in source()) {
        invariants::replacing_is_faithful(lexer_for(options), &source);
    }

    #[test]
    fn spans_are_sound(options: u8, Source(source) in source()) {
        invariants::spans_are_sound(lexer_for(options), &source);
    }

    #[test]
    fn levels_agree(options: u8, Source(source) in source()) {
        invariants::levels_agree(lexer_for(options), &source);
    }

    #[test]
    fn drivers_agree(options: u8, Source(source) in source(), sizes in prop::collection::vec(1..20_usize, 1..4)) {
        invariants::drivers_agree(lexer_for(options), &source, &sizes);
    }

    #[test]
    fn recovery_is_sound(options: u8, Source(source) in source()) {
        invariants::recovery_is_sound(lexer_for(options), &source);
    }

    #[test]
    fn untokenize_round_trips(options: u8, Source(source) in source()) {
        // A faulty source is counted as skipped, and another is drawn.
        prop_assume!(invariants::untokenize_round_trips(lexer_for(options), &String::from_utf8_lossy(&source)));
    }
}

proptest! {
    #![proptest_config(config(60))]

    /// The second run of paddings slides the source over the boundary between two chunks.
    /// A comment alone on the first line would not count, since the first chunk starts after it.
    #[test]
    fn levels_agree_at_every_alignment(options: u8, Source(source) in source()) {
        for padding in (0..64).chain(4096 - 64..4096) {
            let padded = [b"a", &b"#".repeat(padding)[..], b"\n", &source].concat();
            invariants::levels_agree(lexer_for(options).recover(true), &padded);
        }
    }

    /// Long enough to fill several batches of raw tokens.
    #[test]
    fn long_sources_hold_too(options: u8, parts in prop::collection::vec(source(), 200..400)) {
        let (lexer, source) = (lexer_for(options).recover(true), parts.into_iter().flat_map(|part| part.0).collect::<Vec<_>>());
        invariants::levels_agree(lexer, &source);
        invariants::drivers_agree(lexer, &source, &[5000, 70]);
        invariants::recovery_is_sound(lexer, &source);
    }
}
