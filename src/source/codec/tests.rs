//! Compares the codecs with what `scripts/record/codec_tables.py` recorded from CPython.

use std::ops::RangeInclusive;

use super::{Codec, DEFINITIONS, Shift, Unit};

const RECORDED: &str = include_str!("../../../tests/data/codecs.txt");

/// The remaining fields of each recorded line that starts with `kind`.
fn records(kind: &str) -> Vec<Vec<&'static str>> {
    let lines = RECORDED.lines().filter_map(|line| line.strip_prefix(kind));
    let records: Vec<_> = lines.map(|line| line.split_ascii_whitespace().collect()).collect();
    assert!(!records.is_empty(), "no {kind} lines");
    records
}

/// Reads a pattern such as `8f,a1-fe`: the values that each byte takes.
fn byte_ranges(pattern: &str) -> Vec<RangeInclusive<u8>> {
    let byte = |hex| u8::from_str_radix(hex, 16).unwrap();
    let bounds = pattern.split(',').map(|range| range.split_once('-').unwrap_or((range, range)));
    bounds.map(|(first, last)| byte(first)..=byte(last)).collect()
}

/// Appends the text up to the first bad byte. Returns that byte's index, and where the first
/// character ends.
fn decode(codec: Codec, bytes: &[u8], text: &mut String) -> (Option<usize>, Option<usize>) {
    let (mut at, mut shift, mut first_end) = (0, Shift::default(), None);
    while at < bytes.len() {
        at += match codec.first_unit(&bytes[at..], &mut shift) {
            Unit::Verbatim(verbatim) => {
                first_end = first_end.or(Some(at + verbatim.ceil_char_boundary(1)));
                text.push_str(verbatim);
                verbatim.len()
            }
            Unit::Character(character, len) => {
                first_end = first_end.or(Some(at + len));
                text.push(character);
                len
            }
            Unit::Escape(len) => len,
            Unit::Undecodable => return (Some(at), first_end),
        };
    }
    (None, first_end)
}

/// Hashes the text, the bytes consumed and the first character's length, for every sequence.
fn digest(codec: Codec, pattern: &str) -> String {
    let ranges = byte_ranges(pattern);
    let mut sequence: Vec<u8> = ranges.iter().map(|range| *range.start()).collect();
    let mut text = String::new();
    let mut hash = 0_u64;
    let mut mix = |value: u64| hash = (hash ^ value).wrapping_mul(0x100_0000_01B3);
    'sequences: loop {
        text.clear();
        let (error, first_end) = decode(codec, &sequence, &mut text);
        // Python cannot say where an ESC that is text ends, since it decodes none that is last.
        let first_end = first_end.filter(|_| !text.starts_with('\x1B'));
        text.chars().for_each(|character| mix(character.into()));
        mix((error.map_or(0, |at| at + 1) << 28 | first_end.unwrap_or(1) << 24) as u64);
        for (byte, range) in sequence.iter_mut().zip(&ranges).rev() {
            if *byte < *range.end() {
                *byte += 1;
                continue 'sequences;
            }
            *byte = *range.start();
        }
        return format!("{hash:016x}");
    }
}

fn assert_digests(is_wanted: fn(&str) -> bool) {
    let mut wrong = records("decode");
    wrong.retain(|record| {
        let [module, pattern, expected] = record[..] else { panic!("bad record {record:?}") };
        is_wanted(pattern) && digest(Codec::lookup(module).unwrap(), pattern) != expected
    });
    assert!(wrong.is_empty(), "these differ from CPython: {wrong:?}");
}

#[test]
fn sequences_of_one_and_two_bytes_decode_as_in_python() {
    assert_digests(|pattern| byte_ranges(pattern).len() <= 2);
}

#[test]
fn longer_sequences_decode_as_in_python() {
    assert_digests(|pattern| byte_ranges(pattern).len() > 2);
}

#[test]
fn every_codec_is_recorded() {
    let recorded = records("decode");
    for definition in &DEFINITIONS {
        assert!(
            recorded.iter().any(|record| record[0] == definition.names.module),
            "{definition:?}"
        );
    }
}

#[test]
fn names_resolve_as_in_python() {
    for record in records("names") {
        for name in &record[1..] {
            let otherwise = if Codec::is_unsupported(name) { "!" } else { "?" };
            assert_eq!(
                Codec::lookup(name).map_or(otherwise, |codec| codec.0.names.module),
                record[0],
                "{name}"
            );
        }
    }
    assert!(Codec::lookup("").is_none());
}

#[test]
fn utf8_is_recognised_under_each_name() {
    assert!(Codec::UTF8.is_utf8());
    for name in ["UTF-8", "u8", "cp65001", "utf_8_sig"] {
        assert!(Codec::lookup(name).unwrap().is_utf8(), "{name}");
    }
    assert!(!Codec::lookup("ascii").unwrap().is_utf8());
}

/// This would run for minutes if each call looked at the whole of its input.
#[test]
fn resuming_after_each_bad_byte_appends_in_linear_time() {
    const ERRORS: usize = 100_000;
    let mut bytes = b"a\xFF".repeat(ERRORS);
    bytes.resize(1 << 24, b'\n');
    for name in ["utf-8", "ascii", "gbk", "iso2022_jp"] {
        let codec = Codec::lookup(name).unwrap();
        let mut text = String::new();
        for start in (0..2 * ERRORS).step_by(2) {
            assert_eq!(decode(codec, &bytes[start..], &mut text).0, Some(1));
        }
        assert!(text == "a".repeat(ERRORS), "{name}");
    }
}
