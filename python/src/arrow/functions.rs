//! Functions from a column of sources to a column of structs, row for row.

use std::sync::Arc;

use arrow_array::builder::{Int32Builder, StringBuilder};
use arrow_array::{Array, ArrayRef, BinaryArray, Int32Array, ListArray, StringArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::Field;
use pylex::batch::in_order;
use pylex::{Lexer, OutOfMemory, Strip, Tokens};
use pyo3::prelude::*;
use pyo3_arrow::input::AnyArray;

use super::export::Column;
use super::sources::{Form, OMITTED, PIECE_BYTES, Refusal, Sources, lex_row};
use super::token_columns::{Attribute, Named, TokenColumns, check_distinct, structs};
use crate::errors::omission;
use crate::options::{Options, Threads, strip_choice};
use crate::run::Run;

/// Builds the fields of one chunk of the result, other than `errors`.
trait Results {
    /// Called first, with the size of all the sources to come.
    fn expect(&mut self, _source_bytes: usize) {}
    /// Adds a row, or nothing if it fails.
    fn push(&mut self, source: &[u8], tokens: &Tokens) -> Result<(), OutOfMemory>;
    fn push_null(&mut self);
    fn finish(&mut self) -> Named<'_>;
}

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
    map_column(py, sources, options.0, threads, move |_| TokenLists {
        chosen: names.iter().cloned().zip(attributes.iter().copied()).collect(),
        columns: TokenColumns::new(attributes.iter().copied()),
        lengths: Vec::new(),
    })
}

#[pyfunction]
pub fn column_line_counts(
    py: Python,
    sources: AnyArray,
    options: Options,
    threads: Threads,
) -> PyResult<Column> {
    map_column(py, sources, options.0, threads, |_| Counts::default())
}

#[pyfunction]
pub fn column_strip(
    py: Python,
    sources: AnyArray,
    docstrings: bool,
    options: Options,
    threads: Threads,
) -> PyResult<Column> {
    let what = strip_choice(docstrings);
    map_column(py, sources, options.0, threads, move |form| Stripped {
        what,
        form,
        bytes: Vec::new(),
        lengths: Vec::new(),
    })
}

fn map_column<R: Results>(
    py: Python,
    sources: AnyArray,
    lexer: Lexer,
    threads: Threads,
    new_results: impl Fn(Form) -> R + Send + Sync + 'static,
) -> PyResult<Column> {
    let (chunks, field) = sources.into_chunked_array()?.into_inner();
    let sources = Arc::new(Sources::new(&chunks, field.data_type())?);
    let form = sources.form;
    let data_type = map_rows(&[], form, lexer, new_results(form)).data_type().clone();
    let run = Run::new(move || {
        in_order(sources.clone().pieces(), threads, move |(): &mut (), piece, outbox| {
            outbox.send(map_rows(&sources.rows(piece), form, lexer, new_results(form)), 0);
        })
    });
    let chunks = std::iter::from_fn(|| run.next(py).transpose()).collect::<PyResult<_>>()?;
    Ok(Column { chunks, data_type })
}

fn map_rows(
    rows: &[Option<&[u8]>],
    form: Form,
    lexer: Lexer,
    mut results: impl Results,
) -> ArrayRef {
    let mut errors = Errors::default();
    let sizes = rows.iter().flatten().map(|source| source.len());
    results.expect(sizes.sum::<usize>().min(2 * PIECE_BYTES));
    for row in rows {
        let before = errors.lines.len();
        let outcome = row.map(|source| -> Result<(), Refusal> {
            let tokens = lex_row(source, form, lexer)?;
            results.push(source, &tokens)?;
            errors.push_all(&tokens);
            Ok(())
        });
        if !matches!(outcome, Some(Ok(()))) {
            results.push_null();
        }
        if let Some(Err(Refusal { class, message })) = outcome {
            errors.push(class, &message, 0, 0);
        }
        errors.lengths.push(errors.lines.len() - before);
    }
    let mut fields = results.finish();
    fields.push(("errors", errors.finish()));
    structs(fields, Some(rows.iter().map(Option::is_some).collect()))
}

fn lists(
    items: ArrayRef,
    lengths: impl Iterator<Item = usize>,
    nulls: Option<NullBuffer>,
) -> ArrayRef {
    let field = Field::new_list_field(items.data_type().clone(), true);
    Arc::new(ListArray::new(Arc::new(field), OffsetBuffer::from_lengths(lengths), items, nulls))
}

#[derive(Default)]
struct Errors {
    classes: StringBuilder,
    messages: StringBuilder,
    lines: Vec<i32>,
    offsets: Vec<i32>,
    lengths: Vec<usize>,
}

impl Errors {
    fn push_all(&mut self, tokens: &Tokens) {
        for error in tokens.errors() {
            self.push(error.class.name(), &error.kind.to_string(), error.line, error.offset);
        }
        if let Some(note) = omission(tokens) {
            self.push(OMITTED, &note, 0, 0);
        }
    }

    fn push(&mut self, class: &str, message: &str, line: usize, offset: usize) {
        self.classes.append_value(class);
        self.messages.append_value(message);
        self.lines.push(line as i32);
        self.offsets.push(offset as i32);
    }

    fn finish(mut self) -> ArrayRef {
        let fields: Named = vec![
            ("class", Arc::new(self.classes.finish())),
            ("message", Arc::new(self.messages.finish())),
            ("line", Arc::new(Int32Array::from(self.lines))),
            ("offset", Arc::new(Int32Array::from(self.offsets))),
        ];
        lists(structs(fields, None), self.lengths.into_iter(), None)
    }
}

/// The length of each row, or `None` for a null.
type Lengths = Vec<Option<usize>>;

fn split(lengths: &Lengths) -> (impl Iterator<Item = usize>, Option<NullBuffer>) {
    let nulls = lengths.iter().map(Option::is_some).collect();
    (lengths.iter().map(|length| length.unwrap_or(0)), Some(nulls))
}

struct TokenLists {
    chosen: Vec<(String, Attribute)>,
    columns: TokenColumns,
    lengths: Lengths,
}

impl Results for TokenLists {
    fn expect(&mut self, source_bytes: usize) {
        self.columns.expect(source_bytes);
    }

    fn push(&mut self, _: &[u8], tokens: &Tokens) -> Result<(), OutOfMemory> {
        self.columns.extend(tokens).map(|()| self.lengths.push(Some(tokens.len())))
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

#[derive(Default)]
struct Counts([Int32Builder; 4]);

impl Results for Counts {
    fn push(&mut self, _: &[u8], tokens: &Tokens) -> Result<(), OutOfMemory> {
        let counts = (!tokens.is_cut_short()).then(|| tokens.line_counts());
        let counts = counts.map(|it| [it.code, it.comment, it.docstring, it.blank]);
        for (index, column) in self.0.iter_mut().enumerate() {
            column.append_option(counts.map(|counts| counts[index] as i32));
        }
        Ok(())
    }

    fn push_null(&mut self) {
        self.0.iter_mut().for_each(Int32Builder::append_null);
    }

    fn finish(&mut self) -> Named<'_> {
        let arrays = self.0.iter_mut().map(|column| Arc::new(column.finish()) as ArrayRef);
        ["code", "comment", "docstring", "blank"].into_iter().zip(arrays).collect()
    }
}

struct Stripped {
    what: Strip,
    form: Form,
    bytes: Vec<u8>,
    lengths: Lengths,
}

impl Results for Stripped {
    fn expect(&mut self, source_bytes: usize) {
        self.bytes.reserve(source_bytes);
    }

    fn push(&mut self, source: &[u8], tokens: &Tokens) -> Result<(), OutOfMemory> {
        let stripped =
            (!tokens.is_cut_short()).then(|| tokens.try_stripped_bytes(source, self.what));
        let stripped = stripped.transpose()?;
        if let Some(stripped) = &stripped {
            self.bytes.try_reserve(stripped.len())?;
            self.bytes.extend_from_slice(stripped);
        }
        self.lengths.push(stripped.map(|it| it.len()));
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
