//! The docstring of a definition without its indentation, as `ast.get_docstring` gives it.

use crate::tree::literal::Value;
use crate::tree::node::Node;
use crate::tree::schema::Field;

pub(super) fn docstring(definition: Node) -> Option<String> {
    let first = Node::at(definition.tree, definition.stored(Field::Body).last()?);
    let to_char = |code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
    let text = match first.as_docstring()? {
        Value::Str(text) => text,
        Value::CodePoints(codes) => codes.into_iter().map(to_char).collect(),
        _ => return None,
    };
    let text = if memchr::memchr(b'\t', text.as_bytes()).is_some() {
        expand_tabs(&text).into()
    } else {
        text
    };
    Some(match definition.tree.tokens.dialect.indents_docstrings_with_any_blank() {
        true => dedent(&text, |it| it.is_whitespace() || ('\x1C'..='\x1F').contains(&it)),
        false => dedent(&text, |it| it == ' '),
    })
}

/// The first line loses all its blanks, and the others as many as they have in common.
fn dedent(text: &str, is_blank: impl Fn(char) -> bool) -> String {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let lines = Vec::from_iter(ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]));
    let indent = |line: &&str| line.chars().position(|it| !is_blank(it));
    let margin = lines[1..].iter().filter_map(indent).min().unwrap_or(0);
    let mut clean = String::with_capacity(text.len());
    clean += lines[0].trim_start_matches(&is_blank);
    for line in &lines[1..] {
        clean.extend((!clean.is_empty()).then_some('\n'));
        let mut rest = line.chars();
        _ = rest.by_ref().take(margin).count();
        clean += rest.as_str();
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
