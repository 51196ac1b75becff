//! Builds the batches of a scan: the tokens of some files, with their paths and errors.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, Int32Builder, StringBuilder};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use pylex::batch::{Code, FileError, Loader, Sources};
use pylex::{Lexer, Position};
use pyo3::prelude::*;

use super::arrays::structs;
use super::sources::{Form, OMITTED, Refusal, lex_row, read_row};
use super::token_columns::{Attribute, TokenColumns, check_distinct};
use crate::errors::omission;

/// Rows are gathered until there are this many, or their text is this long.
const BATCH_ROWS: usize = 1 << 16;
const BATCH_TEXT_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Path,
    Cell,
    Error,
    Token(Attribute),
}

/// The chosen columns, with their names.
#[derive(Clone)]
pub struct Choices(Vec<(String, Choice)>);

impl Choices {
    pub fn parse(names: Vec<String>) -> PyResult<Self> {
        check_distinct(&names)?;
        let choose = |name: String| match name.as_str() {
            "path" => Ok((name, Choice::Path)),
            "cell" => Ok((name, Choice::Cell)),
            "error" => Ok((name, Choice::Error)),
            _ => Attribute::parse(&name).map(|column| (name, Choice::Token(column))),
        };
        names.into_iter().map(choose).collect::<PyResult<_>>().map(Self)
    }

    fn attributes(&self) -> impl Iterator<Item = Attribute> {
        self.0.iter().filter_map(|it| if let Choice::Token(it) = it.1 { Some(it) } else { None })
    }
}

/// Ranges of rows, in order, each with the value that they all have.
type Runs<T = String> = Vec<(Range<usize>, T)>;

pub struct TokenRows<'a> {
    choices: &'a Choices,
    tokens: TokenColumns,
    paths: Runs,
    cells: Runs<usize>,
    errors: Runs,
}

impl<'a> TokenRows<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        let tokens = TokenColumns::new(choices.attributes());
        Self { choices, tokens, paths: Vec::new(), cells: Vec::new(), errors: Vec::new() }
    }

    pub fn data_type(choices: &'a Choices) -> DataType {
        Self::new(choices).into_slicer()(0..0).data_type().clone()
    }

    pub fn is_full(&self) -> bool {
        self.tokens.len >= BATCH_ROWS || self.tokens.text_len() >= BATCH_TEXT_BYTES
    }

    /// Fails if the file does and there is no `error` column to say so in.
    pub fn add_file(
        &mut self,
        loader: &mut Loader,
        file: Result<PathBuf, FileError>,
        lexer: Lexer,
    ) -> Result<(), String> {
        let before = self.tokens.len;
        let (Ok(path) | Err(FileError { path, .. })) = &file;
        let loaded = file.as_ref().map_err(Refusal::from);
        match loaded.and_then(|_| loader.load(path).map_err(|error| Refusal::from(&error))) {
            Ok(bytes) => self.add_sources(path, bytes, lexer)?,
            Err(refusal) => {
                self.add_error(path, ErrorRow::unplaced(refusal.class, &refusal.message))?
            }
        }
        self.paths.push((before..self.tokens.len, path.to_string_lossy().into()));
        Ok(())
    }

    fn add_sources(&mut self, path: &Path, bytes: &[u8], lexer: Lexer) -> Result<(), String> {
        let sources = match Sources::of(path, bytes) {
            Ok(sources) => sources,
            Err(cause) => {
                let refusal = Refusal::of_file(cause.kind(), cause.to_string());
                return self.add_error(path, ErrorRow::unplaced(refusal.class, &refusal.message));
            }
        };
        for code in sources.iter() {
            let (before, errors) = (self.tokens.len, self.add_tokens(code, lexer));
            let errors =
                errors.unwrap_or_else(|it| vec![ErrorRow::unplaced(it.class, &it.message)]);
            let added = errors.into_iter().try_for_each(|error| self.add_error(path, error));
            added.map_err(|message| match code.cell() {
                Some(cell) => format!("cell {cell} of {message}"),
                None => message,
            })?;
            self.cells.extend(code.cell().map(|cell| (before..self.tokens.len, cell)));
        }
        Ok(())
    }

    fn add_tokens(&mut self, code: Code, lexer: Lexer) -> Result<Vec<ErrorRow>, Refusal> {
        let form = if matches!(code, Code::Cell(_)) { Form::Text } else { Form::Binary };
        let tokens = lex_row(read_row(code.bytes(), form)?, lexer)?;
        self.tokens.extend(&tokens)?;
        let errors = tokens.errors().iter().map(|error| ErrorRow {
            text: format!("{}: {}", error.class, error.kind),
            at: Position { row: error.line, column: error.offset.saturating_sub(1) },
            offset: tokens.input_offset(error.span.start),
        });
        Ok(errors.chain(omission(&tokens).map(|note| ErrorRow::unplaced(OMITTED, &note))).collect())
    }

    fn add_error(&mut self, path: &Path, error: ErrorRow) -> Result<(), String> {
        let ErrorRow { text, at, offset } = error;
        if !self.choices.0.iter().any(|it| it.1 == Choice::Error) {
            let advice = "choose the column \"error\" to get a row instead";
            return Err(format!("{path:?}, line {}: {text} ({advice})", at.row));
        }
        self.errors.push((self.tokens.len..self.tokens.len + 1, text));
        self.tokens.push_error(at, offset);
        Ok(())
    }

    /// A huge file comes in several batches, since each of its rows repeats its path.
    pub fn into_batches(self) -> impl Iterator<Item = ArrayRef> {
        let (len, slice, step) = (self.tokens.len, self.into_slicer(), 2 * BATCH_ROWS);
        (0..len).step_by(step).map(move |start| slice(start..len.min(start + step)))
    }

    fn into_slicer(self) -> impl Fn(Range<usize>) -> ArrayRef {
        let Self { choices, mut tokens, paths, cells, errors } = self;
        let columns = Vec::from_iter(choices.0.iter().map(|(_, choice)| match choice {
            Choice::Token(attribute) => Some(tokens.take(*attribute)),
            _ => None,
        }));
        move |rows| {
            let fields = choices.0.iter().zip(&columns).map(|((name, choice), column)| {
                let array = match column {
                    Some(column) => column.slice(rows.start, rows.len()),
                    None if *choice == Choice::Cell => cell_numbers(&cells, &rows),
                    None => expand(if *choice == Choice::Path { &paths } else { &errors }, &rows),
                };
                (name.as_str(), array)
            });
            structs(fields.collect(), None)
        }
    }
}

struct ErrorRow {
    text: String,
    at: Position,
    offset: usize,
}

impl ErrorRow {
    fn unplaced(class: &str, message: &str) -> Self {
        Self { text: format!("{class}: {message}"), at: Position::default(), offset: 0 }
    }
}

/// The parts of `runs` that lie in `rows`.
fn within<'a, T>(
    runs: &'a Runs<T>,
    rows: &'a Range<usize>,
) -> impl Iterator<Item = (Range<usize>, &'a T)> + Clone {
    runs.iter().filter_map(|(run, value)| {
        let run = run.start.max(rows.start)..run.end.min(rows.end);
        (!run.is_empty()).then_some((run, value))
    })
}

fn cell_numbers(runs: &Runs<usize>, rows: &Range<usize>) -> ArrayRef {
    let mut numbers = Int32Builder::with_capacity(rows.len());
    for (run, &number) in within(runs, rows) {
        numbers.append_nulls(run.start - rows.start - numbers.len());
        numbers.append_value_n(number as i32, run.len());
    }
    numbers.append_nulls(rows.len() - numbers.len());
    Arc::new(numbers.finish())
}

/// The strings of some rows. One that is in no run is null.
fn expand(runs: &Runs, rows: &Range<usize>) -> ArrayRef {
    let within = within(runs, rows);
    let bytes = within.clone().map(|(run, text)| run.len() * text.len()).sum();
    let mut strings = StringBuilder::with_capacity(rows.len(), bytes);
    for (run, text) in within {
        strings.append_nulls(run.start - rows.start - strings.len());
        strings.append_value_n(text, run.len());
    }
    strings.append_nulls(rows.len() - strings.len());
    Arc::new(strings.finish())
}
