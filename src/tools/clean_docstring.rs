//! The docstring of a definition without its indentation, as `ast.get_docstring` gives it.

use crate::tree::literal::Value;
use crate::tree::node::Node;
use crate::tree::schema::Field;
use crate::tree::views::{Constant, Expr};

pub(super) fn docstring(definition: Node) -> Option<String> {
    let first = Node::at(definition.tree, definition.stored(Field::Body).last()?);
    let to_char = |code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
    let text = match first.cast::<Expr>()?.value().cast::<Constant>()?.value() {
        Value::Str(text) => text,
        Value::CodePoints(codes) => codes.into_iter().map(to_char).collect(),
        _ => return None,
    };
    let text = if text.contains('\t') { expand_tabs(&text).into() } else { text };
    Some(match definition.tree.tokens.dialect.indents_docstrings_with_any_blank() {
        true => dedent(&text, |it| it.is_whitespace() || ('\x1C'..='\x1F').contains(&it)),
        false => dedent(&text, |it| it == ' '),
    })
}

/// The first line loses all its blanks, and the others as many as they have in common.
fn dedent(text: &str, is_blank: impl Fn(char) -> bool) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let margin =
        rest.split('\n').filter_map(|line| line.chars().position(|it| !is_blank(it))).min();
    let mut clean = String::with_capacity(text.len());
    clean += first.trim_start_matches(&is_blank);
    for line in rest.split('\n') {
        clean.extend((!clean.is_empty()).then_some('\n'));
        clean += line.char_indices().nth(margin.unwrap_or(0)).map_or("", |(at, _)| &line[at..]);
    }
    clean.truncate(clean.trim_end_matches('\n').len());
    clean
}

fn expand_tabs(text: &str) -> String {
    let (mut expanded, mut column) = (String::new(), 0);
    for character in text.chars() {
        let (shown, count) = if character == '\t' { (' ', 8 - column % 8) } else { (character, 1) };
        expanded.extend(std::iter::repeat_n(shown, count));
        column = if matches!(character, '\n' | '\r') { 0 } else { column + count };
    }
    expanded
}
