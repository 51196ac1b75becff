//! Lexes many files in parallel.

use pylex::batch::FromFile;
use pyo3::prelude::*;

use super::tokens::Tokens;
use crate::options::{CheckOptions, Files, Options, Threads};
use crate::run::Run;

/// Yields the `Tokens` of each file, in order.
#[pyclass(frozen, module = "pylex._native")]
pub struct PathIterator {
    run: Run<FromFile<pylex::Tokens<'static>>>,
}

#[pymethods]
impl PathIterator {
    #[new]
    fn new(files: &Files, options: Options, threads: Threads) -> PyResult<Self> {
        let found = files.find()?;
        Ok(Self { run: Run::new(move || options.0.lex_files(found, threads)) })
    }

    /// A file without findings gives no tokens.
    #[staticmethod]
    fn checking(files: &Files, options: CheckOptions, threads: Threads) -> PyResult<Self> {
        let found = files.find()?;
        Ok(Self { run: Run::new(move || options.0.check_files(found, threads)) })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Tokens>> {
        Ok(self.run.next(py)?.map(Tokens::of_file))
    }
}
