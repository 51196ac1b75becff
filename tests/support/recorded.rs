//! Reads the cases, and what scripts/record/expectations.py recorded from CPython.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pylex::Target;
use serde_json::Value;

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn crc32(text: &str) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320);
    !text.bytes().fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

/// The source of each case of the lexer, by `file.name`.
pub fn cases() -> BTreeMap<String, Vec<u8>> {
    cases_in("cases")
}

pub fn cases_in(folder: &str) -> BTreeMap<String, Vec<u8>> {
    let mut cases = BTreeMap::new();
    for entry in fs::read_dir(in_tests(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            for case in json_lines(&fs::read_to_string(&path).unwrap()) {
                let name =
                    format!("{}.{}", path.file_stem().unwrap().display(), text(&case["name"]));
                let source = text(&case["source"]).chars().map(|byte| byte as u8).collect();
                assert!(
                    cases.insert(name, source).is_none(),
                    "two cases are named {}",
                    case["name"]
                );
            }
        }
    }
    cases
}

/// The records of a topic, once for each target that they hold for.
pub fn expected(topic: &str) -> Vec<(Target, Value)> {
    let file = fs::read_to_string(in_tests(&format!("data/expected/{topic}.jsonl"))).unwrap();
    let mut records = Vec::new();
    for record in json_lines(&file) {
        let targets = text(&record["targets"]).split(' ');
        records.extend(targets.map(|name| (name.parse().unwrap(), record.clone())));
    }
    for &target in Target::ALL {
        assert!(records.iter().any(|it| it.0 == target), "no {topic} are recorded for {target}");
    }
    records
}
