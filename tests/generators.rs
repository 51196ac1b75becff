//! A fault in the schema or the grammar fails the build with its line.
#![cfg(feature = "parser")]

#[allow(dead_code, reason = "build.rs uses the rest")]
#[path = "../build/mod.rs"]
mod generators;

use generators::{rules, schema, tokens};

const SCHEMA: &str = "stmt = Pass | Return(stmt? value)\n";

fn compile(schema: &str, grammar: &str) -> Result<String, (usize, String)> {
    let tokens = tokens::read::parse(include_str!("../Grammar/Tokens")).unwrap();
    rules::compile(grammar, &tokens, &schema::read::parse(schema, &tokens)?).map(|it| it.0)
}

#[test]
fn a_bad_rule_is_named() {
    for (rule, cause) in [
        ("b: 'if' missing", "no rule missing"),
        ("b: 'iff'", "no token 'iff'"),
        ("b: NAMES", "no token NAMES"),
        ("b: 'pass' @Passing", "no node Passing"),
        ("b: 'return' values=a @Return", "no field values"),
        ("b: 'pass' 3.99..", "no target 3.99"),
        ("a: 'if'", "duplicate rule a"),
        ("b: b 'if'", "b begins with itself"),
        ("b: a 'if' | 'pass' 'else'", "start alike"),
        ("b: NAME | 'match'", "start alike"),
        ("b: ['pass'] a", "start like what follows"),
        ("b: 'if' try(a)", "try must begin"),
        ("b: &a a", "one or two tokens"),
        ("b: 'if' | 'else' ?Unworded", "no message for Unworded"),
        ("b: ('if']", "expected )"),
    ] {
        let grammar = format!("a: 'pass' @Pass\n# A comment.\n{rule}\nc: a\n");
        let (line, message) = compile(SCHEMA, &grammar).expect_err(rule);
        assert!(line == 3 && message.contains(cause), "{rule}: line {line}, {message}");
    }
    assert!(compile(SCHEMA, "a: try('pass' 'if') | &('pass' ';') 'pass' | 'pass'").is_ok());
}

#[test]
fn a_bad_node_is_named() {
    for (node, cause) in [
        ("| Raise(expr exc)", "no type expr"),
        ("| Pass", "duplicate node Pass"),
        ("| Raise(stmt)", "expected a name"),
        ("| Raise(stmt exc 2.7..)", "no target 2.7"),
    ] {
        let (line, message) = compile(&format!("{SCHEMA}{node}\n"), "").expect_err(node);
        assert!(line == 2 && message.contains(cause), "{node}: line {line}, {message}");
    }
}
