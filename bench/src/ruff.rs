//! The peer's side of each case.

use std::hint::black_box;

use ruff_python_ast::AnyNodeRef;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_parser::{Mode, lexer, parse_module};
use ruff_text_size::Ranged;

pub fn lex(source: &str) -> usize {
    let (mut lexer, mut count) = (lexer::lex(source, Mode::Module), 0);
    while !lexer.next_token().is_eof() {
        count += 1;
    }
    count
}

pub fn parse(source: &str) -> usize {
    usize::from(black_box(parse_module(source)).is_ok())
}

/// Reads the kind and the span of every node.
pub fn visit(source: &str) -> usize {
    let mut sum = Sum(0);
    if let Ok(parsed) = parse_module(source) {
        sum.visit_body(parsed.suite());
    }
    sum.0
}

struct Sum(usize);

impl<'a> SourceOrderVisitor<'a> for Sum {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        self.0 += node.kind() as usize + node.range().len().to_usize();
        TraversalSignal::Traverse
    }
}
