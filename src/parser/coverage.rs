//! Tests that the cases take every alternative of the grammar.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde_json::Value;

use super::rules::ALTERNATIVES;
use super::{Parser, Start};
use crate::language::options::Target;

thread_local! {
    static TAKEN: RefCell<BTreeSet<usize>> = const { RefCell::new(BTreeSet::new()) };
}

pub(super) fn note(alternative: usize) {
    TAKEN.with_borrow_mut(|taken| taken.insert(alternative));
}

#[test]
fn valid_cases_take_every_alternative() {
    let mut untaken = BTreeSet::from_iter(0..ALTERNATIVES.len());
    for line in include_str!("../../tests/syntax/grammar.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let source = Vec::from_iter(case["source"].as_str().unwrap().chars().map(|it| it as u8));
        let start = case["mode"].as_str().map_or(Start::Exec, |name| name.parse().unwrap());
        for &target in Target::ALL {
            let parser = Parser::new().target(target).start(start).type_comments(true);
            let (is_valid, taken) = (parser.parse_bytes(&source).is_ok(), TAKEN.take());
            untaken.retain(|alternative| !(is_valid && taken.contains(alternative)));
        }
    }
    let untaken = Vec::from_iter(untaken.into_iter().map(|index| ALTERNATIVES[index]));
    assert_eq!(
        untaken,
        [],
        "lines of python.gram, with the number of the alternative in its choice"
    );
}
