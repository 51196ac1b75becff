//! The verdict, the error and the warnings of `compile()`, and what recovery leaves of a file.
#![cfg(feature = "parser")]

#[path = "support/recorded.rs"]
mod recorded;

use std::collections::BTreeSet;

use pylex::ast::{self, NodeKind};
use pylex::{Checker, ErrorKind, Lexer, Mistake, Mode, Parser};
use serde_json::json;

use recorded::{cases_in, expected, text};

/// Where the error differs from CPython's in more than its end, on some target.
const DIFFERING: [&str; 5] = [
    "compile.type __debug__ = 0",
    "grammar.loose-double-star",
    "grammar.loose-star",
    "grammar.wildcard-keyword",
    "mistakes.{**a if b else c}",
];

#[test]
fn cases_give_cpythons_errors_and_warnings() {
    let (cases, records) = (cases_in("syntax"), expected("verdicts"));
    let (mut differing, mut other_ends) = (BTreeSet::new(), 0);
    for (target, want) in &records {
        let name = text(&want["case"]);
        let checked =
            Checker::new(Lexer::new().target(*target), None).unwrap().check_bytes(&cases[name]);
        assert_eq!(checked.errors().is_empty(), want["error"].is_null(), "{name} {target}");
        let [error] = checked.errors() else {
            let warnings = checked.warnings().iter().map(|it| (it.line, it.kind.to_string()));
            assert_eq!(json!(BTreeSet::from_iter(warnings)), want["warnings"], "{name} {target}");
            continue;
        };
        let got = json!({
            "class": error.class.name(), "message": error.kind.to_string(), "line": error.line,
            "offset": error.offset, "end_line": error.end_line, "end_offset": error.end_offset,
        });
        for (key, _) in want["error"].as_object().unwrap().iter().filter(|it| got[it.0] != *it.1) {
            if key.starts_with("end") { other_ends += 1 } else { _ = differing.insert(name) }
        }
    }
    assert_eq!(Vec::from_iter(differing), DIFFERING);
    assert!(other_ends < records.len() / 100, "{other_ends} of {}", records.len());
}

/// The lines are those of CPython 3.14.
#[test]
fn which_of_two_errors_counts() {
    for (source, line, message) in [
        ("x = = 1\ny = 0777\n", 2, "leading zeros"),
        ("x = = 1\nif a:\n    b\n  c\n", 1, "invalid syntax"),
        ("  x = 1\ny = 0777\n", 1, "unexpected indent"),
        ("if a\n  x = [1,\n", 1, "expected ':'"),
        ("x = [1,\ny = = 2\n", 1, "'[' was never closed"),
        ("return\nx = = 1\n", 2, "invalid syntax"),
        ("return\ndef f(a,a): pass\n", 2, "duplicate argument"),
    ] {
        for recover in [false, true] {
            let checked = Checker::new(Lexer::new().recover(recover), None).unwrap().check(source);
            let error = &checked.errors()[0];
            assert!(error.line == line && error.kind.to_string().starts_with(message), "{error}");
        }
    }
}

#[test]
fn errors_are_typed() {
    assert_eq!(pylex::parse("if a\n b").unwrap_err().kind.mistake(), Some(Mistake::NoColon));
    assert!(matches!(pylex::parse(r"'\x'").unwrap_err().kind, ErrorKind::Literal(_)));
}

#[test]
fn a_python_2_file_keeps_its_imports_and_definitions() {
    let source = "\
import os
def load(path, (a, b)):
    import sys
class Reader:
    def read(self):
        try:
            print 'reading', `self`
        except IOError, error if:
            raise ValueError, error
        return 0777
    def close(self): pass
";
    let tree = Parser::new().recover(true).parse(source).unwrap();
    assert!(tree.all::<ast::Alias>().map(|it| it.name()).eq(["os", "sys"]));
    assert!(tree.all::<ast::FunctionDef>().map(|it| it.name()).eq(["read", "close"]));
    assert_eq!(tree.of_kind(NodeKind::ClassDef).count(), 1);
    assert_eq!(Vec::from_iter(tree.tokens().errors().iter().map(|it| it.line)), [10, 2, 7, 8, 9]);
}

#[test]
fn one_slip_costs_one_error() {
    for body in [
        "if a\n        b\n    else:\n        c",
        "a = f(b]",
        "a = f\n        b,\n    )",
        "if a:\nb\n        c",
        " a\n    b",
        "@a\n    # \0\n    def b(): c",
        "match a:\n        case b c: d\n        case e: f",
    ] {
        let source = format!("def first():\n    {body}\n    z = 1\ndef second(): pass\n");
        let tree = Parser::new().recover(true).parse(&source).unwrap();
        assert_eq!(tree.tokens().errors(), [pylex::parse(&source).unwrap_err()], "{source}");
        assert!(tree.of_kind(NodeKind::Assign).any(|it| it.text() == "z = 1"), "{source}");
        assert_eq!(tree.all::<ast::FunctionDef>().next_back().unwrap().name(), "second");
    }
}

#[test]
fn the_earliest_warnings_are_listed_and_the_rest_counted() {
    for line in ["'\\d'\n", "a is 1\n"] {
        let source = line.repeat(5500);
        let checked = Checker::default().check(&source);
        assert!(checked.warnings().iter().map(|it| it.line).eq(1..=1000), "{line}");
        assert_eq!(checked.omitted_warnings(), 4500);
    }
}

#[test]
fn the_parsers_mode_changes_no_finding() {
    let lexer = Lexer::new().mode(Mode::Parser).type_comments(true);
    let (plain, other) = (Checker::default(), Checker::new(lexer, None).unwrap());
    let commented = ["if a  # b\n  c\n", "a = [  # type: int\n]\n"].map(Vec::from);
    for source in cases_in("syntax").into_values().chain(commented) {
        assert_eq!(other.check_bytes(&source).errors(), plain.check_bytes(&source).errors());
    }
}
