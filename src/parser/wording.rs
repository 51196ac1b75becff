//! Fills the gaps in the messages of the grammar.

use super::machine::Machine;
use crate::language::token::Kind;
use crate::tree::record::Record;
use crate::tree::schema::NodeKind::*;

pub(super) fn fill(m: &Machine, gap: &str) -> Option<String> {
    let subject = m.diagnosis.subject;
    Some(match gap {
        "what" => description(m, subject?).into(),
        "text" => m.text(subject?.first as usize).chars().take(200).collect(),
        "next" => m.text(m.diagnosis.from?).chars().take(200).collect(),
        "argument" | "arguments" if m.tokens.dialect.says_parameter() => {
            gap.replace("argument", "parameter")
        }
        "argument" | "arguments" => gap.into(),
        "handler" => if m.text(header(m) + 1) == "*" { "except*" } else { "except" }.into(),
        "string" => if m.templates.last()?.is_t_string { "t-string" } else { "f-string" }.into(),
        "line" => m.tokens.position(m.significant.span(m.tokens, header(m)).start).row.to_string(),
        "clause" => match (m.text(header(m)), m.text(header(m) + 1)) {
            ("def", _) => "function definition".into(),
            ("class", _) => "class definition".into(),
            ("except", "*") => "'except*' statement".into(),
            (keyword, _) => format!("'{keyword}' statement"),
        },
        _ => return None,
    })
}

/// The keyword of the line that has just ended.
fn header(m: &Machine) -> usize {
    let is_layout =
        |&it: &usize| matches!(m.significant.kind(it), Kind::NEWLINE | Kind::INDENT | Kind::DEDENT);
    let colon = (0..m.at).rfind(|&token| m.significant.is(token, Kind::COLON)).unwrap_or_default();
    let first = (0..colon).rfind(is_layout).map_or(0, |token| token + 1);
    first + usize::from(m.text(first) == "async")
}

/// What CPython's messages call an expression.
fn description(m: &Machine, node: Record) -> &'static str {
    match node.kind() {
        Some(Name) => "name",
        Some(Attribute) => "attribute",
        Some(Subscript) => "subscript",
        Some(Starred) => "starred",
        Some(List) => "list",
        Some(Tuple) => "tuple",
        Some(Lambda) => "lambda",
        Some(Call) => "function call",
        Some(GeneratorExp) => "generator expression",
        Some(Yield | YieldFrom) => "yield expression",
        Some(Await) => "await expression",
        Some(ListComp) => "list comprehension",
        Some(SetComp) => "set comprehension",
        Some(DictComp) => "dict comprehension",
        Some(Dict) => "dict literal",
        Some(Set) => "set display",
        Some(JoinedStr) => "f-string expression",
        Some(TemplateStr) => "t-string expression",
        Some(Compare) => "comparison",
        Some(IfExp) => "conditional expression",
        Some(NamedExpr) => "named expression",
        Some(Constant) => match m.text(node.first as usize) {
            "None" => "None",
            "True" => "True",
            "False" => "False",
            "..." => "ellipsis",
            _ => "literal",
        },
        _ => "expression",
    }
}
