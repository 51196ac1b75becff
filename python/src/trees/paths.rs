//! Parses many files in parallel.

use pylex::ParseResult;
use pylex::batch::FromFile;
use pyo3::prelude::*;

use super::tree::Tree;
use crate::options::{Files, ParseOptions, Threads};
use crate::run::Run;

/// Yields the `Tree` of each file, in order.
#[pyclass(frozen, module = "pylex._native")]
pub struct TreeIterator {
    run: Run<FromFile<ParseResult<'static>>>,
}

#[pymethods]
impl TreeIterator {
    #[new]
    fn new(files: &Files, options: ParseOptions, threads: Threads) -> PyResult<Self> {
        let found = files.find()?;
        Ok(Self { run: Run::new(move || options.0.parse_files(found, threads)) })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Tree>> {
        self.run.next(py)?.map(|file| Tree::of_file(py, file)).transpose()
    }
}
