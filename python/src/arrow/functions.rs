//! Functions from a column of sources to a column of structs, row for row.

use std::convert::Infallible;
use std::sync::Arc;

use arrow_array::builder::{BinaryBuilder, Int32Builder, StringBuilder};
use arrow_array::{Array, ArrayRef, Int32Array, ListArray, StringArray, StructArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::Field;
use pylex::batch::run_in_order;
use pylex::{Strip, Tokens};
use pyo3::prelude::*;
use pyo3_arrow::PyChunkedArray;
use pyo3_arrow::input::AnyArray;

use super::sources::{Form, MAX_ERRORS, PIECE_BYTES, Piece, Sources, lex_row};
use super::token_columns::{Attribute, TokenColumns, check_distinct};
use crate::options::{Options, Threads, strip_choice};

/// Ctrl-C is noticed between rounds of this many pieces.
const ROUND_PIECES: usize = 128;

type Named<'a> = Vec<(&'a str, ArrayRef)>;

/// Builds the fields of one chunk of the result, other than `errors`.
trait Results {
    /// Called first, with the size of all the sources to come.
    fn expect(&mut self, _source_bytes: usize) {}
    /// `None` stands for a null source, or one that was refused.
    fn push(&mut self, row: Option<(&[u8], &Tokens)>);
    fn finish(&mut self) -> Named<'_>;
}

#[pyfunction]
pub fn column_tokens(
    py: Python,
    sources: AnyArray,
    names: Vec<String>,
    options: Options,
    threads: Threads,
) -> PyResult<PyChunkedArray> {
    check_distinct(&names)?;
    let chosen = names
        .iter()
        .map(|name| Ok((name.as_str(), Attribute::parse(name)?)))
        .collect::<PyResult<Vec<_>>>()?;
    map_column(py, sources, options, threads, |_| TokenLists {
        chosen: &chosen,
        columns: TokenColumns::new(chosen.iter().map(|entry| entry.1)),
        lengths: Vec::new(),
    })
}

#[pyfunction]
pub fn column_line_counts(
    py: Python,
    sources: AnyArray,
    options: Options,
    threads: Threads,
) -> PyResult<PyChunkedArray> {
    map_column(py, sources, options, threads, |_| Counts { options, columns: Default::default() })
}

#[pyfunction]
pub fn column_strip(
    py: Python,
    sources: AnyArray,
    docstrings: bool,
    options: Options,
    threads: Threads,
) -> PyResult<PyChunkedArray> {
    let what = strip_choice(docstrings);
    map_column(py, sources, options, threads, |form| Stripped {
        options,
        what,
        form,
        sources: BinaryBuilder::new(),
    })
}

fn map_column<R: Results>(
    py: Python,
    sources: AnyArray,
    options: Options,
    threads: Threads,
    new_results: impl Fn(Form) -> R + Sync,
) -> PyResult<PyChunkedArray> {
    let (chunks, field) = sources.into_chunked_array()?.into_inner();
    let sources = Sources::new(&chunks, field.data_type())?;
    let map = |piece: Piece| map_piece(&piece, sources.form, options, new_results(sources.form));
    let (mut pieces, mut mapped) = (sources.pieces().peekable(), Vec::new());
    while pieces.peek().is_some() {
        py.check_signals()?;
        let Ok(()) = py.detach(|| {
            let round = pieces.by_ref().take(ROUND_PIECES);
            run_in_order(
                round,
                threads,
                |(): &mut (), piece, outbox| _ = outbox.send(map(piece), 0),
                |chunk| {
                    mapped.push(chunk);
                    Ok::<_, Infallible>(())
                },
            )
        });
    }
    if mapped.is_empty() {
        mapped.push(map(Vec::new()));
    }
    let field = Field::new("", mapped[0].data_type().clone(), true);
    PyChunkedArray::try_new(mapped, Arc::new(field))
}

fn map_piece(piece: &Piece, form: Form, options: Options, mut results: impl Results) -> ArrayRef {
    let mut errors = Errors::default();
    let sizes = piece.iter().flatten().map(|source| source.len());
    results.expect(sizes.sum::<usize>().min(2 * PIECE_BYTES));
    for &row in piece {
        let before = errors.lines.len();
        match row.map(|source| (source, lex_row(source, form, options))) {
            Some((source, Ok(tokens))) => {
                results.push(Some((source, &tokens)));
                for error in tokens.errors().iter().take(MAX_ERRORS) {
                    errors.push(
                        error.class.name(),
                        &error.kind.to_string(),
                        error.line,
                        error.offset,
                    );
                }
            }
            Some((_, Err(message))) => {
                results.push(None);
                errors.push("ValueError", &message, 0, 0);
            }
            None => results.push(None),
        }
        errors.lengths.push(errors.lines.len() - before);
    }
    let mut fields = results.finish();
    fields.push(("errors", errors.finish()));
    structs(fields, Some(piece.iter().map(Option::is_some).collect()))
}

fn structs(fields: Named, nulls: Option<NullBuffer>) -> ArrayRef {
    let field =
        |(name, array): &(&str, ArrayRef)| Field::new(*name, array.data_type().clone(), true);
    let schema = fields.iter().map(field).collect();
    Arc::new(StructArray::new(schema, fields.into_iter().map(|entry| entry.1).collect(), nulls))
}

fn lists(
    items: ArrayRef,
    lengths: impl Iterator<Item = usize>,
    nulls: Option<NullBuffer>,
) -> ArrayRef {
    let field = Field::new_list_field(items.data_type().clone(), true);
    Arc::new(ListArray::new(Arc::new(field), OffsetBuffer::from_lengths(lengths), items, nulls))
}

/// Counts and stripped text mean nothing for a source that was lexed only in part.
fn is_whole(tokens: &Tokens, options: Options) -> bool {
    options.recovers || tokens.errors().is_empty()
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

struct TokenLists<'a> {
    chosen: &'a [(&'a str, Attribute)],
    columns: TokenColumns,
    lengths: Vec<Option<usize>>,
}

impl Results for TokenLists<'_> {
    fn expect(&mut self, source_bytes: usize) {
        self.columns.expect(source_bytes);
    }

    fn push(&mut self, row: Option<(&[u8], &Tokens)>) {
        self.lengths.push(row.map(|(_, tokens)| {
            self.columns.extend(tokens);
            tokens.len()
        }));
    }

    fn finish(&mut self) -> Named<'_> {
        let fields = self.chosen.iter().map(|&(name, column)| (name, self.columns.take(column)));
        let nulls = self.lengths.iter().map(Option::is_some).collect();
        let lengths = self.lengths.iter().map(|length| length.unwrap_or(0));
        vec![("tokens", lists(structs(fields.collect(), None), lengths, Some(nulls)))]
    }
}

struct Counts {
    options: Options,
    columns: [Int32Builder; 4],
}

impl Results for Counts {
    fn push(&mut self, row: Option<(&[u8], &Tokens)>) {
        let counts = row.filter(|row| is_whole(row.1, self.options)).map(|row| row.1.line_counts());
        let counts = counts.map(|it| [it.code, it.comment, it.docstring, it.blank]);
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.append_option(counts.map(|counts| counts[index] as i32));
        }
    }

    fn finish(&mut self) -> Named<'_> {
        let arrays = self.columns.iter_mut().map(|column| Arc::new(column.finish()) as ArrayRef);
        ["code", "comment", "docstring", "blank"].into_iter().zip(arrays).collect()
    }
}

struct Stripped {
    options: Options,
    what: Strip,
    form: Form,
    sources: BinaryBuilder,
}

impl Results for Stripped {
    fn push(&mut self, row: Option<(&[u8], &Tokens)>) {
        let row = row.filter(|row| is_whole(row.1, self.options));
        self.sources
            .append_option(row.map(|(source, tokens)| tokens.stripped_bytes(source, self.what)));
    }

    fn finish(&mut self) -> Named<'_> {
        let sources = self.sources.finish();
        vec![(
            "source",
            if self.form == Form::Binary {
                Arc::new(sources)
            } else {
                Arc::new(StringArray::from(sources))
            },
        )]
    }
}
