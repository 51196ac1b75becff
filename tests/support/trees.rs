//! What holds for the parse of any input. The property tests and the fuzz targets both call these.
#![allow(dead_code, reason = "each fuzz target uses one")]

use pylex::ast::{Field, FieldValue, NodeKind};
use pylex::{Checker, Input, Level, Lexer, Node, Parser, Start, Target};

/// Any combination of options, from the bits of a byte. Most are for modules.
pub fn parser_for(bits: u8) -> Parser {
    let bits = usize::from(bits);
    let start = Start::ALL.get(bits >> 3 & 7).copied().unwrap_or_default();
    Parser::new().target(Target::ALL[bits & 3]).type_comments(bits & 4 != 0).start(start)
}

/// The tokens are the lexer's, an error lies in the source, and no vector level changes either.
pub fn verdict_is_sound(parser: Parser, source: &[u8]) {
    let is_module = matches!(parser.get_start(), Start::Exec | Start::Single);
    let input = if is_module { Input::File } else { Input::Expression };
    let tokens = Lexer::new().target(parser.get_target()).input(input).lex_bytes(source);
    let (outcome, text) = (parser.parse_bytes(source), tokens.source());
    match &outcome {
        Ok(tree) => assert!(*tree.tokens() == tokens && tokens.errors().is_empty(), "{text:?}"),
        Err(error) => assert!(text.get(error.span.clone()).is_some() && error.line > 0, "{text:?}"),
    }
    let plain = parser.max_level(Level::Dfa).parse_bytes(source);
    assert_eq!(plain.map(|tree| tree.len()), outcome.map(|tree| tree.len()), "{text:?}");
}

/// Each node is in a field of its parent, and lies within it. Returns `false` for a faulty source.
pub fn tree_is_sound(parser: Parser, source: &[u8]) -> bool {
    let Ok(tree) = parser.parse_bytes(source) else { return false };
    _ = tree.validate();
    let text = tree.tokens().source();
    assert_eq!([tree.nodes().count(), tree.root().walk().count()], [tree.len(); 2], "{text:?}");
    for node in tree.nodes() {
        assert!(node.kind().is_in(parser.get_target()) && node.start() <= node.end(), "{text:?}");
        assert_eq!(node.text().len(), node.span().len());
        let mut held = 0;
        for (field, value) in node.fields() {
            let items = match value {
                FieldValue::List(items) => items.collect(),
                single => vec![single],
            };
            let children = Vec::from_iter(items.into_iter().filter_map(FieldValue::into_node));
            let labelled = node.children().filter(|child| child.field() == Some(field));
            assert!(labelled.eq(children.iter().copied()), "{field} of {node:?} in {text:?}");
            held += children.len();
        }
        assert_eq!(held, node.children().len(), "{node:?} in {text:?}");
        let inside = Vec::from_iter(node.children().filter(|&child| !may_stick_out(child)));
        let (outer, spans) = (node.span(), inside.iter().map(|child| child.span()));
        assert!(spans.clone().all(|it| outer.start <= it.start && it.end <= outer.end), "{text:?}");
        let is_template = matches!(node.kind(), NodeKind::JoinedStr | NodeKind::TemplateStr);
        let is_in_order = inside.is_sorted_by(|a, b| a.span().end <= b.span().start);
        assert!(is_in_order || is_template, "{node:?} in {text:?}");
    }
    assert!(tree.root().dump().include_attributes(true).to_string().ends_with(')'));
    true
}

/// Recovery gives a sound tree of any module, and keeps the first error. Each stage rejects more.
pub fn recovery_is_sound(parser: Parser, source: &[u8]) {
    let parser = parser.start(Start::Exec).type_comments(false);
    let (strict, text) = (parser.parse_bytes(source).err(), source.escape_ascii());
    match parser.recover(true).parse_bytes(source) {
        Ok(tree) => assert_eq!(tree.tokens().errors().first(), strict.as_ref(), "{text}"),
        Err(error) => assert!(error.is_refusal(), "{error} in {text}"),
    }
    tree_is_sound(parser.recover(true), source);
    let lexer = Lexer::new().target(parser.get_target()).recover(true);
    let checked = Checker::new(lexer, None).unwrap().check_bytes(source);
    assert!(strict.is_none_or(|error| checked.errors().first() == Some(&error)), "{text}");
    assert!(checked.errors().iter().all(|it| checked.source().get(it.span.clone()).is_some()));
}

fn may_stick_out(child: Node) -> bool {
    matches!(child.field(), Some(Field::DecoratorList | Field::TypeIgnores))
}
