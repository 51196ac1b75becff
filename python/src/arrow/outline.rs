//! The imports and definitions of a column of sources.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::builder::{Int32Builder, StringBuilder};
use pylex::{Outline, Parser, Tokens, Tree};
use pyo3::prelude::*;
use pyo3_arrow::input::AnyArray;

use super::arrays::{Lengths, Named, lists, split, structs};
use super::export::Column;
use super::rows::{Errors, Results, map_column};
use super::sources::{Refusal, admit, invalid};
use crate::options::{ParseOptions, Threads};
use crate::source::Source;

/// Names repeat from row to row, so an outline can be far larger than its source.
const MAX_TEXT_LEN: usize = 1 << 30;

#[pyfunction]
pub fn column_outline(
    py: Python,
    sources: AnyArray,
    options: ParseOptions,
    threads: Threads,
) -> PyResult<Column> {
    map_column(py, sources, threads, move |_| Outlines {
        parser: options.0.warnings(false),
        ..Default::default()
    })
}

#[derive(Default)]
struct Outlines {
    parser: Parser,
    imports: Table<4, 2>,
    definitions: Table<5, 4>,
    decorators: StringBuilder,
    decorator_counts: Vec<usize>,
    text_len: usize,
}

/// Columns of text and of numbers, with how many rows each source has.
struct Table<const TEXTS: usize, const NUMBERS: usize> {
    texts: [StringBuilder; TEXTS],
    numbers: [Int32Builder; NUMBERS],
    lengths: Lengths,
}

impl Results for Outlines {
    fn push(&mut self, source: Source, errors: &mut Errors) -> Result<(), Refusal> {
        let parsed = source.parse(self.parser);
        let tokens = parsed.as_ref().map_or_else(|tokens| &**tokens, Tree::tokens);
        admit(tokens)?;
        match &parsed {
            Ok(tree) => self.push_outline(&tree.outline(), tokens)?,
            Err(_) => self.push_null(),
        }
        errors.push_all(tokens);
        Ok(())
    }

    fn push_null(&mut self) {
        self.imports.lengths.push(None);
        self.definitions.lengths.push(None);
    }

    fn finish(&mut self) -> Named<'_> {
        let decorators =
            lists(Arc::new(self.decorators.finish()), self.decorator_counts.iter().copied(), None);
        let texts = ["kind", "name", "qualified_name", "docstring", "parent"];
        let numbers = ["line", "end_line", "start_byte", "end_byte"];
        vec![
            (
                "imports",
                self.imports.finish(
                    ["module", "name", "alias", "parent"],
                    ["level", "line"],
                    vec![],
                ),
            ),
            (
                "definitions",
                self.definitions.finish(texts, numbers, vec![("decorators", decorators)]),
            ),
        ]
    }
}

impl Outlines {
    fn push_outline(&mut self, outline: &Outline, tokens: &Tokens) -> Result<(), Refusal> {
        tokens.index_rows()?;
        let len = |text: Option<&str>| text.map_or(0, str::len);
        let repeated = outline
            .imports
            .iter()
            .map(|it| len(it.module.as_deref()) + len(outline.name_of(it.parent)));
        let qualified = outline.definitions.iter().map(|it| it.qualified_name.len());
        let text_len = self.text_len + repeated.chain(qualified).sum::<usize>();
        if text_len > MAX_TEXT_LEN {
            return Err(invalid(format!(
                "outline is larger than the limit of {MAX_TEXT_LEN} bytes for Arrow"
            )));
        }
        self.text_len = text_len;

        for it in &outline.imports {
            let texts = [
                it.module.as_deref(),
                it.name.as_deref(),
                it.alias.as_deref(),
                outline.name_of(it.parent),
            ];
            self.imports.push(texts, [it.level, it.statement.location().lineno]);
        }
        for it in &outline.definitions {
            let (docstring, span, location) = (it.docstring(), it.node.span(), it.node.location());
            let [kind, name, qualified] = [it.keyword(), &it.name, &it.qualified_name].map(Some);
            let [start, end] = [span.start, span.end].map(|offset| tokens.input_offset(offset));
            let texts = [kind, name, qualified, docstring.as_deref(), outline.name_of(it.parent)];
            self.definitions.push(texts, [location.lineno, location.end_lineno, start, end]);
            let decorators = it.decorators().map(|node| self.decorators.append_value(node.text()));
            self.decorator_counts.push(decorators.count());
        }
        self.imports.lengths.push(Some(outline.imports.len()));
        self.definitions.lengths.push(Some(outline.definitions.len()));
        Ok(())
    }
}

impl<const TEXTS: usize, const NUMBERS: usize> Table<TEXTS, NUMBERS> {
    fn push(&mut self, texts: [Option<&str>; TEXTS], numbers: [usize; NUMBERS]) {
        self.texts.iter_mut().zip(texts).for_each(|(column, it)| column.append_option(it));
        self.numbers
            .iter_mut()
            .zip(numbers)
            .for_each(|(column, it)| column.append_value(it as i32));
    }

    fn finish(
        &mut self,
        texts: [&str; TEXTS],
        numbers: [&str; NUMBERS],
        others: Named,
    ) -> ArrayRef {
        let texts = texts
            .into_iter()
            .zip(self.texts.iter_mut().map(|it| Arc::new(it.finish()) as ArrayRef));
        let numbers = numbers
            .into_iter()
            .zip(self.numbers.iter_mut().map(|it| Arc::new(it.finish()) as ArrayRef));
        let (lengths, nulls) = split(&self.lengths);
        lists(structs(texts.chain(numbers).chain(others).collect(), None), lengths, nulls)
    }
}

impl<const TEXTS: usize, const NUMBERS: usize> Default for Table<TEXTS, NUMBERS> {
    fn default() -> Self {
        let (texts, numbers) = (
            std::array::from_fn(|_| StringBuilder::new()),
            std::array::from_fn(|_| Int32Builder::new()),
        );
        Self { texts, numbers, lengths: Vec::new() }
    }
}
