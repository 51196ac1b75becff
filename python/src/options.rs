//! Keyword arguments, checked once and turned into the library's types.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use pylex::batch::{FileError, Walk};
use pylex::{Checker, Lexer, Parser, Strip, StripOptions, UnknownName};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pyclass(frozen, from_py_object, module = "pylex._native")]
#[derive(Clone, Copy)]
pub struct Options(pub Lexer);

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (mode, target, recover, *, type_comments = false))]
    fn new(mode: &str, target: &str, recover: bool, type_comments: bool) -> PyResult<Self> {
        let lexer = Lexer::new().mode(parse("mode", mode)?).target(parse("target", target)?);
        let lexer = lexer.recover(recover).type_comments(type_comments);
        lexer.validated().map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

#[pyclass(frozen, from_py_object, module = "pylex._native")]
#[derive(Clone, Copy)]
pub struct CheckOptions(pub Checker);

#[pymethods]
impl CheckOptions {
    #[new]
    fn new(options: Options, stage: Option<&str>) -> PyResult<Self> {
        let checker = Checker::new(options.0, stage.map(|it| parse("stage", it)).transpose()?);
        checker.map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

#[pyclass(frozen, from_py_object, module = "pylex._native")]
#[derive(Clone, Copy)]
pub struct ParseOptions(pub Parser);

#[pymethods]
impl ParseOptions {
    #[new]
    fn new(mode: &str, target: &str, recover: bool, type_comments: bool) -> PyResult<Self> {
        let parser = Parser::new().start(parse("mode", mode)?).target(parse("target", target)?);
        Ok(Self(parser.recover(recover).type_comments(type_comments).warnings(true)))
    }
}

fn parse<T: FromStr<Err = UnknownName>>(option: &str, name: &str) -> PyResult<T> {
    name.parse().map_err(|error| PyValueError::new_err(format!("{option} {error}")))
}

/// Paths, and how to go through those that are folders.
#[pyclass(frozen, from_py_object, module = "pylex._native")]
#[derive(Clone)]
pub struct Files {
    paths: Vec<PathBuf>,
    walk: Walk,
}

pub type Found = Box<dyn Iterator<Item = Result<PathBuf, FileError>> + Send>;

#[pymethods]
impl Files {
    #[new]
    fn new(
        paths: Vec<PathBuf>,
        include: Vec<String>,
        exclude: Vec<String>,
        hidden: bool,
        no_ignore: bool,
    ) -> PyResult<Self> {
        let mut walk = Walk::default();
        (walk.include, walk.exclude) = (include, exclude);
        (walk.hidden, walk.no_ignore, walk.notebooks) = (hidden, no_ignore, true);
        let files = Self { paths, walk };
        files.find().map(|_| files)
    }
}

impl Files {
    pub fn find(&self) -> PyResult<Found> {
        match self.walk.clone().files(self.paths.clone()) {
            Ok(found) => Ok(Box::new(found)),
            Err(error) => Err(PyValueError::new_err(error.to_string())),
        }
    }
}

/// `None` is one thread for each core.
pub type Threads = Option<NonZeroUsize>;

pub fn strip_choice(docstrings: bool, compact: bool) -> StripOptions {
    if docstrings { Strip::CommentsAndDocstrings } else { Strip::Comments }.compact(compact)
}
