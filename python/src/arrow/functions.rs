//! The column functions that need no tree: tokens, verdicts, line counts and stripped sources.

use std::sync::Arc;

use arrow_array::builder::{BooleanBuilder, Int32Builder};
use arrow_array::{ArrayRef, BinaryArray, StringArray};
use arrow_buffer::OffsetBuffer;
use pylex::{Checker, Lexer, LineCounts, OutOfMemory, StripOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3_arrow::input::AnyArray;

use super::arrays::{Lengths, Named, lists, split, structs};
use super::export::Column;
use super::rows::{Errors, Results, map_column};
use super::sources::{Form, Refusal, admit, lex_row};
use super::token_columns::{Attribute, TokenColumns, check_distinct};
use crate::options::{CheckOptions, Options, Threads, strip_choice};
use crate::source::Source;

#[pyfunction]
pub fn column_tokens(
    py: Python,
    sources: AnyArray,
    names: Vec<String>,
    options: Options,
    threads: Threads,
) -> PyResult<Column> {
    check_distinct(&names)?;
    let attributes = names.iter().map(|it| Attribute::parse(it)).collect::<PyResult<Vec<_>>>()?;
    map_column(py, sources, threads, move |_| TokenLists {
        lexer: options.0,
        chosen: names.iter().cloned().zip(attributes.iter().copied()).collect(),
        columns: TokenColumns::new(attributes.iter().copied()),
        lengths: Vec::new(),
    })
}

#[pyfunction]
pub fn column_line_counts(
    py: Python,
    sources: AnyArray,
    names: Vec<String>,
    options: Options,
    threads: Threads,
) -> PyResult<Column> {
    check_distinct(&names)?;
    let known = LineCounts::default().fields().map(|(name, _)| name);
    let place = |name: &String| {
        let unknown = || format!("column {name:?} is not one of {}", known.join(", "));
        known.iter().position(|it| it == name).ok_or_else(|| PyValueError::new_err(unknown()))
    };
    let places = names.iter().map(place).collect::<PyResult<Vec<_>>>()?;
    map_column(py, sources, threads, move |_| Counts {
        lexer: options.0,
        columns: places.iter().map(|&place| (place, Int32Builder::new())).collect(),
    })
}

#[pyfunction]
pub fn column_strip(
    py: Python,
    sources: AnyArray,
    docstrings: bool,
    compact: bool,
    options: Options,
    threads: Threads,
) -> PyResult<Column> {
    let what = strip_choice(docstrings, compact);
    map_column(py, sources, threads, move |form| Stripped {
        lexer: options.0,
        what,
        form,
        bytes: Vec::new(),
        lengths: Vec::new(),
    })
}

#[pyfunction]
pub fn column_check(
    py: Python,
    sources: AnyArray,
    options: CheckOptions,
    threads: Threads,
) -> PyResult<Column> {
    map_column(py, sources, threads, move |_| Verdicts(options.0, BooleanBuilder::new()))
}

struct Verdicts(Checker, BooleanBuilder);

impl Results for Verdicts {
    fn push(&mut self, source: Source, errors: &mut Errors) -> Result<(), Refusal> {
        let checked = source.check(self.0);
        admit(&checked)?;
        self.1.append_value(checked.errors().is_empty());
        errors.push_all(&checked);
        Ok(())
    }

    fn push_null(&mut self) {
        self.1.append_null();
    }

    fn finish(&mut self) -> Named<'_> {
        vec![("valid", Arc::new(self.1.finish()))]
    }
}

struct TokenLists {
    lexer: Lexer,
    chosen: Vec<(String, Attribute)>,
    columns: TokenColumns,
    lengths: Lengths,
}

impl Results for TokenLists {
    fn expect(&mut self, source_bytes: usize) {
        self.columns.expect(source_bytes);
    }

    fn push(&mut self, source: Source, errors: &mut Errors) -> Result<(), Refusal> {
        let tokens = lex_row(source, self.lexer)?;
        self.columns.extend(&tokens)?;
        self.lengths.push(Some(tokens.len()));
        errors.push_all(&tokens);
        Ok(())
    }

    fn push_null(&mut self) {
        self.lengths.push(None);
    }

    fn finish(&mut self) -> Named<'_> {
        let fields = self.chosen.iter().map(|(name, it)| (name.as_str(), self.columns.take(*it)));
        let (lengths, nulls) = split(&self.lengths);
        vec![("tokens", lists(structs(fields.collect(), None), lengths, nulls))]
    }
}

struct Counts {
    lexer: Lexer,
    /// Each with its place in [`LineCounts::fields`].
    columns: Vec<(usize, Int32Builder)>,
}

impl Results for Counts {
    fn push(&mut self, source: Source, errors: &mut Errors) -> Result<(), Refusal> {
        let tokens = lex_row(source, self.lexer)?;
        errors.push_all(&tokens);
        let counts = (!tokens.is_cut_short()).then(|| tokens.line_counts().fields());
        for (place, column) in &mut self.columns {
            column.append_option(counts.map(|counts| counts[*place].1 as i32));
        }
        Ok(())
    }

    fn push_null(&mut self) {
        self.columns.iter_mut().for_each(|(_, column)| column.append_null());
    }

    fn finish(&mut self) -> Named<'_> {
        let fields = LineCounts::default().fields();
        let columns = self.columns.iter_mut();
        columns.map(|(place, it)| (fields[*place].0, Arc::new(it.finish()) as ArrayRef)).collect()
    }
}

struct Stripped {
    lexer: Lexer,
    what: StripOptions,
    form: Form,
    bytes: Vec<u8>,
    lengths: Lengths,
}

impl Results for Stripped {
    fn expect(&mut self, source_bytes: usize) {
        self.bytes.reserve(source_bytes);
    }

    fn push(&mut self, source: Source, errors: &mut Errors) -> Result<(), Refusal> {
        let tokens = lex_row(source, self.lexer)?;
        let stripped =
            (!tokens.is_cut_short()).then(|| tokens.try_stripped_bytes(source.bytes(), self.what));
        let stripped = stripped.transpose()?;
        if let Some(stripped) = &stripped {
            self.bytes.try_reserve(stripped.len()).map_err(OutOfMemory::from)?;
            self.bytes.extend_from_slice(stripped);
        }
        self.lengths.push(stripped.map(|it| it.len()));
        errors.push_all(&tokens);
        Ok(())
    }

    fn push_null(&mut self) {
        self.lengths.push(None);
    }

    fn finish(&mut self) -> Named<'_> {
        let ((lengths, nulls), bytes) = (split(&self.lengths), std::mem::take(&mut self.bytes));
        let sources = BinaryArray::new(OffsetBuffer::from_lengths(lengths), bytes.into(), nulls);
        match self.form {
            Form::Binary => vec![("source", Arc::new(sources))],
            Form::Text => vec![("source", Arc::new(StringArray::from(sources)))],
        }
    }
}
