//! Prints a tree as `ast.dump` does.

use std::fmt::{self, Formatter, Write};

use super::fields::FieldValue;
use super::literal::Value;
use super::node::{Location, Node};
use super::schema::symbols::ExprContext;
use crate::language::dialect::Dialect;

/// A node as text, through `Display`. Made by [`Node::dump`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Dump<'t> {
    node: Node<'t>,
    has_attributes: bool,
    shows_empty: bool,
    indent: Option<usize>,
}

impl<'t> Node<'t> {
    /// What `ast.dump` gives on the tree's target.
    ///
    /// ```
    /// let tree = pylex::Parser::new().start(pylex::Start::Eval).parse("-1")?;
    /// let text = "Expression(body=UnaryOp(op=USub(), operand=Constant(value=1)))";
    /// assert_eq!(tree.root().dump().to_string(), text);
    /// # Ok::<(), pylex::Error>(())
    /// ```
    pub fn dump(self) -> Dump<'t> {
        Dump { node: self, has_attributes: false, shows_empty: false, indent: None }
    }
}

/// A node or a list that has been opened, with what is still to be printed in it.
struct Open<'t> {
    entries: Box<dyn Iterator<Item = (&'static str, FieldValue<'t>)> + 't>,
    closer: char,
    is_on_one_line: bool,
    has_begun: bool,
}

impl<'t> Dump<'t> {
    /// Prints positions too.
    pub fn include_attributes(self, has_attributes: bool) -> Self {
        Self { has_attributes, ..self }
    }

    /// Prints empty lists too, as 3.12 always does.
    pub fn show_empty(self, shows_empty: bool) -> Self {
        Self { shows_empty, ..self }
    }

    /// Spreads nodes over lines, with this many spaces for each level.
    pub fn indent(self, spaces: usize) -> Self {
        Self { indent: Some(spaces), ..self }
    }

    fn dialect(self) -> Dialect {
        self.node.tree.tokens.dialect
    }

    /// The fields and attributes that are printed.
    fn entries(self, node: Node<'t>) -> impl Iterator<Item = (&'static str, FieldValue<'t>)> + 't {
        let hides_empty = !self.shows_empty && self.dialect().dump_hides_empty_lists();
        let hides_load = hides_empty && self.dialect().dump_hides_load();
        let fields = node.fields().filter(move |(_, value)| match value {
            FieldValue::None => false,
            FieldValue::List(items) => items.len() > 0 || !hides_empty,
            FieldValue::Symbol(symbol) => *symbol != ExprContext::Load.into() || !hides_load,
            _ => true,
        });
        let located = (self.has_attributes && node.kind().is_located()).then_some(node);
        let attributes = located.into_iter().flat_map(|node| {
            let Location { lineno, col_offset, end_lineno, end_col_offset } = node.location();
            let names = ["lineno", "col_offset", "end_lineno", "end_col_offset"];
            let numbers = [lineno, col_offset, end_lineno, end_col_offset];
            names.into_iter().zip(numbers.map(|number| FieldValue::Int(number as i64)))
        });
        fields.map(|(field, value)| (field.name(), value)).chain(attributes)
    }

    /// Whether it prints with nothing inside it.
    fn is_simple(self, value: &FieldValue<'t>) -> bool {
        match value {
            FieldValue::Node(node) => self.entries(*node).next().is_none(),
            FieldValue::List(items) => items.len() == 0,
            _ => true,
        }
    }

    /// Prints a value, or only its opening if there is more inside.
    fn begin(
        self,
        value: FieldValue<'t>,
        out: &mut Formatter,
    ) -> Result<Option<Open<'t>>, fmt::Error> {
        let target = self.dialect().target;
        let open = |entries, closer, is_on_one_line| {
            Some(Open { entries, closer, is_on_one_line, has_begun: false })
        };
        match value {
            FieldValue::Node(node) => {
                write!(out, "{}(", node.kind())?;
                let entries = Vec::from_iter(self.entries(node));
                let is_short = entries.len() <= 3 && entries.iter().all(|it| self.is_simple(&it.1));
                return Ok(open(Box::new(entries.into_iter()), ')', is_short));
            }
            FieldValue::List(items) => {
                out.write_char('[')?;
                return Ok(open(Box::new(items.map(|item| ("", item))), ']', false));
            }
            FieldValue::None => out.write_str("None"),
            FieldValue::Text(text) => out.write_str(&Value::Str(text).repr(target)),
            FieldValue::Int(number) => write!(out, "{number}"),
            FieldValue::Constant(value) => out.write_str(&value.repr(target)),
            FieldValue::Symbol(symbol) => write!(out, "{symbol}()"),
        }
        .map(|()| None)
    }
}

impl fmt::Display for Dump<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut stack = Vec::from_iter(self.begin(FieldValue::Node(self.node), out)?);
        while let (depth, Some(open)) = (stack.len(), stack.last_mut()) {
            let Some((name, value)) = open.entries.next() else {
                out.write_char(open.closer)?;
                stack.pop();
                continue;
            };
            let has_begun = std::mem::replace(&mut open.has_begun, true);
            match self.indent.filter(|_| !open.is_on_one_line) {
                Some(spaces) => {
                    out.write_str(if has_begun { ",\n" } else { "\n" })?;
                    write_spaces(spaces.saturating_mul(depth), out)?;
                }
                None if has_begun => out.write_str(", ")?,
                None => {}
            }
            if !name.is_empty() {
                out.write_str(name).and_then(|()| out.write_char('='))?;
            }
            stack.extend(self.begin(value, out)?);
        }
        Ok(())
    }
}

fn write_spaces(count: usize, out: &mut Formatter) -> fmt::Result {
    const SPACES: &str = "                                                                ";
    (0..count)
        .step_by(SPACES.len())
        .try_for_each(|at| out.write_str(&SPACES[..SPACES.len().min(count - at)]))
}
