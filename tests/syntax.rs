//! The parser against what was recorded from real interpreters, and the tree as its users see it.
#![cfg(feature = "parser")]

#[path = "support/recorded.rs"]
mod recorded;
#[path = "support/trees.rs"]
mod trees;

use std::borrow::Cow;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use pylex::ast::{self, Location, NodeKind, Value, View};
use pylex::{Kind, Parser};
use serde_json::json;

use recorded::{cases_in, crc32, expected, text};

fn all_cases() -> BTreeMap<String, Vec<u8>> {
    let of =
        |folder| cases_in(folder).into_iter().map(move |it| (format!("{folder}/{}", it.0), it.1));
    of("cases").chain(of("syntax")).collect()
}

#[test]
fn cases_give_cpythons_verdicts_and_trees() {
    let (cases, records, mut skipped) = (all_cases(), expected("trees"), 0);
    for (target, want) in &records {
        let (name, start) = (text(&want["case"]), text(&want["mode"]).parse().unwrap());
        let parser = Parser::new().target(*target).start(start);
        let parser = parser.type_comments(want["type_comments"] == true);
        let tree = parser.parse_bytes(&cases[name]).ok();
        let dump = tree.map(|it| it.root().dump().include_attributes(true).indent(1).to_string());
        trees::tree_is_sound(parser, &cases[name]);
        if want["valid"].is_null() {
            skipped += 1;
            continue;
        }
        let got = (json!(dump.is_some()), json!(dump.as_deref().map(crc32)));
        assert_eq!((&got.0, &got.1), (&want["valid"], &want["crc"]), "{name} {target} {dump:?}");
    }
    assert!(records.len() >= 4 * cases.len(), "run scripts/record/expectations.py");
    assert!(skipped < records.len() / 20, "{skipped} of {} were skipped", records.len());
}

#[test]
fn typed_fields() {
    let source = "from ..a import b as c\n@d\ndef é(e, *, f, g=-1): return {**h, 'i': b'j'}\n";
    let tree = pylex::parse(source).unwrap();
    let import = tree.all::<ast::ImportFrom>().next().unwrap();
    assert_eq!((import.level(), import.module().as_deref()), (2, Some("a")));
    assert_eq!(import.names().next().unwrap().asname().as_deref(), Some("c"));

    let Some(View::FunctionDef(function)) = tree.root().children().next_back().map(|it| it.view())
    else {
        panic!("{tree:?}")
    };
    assert_eq!((function.name(), function.decorator_list().len()), ("é".into(), 1));
    let location = Location { lineno: 3, col_offset: 0, end_lineno: 3, end_col_offset: 46 };
    assert_eq!((function.location(), function.end().column), (location, 45));
    let defaults = function.args().kw_defaults().map(|it| it.map(|node| node.text()));
    assert!(defaults.eq([None, Some("-1")]));
    assert_eq!(function.all::<ast::UnaryOp>().next().unwrap().op(), ast::UnaryOperator::USub);
    assert!(
        function
            .all::<ast::Dict>()
            .flat_map(|it| it.keys())
            .map(|it| it.is_some())
            .eq([false, true])
    );

    let values = Vec::from_iter(tree.all::<ast::Constant>().map(|it| it.value()));
    assert!(matches!(
        values[..],
        [Value::Int(1), Value::Str(Cow::Borrowed("i")), Value::Bytes(Cow::Borrowed(b"j"))]
    ));
}

#[test]
fn orders_of_nodes_and_the_comments_beside_them() {
    use NodeKind::*;
    let tree = pylex::parse("f(a + 1)  # why\n").unwrap();
    assert!(
        tree.root()
            .walk()
            .map(|it| it.kind())
            .eq([Module, Expr, Call, Name, BinOp, Name, Constant])
    );
    assert!(tree.nodes().map(|it| it.kind()).eq([Name, Name, Constant, BinOp, Call, Expr, Module]));
    assert!(tree.of_kind(Name).map(|it| it.text()).eq(["f", "a"]));
    assert_eq!(tree.tokens().iter().filter(|token| token.kind == Kind::COMMENT).count(), 1);
}

/// A case with a short stretch of another in the place of one of its own.
fn crossed_cases() -> impl Strategy<Value = Vec<u8>> {
    let cases =
        Vec::from_iter(cases_in("syntax").into_values().filter(|it| (1..999).contains(&it.len())));
    let stretch = || {
        (select(cases.clone()), any::<Index>(), 0..6_usize).prop_map(|(case, at, len)| {
            let start = at.index(case.len());
            (start..case.len().min(start + len), case)
        })
    };
    (stretch(), stretch()).prop_map(|((lost, mut case), (added, other))| {
        case.splice(lost, other[added].iter().copied());
        case
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        max_global_rejects: 30_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A faulty source is counted as skipped, and another is drawn.
    #[test]
    fn trees_are_sound(options: u8, source in crossed_cases()) {
        trees::verdict_is_sound(trees::parser_for(options), &source);
        trees::recovery_is_sound(trees::parser_for(options), &source);
        prop_assume!(trees::tree_is_sound(trees::parser_for(options), &source));
    }
}
