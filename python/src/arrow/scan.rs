//! A stream of record batches over files and folders, with one row for each token.

use std::iter::{from_fn, repeat_n};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{process, thread};

use arrow_array::builder::{ArrayBuilder, StringBuilder};
use arrow_array::{ArrayRef, DictionaryArray, Int32Array, RecordBatch, RecordBatchIterator};
use arrow_schema::{ArrowError, Schema};
use pylex::Position;
use pylex::batch::{FileError, Loader, Outbox, run_in_order};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use pyo3_arrow::PyRecordBatchReader;
use pyo3_arrow::ffi::to_schema_pycapsule;

use super::sources::{Form, MAX_ERRORS, lex_row};
use super::token_columns::{Attribute, TokenColumns, check_distinct};
use crate::options::{Files, Found, Options, Threads};

/// One worker takes this many files at a time, and ends a batch after the file that fills it.
const FILES_PER_JOB: usize = 64;
const BATCH_ROWS: usize = 1 << 16;
const BATCH_TEXT_BYTES: usize = 4 << 20;

type Batch = Result<RecordBatch, ArrowError>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Path,
    Error,
    Token(Attribute),
}

/// The tokens of some files as a table. Each reader of it lexes the files anew, as it reads.
#[pyclass(frozen, module = "pylex.arrow")]
#[derive(Clone)]
pub struct Scan {
    files: Files,
    chosen: Vec<(String, Choice)>,
    options: Options,
    threads: Threads,
}

#[pymethods]
impl Scan {
    #[new]
    fn new(files: Files, names: Vec<String>, options: Options, threads: Threads) -> PyResult<Self> {
        check_distinct(&names)?;
        let choose = |name: String| match name.as_str() {
            "path" => Ok((name, Choice::Path)),
            "error" => Ok((name, Choice::Error)),
            _ => Attribute::parse(&name).map(|column| (name, Choice::Token(column))),
        };
        Ok(Self {
            files,
            chosen: names.into_iter().map(choose).collect::<PyResult<_>>()?,
            options,
            threads,
        })
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        Ok(to_schema_pycapsule(py, self.schema().as_ref())?)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        // Nothing starts until the first batch is asked for: some readers only want the schema.
        let (scan, found) = (self.clone(), self.files.find()?);
        let batches = std::iter::once_with(move || scan.start(found)).flatten();
        let reader =
            PyRecordBatchReader::new(Box::new(RecordBatchIterator::new(batches, self.schema())));
        Bound::new(py, reader)?.call_method1("__arrow_c_stream__", (requested_schema,))
    }
}

impl Scan {
    fn schema(&self) -> Arc<Schema> {
        Rows::new(self).finish().schema()
    }

    /// Lexes on other threads, which stop when the batches are dropped.
    fn start(self, mut found: Found) -> impl Iterator<Item = Batch> {
        let (sender, receiver) = mpsc::sync_channel(2);
        let mut producer = Some(thread::Builder::new().spawn(move || {
            let next_job = || {
                Some(Vec::from_iter(found.by_ref().take(FILES_PER_JOB)))
                    .filter(|job| !job.is_empty())
            };
            let work = |loader: &mut Loader, job, outbox: &mut Outbox<Batch>| {
                self.run_job(loader, job, outbox)
            };
            run_in_order(from_fn(next_job), self.threads, work, |batch| sender.send(batch))
        }));
        let process = process::id();
        from_fn(move || {
            if process::id() != process {
                return Some(Err(failure("a scan cannot go on after a fork")));
            }
            // The channel also closes if the producer dies, which must not pass for the end.
            receiver.recv().ok().or_else(|| match producer.take()?.map(thread::JoinHandle::join) {
                Ok(Ok(_)) => None,
                Ok(Err(_)) => Some(Err(failure("the scan's thread has failed"))),
                Err(cause) => Some(Err(cause.into())),
            })
        })
    }

    fn run_job(
        &self,
        loader: &mut Loader,
        files: Vec<Result<PathBuf, FileError>>,
        outbox: &mut Outbox<Batch>,
    ) {
        let (mut rows, count) = (Rows::new(self), files.len());
        for (index, file) in files.into_iter().enumerate() {
            if let Err(message) = rows.add_file(loader, file) {
                outbox.send(Err(failure(&message)), 0);
                return;
            }
            if index + 1 == count
                || rows.tokens.len >= BATCH_ROWS
                || rows.tokens.text_len() >= BATCH_TEXT_BYTES
            {
                let batch = std::mem::replace(&mut rows, Rows::new(self)).finish();
                let bytes = batch.get_array_memory_size();
                if !outbox.send(Ok(batch), bytes) {
                    return;
                }
            }
        }
    }

    fn has(&self, choice: Choice) -> bool {
        self.chosen.iter().any(|entry| entry.1 == choice)
    }
}

fn failure(message: &str) -> ArrowError {
    ArrowError::ExternalError(message.into())
}

/// One batch under way.
struct Rows<'a> {
    scan: &'a Scan,
    tokens: TokenColumns,
    paths: StringBuilder,
    path_keys: Vec<i32>,
    errors: StringBuilder,
}

impl<'a> Rows<'a> {
    fn new(scan: &'a Scan) -> Self {
        let columns = scan.chosen.iter().filter_map(|entry| {
            if let Choice::Token(column) = entry.1 { Some(column) } else { None }
        });
        Self {
            scan,
            tokens: TokenColumns::new(columns),
            paths: StringBuilder::new(),
            path_keys: Vec::new(),
            errors: StringBuilder::new(),
        }
    }

    /// Fails if the file does and there is no `error` column to say so in.
    fn add_file(
        &mut self,
        loader: &mut Loader,
        file: Result<PathBuf, FileError>,
    ) -> Result<(), String> {
        let before = self.tokens.len;
        let path = match file.and_then(|path| Ok((loader.load(&path)?, path))) {
            Ok((bytes, path)) => self.add_source(&path, bytes).map(|()| path)?,
            Err(FileError { path, cause }) => self
                .add_error(&path, &format!("OSError: {cause}"), Position::default(), 0)
                .map(|()| path)?,
        };
        if self.scan.has(Choice::Path) {
            self.path_keys.extend(repeat_n(self.paths.len() as i32, self.tokens.len - before));
            self.paths.append_value(path.to_string_lossy());
        }
        Ok(())
    }

    fn add_source(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        let tokens = match lex_row(bytes, Form::Binary, self.scan.options) {
            Ok(tokens) => tokens,
            Err(message) => {
                return self.add_error(
                    path,
                    &format!("ValueError: {message}"),
                    Position::default(),
                    0,
                );
            }
        };
        self.tokens.extend(&tokens);
        if self.scan.has(Choice::Error) {
            self.errors.append_nulls(tokens.len());
        }
        tokens.errors().iter().take(MAX_ERRORS).try_for_each(|error| {
            let at = Position { row: error.line, column: error.offset.saturating_sub(1) };
            self.add_error(
                path,
                &format!("{}: {}", error.class.name(), error.kind),
                at,
                tokens.input_offset(error.span.start),
            )
        })
    }

    fn add_error(
        &mut self,
        path: &Path,
        message: &str,
        at: Position,
        offset: usize,
    ) -> Result<(), String> {
        if !self.scan.has(Choice::Error) {
            return Err(format!(
                "{path:?}, line {}: {message} (choose the column \"error\" to get a row instead)",
                at.row
            ));
        }
        self.tokens.push_error(at, offset);
        self.errors.append_value(message);
        Ok(())
    }

    fn finish(mut self) -> RecordBatch {
        let mut take = |choice| -> ArrayRef {
            match choice {
                Choice::Path => Arc::new(DictionaryArray::new(
                    Int32Array::from(std::mem::take(&mut self.path_keys)),
                    Arc::new(self.paths.finish()),
                )),
                Choice::Error => Arc::new(self.errors.finish()),
                Choice::Token(column) => self.tokens.take(column),
            }
        };
        let columns = self.scan.chosen.iter().map(|(name, choice)| (name, take(*choice), true));
        RecordBatch::try_from_iter_with_nullable(columns).expect("the columns are equally long")
    }
}
