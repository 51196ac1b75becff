//! Maps a column of sources to a column of structs, row for row and in parallel.

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{Array, ArrayRef, Int32Array};
use pylex::Tokens;
use pylex::batch::in_order;
use pyo3::prelude::*;
use pyo3_arrow::input::AnyArray;

use super::arrays::{Named, lists, structs};
use super::export::Column;
use super::sources::{Form, OMITTED, PIECE_BYTES, Refusal, Sources, read_row};
use crate::errors::omission;
use crate::options::Threads;
use crate::run::Run;
use crate::source::Source;

/// Builds the fields of one chunk of the result, other than `errors`.
pub trait Results {
    /// Called first, with the size of all the sources to come.
    fn expect(&mut self, _source_bytes: usize) {}
    /// Adds a row and its errors, or nothing if it fails.
    fn push(&mut self, source: Source, errors: &mut Errors) -> Result<(), Refusal>;
    fn push_null(&mut self);
    fn finish(&mut self) -> Named<'_>;
}

pub fn map_column<R: Results>(
    py: Python,
    sources: AnyArray,
    threads: Threads,
    new_results: impl Fn(Form) -> R + Send + Sync + 'static,
) -> PyResult<Column> {
    let (chunks, field) = sources.into_chunked_array()?.into_inner();
    let sources = Arc::new(Sources::new(&chunks, field.data_type())?);
    let form = sources.form;
    let data_type = map_rows(&[], form, new_results(form)).data_type().clone();
    let run = Run::new(move || {
        in_order(sources.clone().pieces(), threads, move |(): &mut (), piece, outbox| {
            outbox.send(map_rows(&sources.rows(piece), form, new_results(form)), 0);
        })
    });
    let chunks = std::iter::from_fn(|| run.next(py).transpose()).collect::<PyResult<_>>()?;
    Ok(Column { chunks, data_type })
}

fn map_rows(rows: &[Option<&[u8]>], form: Form, mut results: impl Results) -> ArrayRef {
    let mut errors = Errors::default();
    let sizes = rows.iter().flatten().map(|source| source.len());
    results.expect(sizes.sum::<usize>().min(2 * PIECE_BYTES));
    for row in rows {
        let before = errors.lines.len();
        let outcome = row.map(|source| results.push(read_row(source, form)?, &mut errors));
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

#[derive(Default)]
pub struct Errors {
    classes: StringBuilder,
    messages: StringBuilder,
    lines: Vec<i32>,
    offsets: Vec<i32>,
    lengths: Vec<usize>,
}

impl Errors {
    pub fn push_all(&mut self, tokens: &Tokens) {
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
