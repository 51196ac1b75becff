//! A stream of record batches over files and folders, with one row for each token.

use std::iter::from_fn;
use std::path::PathBuf;

use arrow_array::Array;
use arrow_schema::{DataType, Field};
use pylex::batch::{FileError, Loader, Outbox, in_order};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use pyo3_arrow::ffi::to_schema_pycapsule;

use super::export::{Chunk, failure, interruptible, requested, stream};
use super::token_rows::{Choices, TokenRows};
use crate::options::{Files, Options, Threads};
use crate::run::Run;

/// One worker takes this many files at a time.
const FILES_PER_JOB: usize = 64;

type Job = Vec<Result<PathBuf, FileError>>;

/// The tokens of some files as a table. Each reader of it lexes the files anew, as it reads.
#[pyclass(frozen, module = "pylex.arrow")]
pub struct Scan {
    files: Files,
    choices: Choices,
    options: Options,
    threads: Threads,
}

#[pymethods]
impl Scan {
    #[new]
    fn new(files: Files, names: Vec<String>, options: Options, threads: Threads) -> PyResult<Self> {
        Ok(Self { files, choices: Choices::parse(names)?, options, threads })
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        Ok(to_schema_pycapsule(py, schema(&self.choices))?)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyCapsule>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let requested = requested(requested_schema)?;
        // Choosing anew means that a reader who leaves out `error` is told of a faulty file.
        let choices = match requested.as_deref().map(Field::data_type) {
            Some(DataType::Struct(fields)) => {
                Choices::parse(fields.iter().map(|field| field.name().clone()).collect())?
            }
            _ => self.choices.clone(),
        };
        let (own, mut found) = (schema(&choices), self.files.find()?);
        let jobs = from_fn(move || {
            Some(Vec::from_iter(found.by_ref().take(FILES_PER_JOB))).filter(|job| !job.is_empty())
        });
        let (options, threads) = (self.options, self.threads);
        let run = Run::new(move || {
            in_order(jobs, threads, move |loader, job, outbox| {
                run_job(&choices, options, loader, job, outbox);
            })
        });
        stream(py, interruptible(run), own, requested)
    }
}

fn schema(choices: &Choices) -> Field {
    Field::new("", TokenRows::data_type(choices), false)
}

fn run_job(
    choices: &Choices,
    options: Options,
    loader: &mut Loader,
    files: Job,
    outbox: &mut Outbox<Chunk>,
) {
    let (mut rows, count) = (TokenRows::new(choices), files.len());
    for (index, file) in files.into_iter().enumerate() {
        if let Err(message) = rows.add_file(loader, file, options.0) {
            outbox.send(Err(failure(&message)), 0);
            return;
        }
        if rows.is_full() || index + 1 == count {
            for batch in std::mem::replace(&mut rows, TokenRows::new(choices)).into_batches() {
                let bytes = batch.get_buffer_memory_size();
                if !outbox.send(Ok(batch), bytes) {
                    return;
                }
            }
        }
    }
}
