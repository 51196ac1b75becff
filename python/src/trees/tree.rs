//! A tree that stays in Rust until nodes are asked for.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::sync::Arc;

use pylex::ParseResult;
use pylex::ast::NodeKind;
use pylex::batch::{FromFile, Origin};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use super::classes::Classes;
use super::convert::Converter;
use super::outline::outline_of;
use crate::bulk::Tokens;
use crate::errors::{no_memory, stopping_error};
use crate::options::ParseOptions;
use crate::source::Source;

/// The syntax tree of one source. It makes Python's nodes only when they are asked for.
#[pyclass(frozen, module = "pylex")]
pub struct Tree {
    /// A file that has failed has none.
    tree: Option<Arc<pylex::Tree<'static>>>,
    tokens: Py<Tokens>,
}

#[pyfunction]
pub fn parse(source: &Bound<PyAny>, options: ParseOptions) -> PyResult<Tree> {
    let (py, source) = (source.py(), Source::of(source)?);
    match source.without_gil(py, || source.parse(options.0).map(pylex::Tree::try_into_owned)) {
        Ok(tree) => Tree::new(py, tree.map_err(no_memory)?, None),
        Err(tokens) => Err(stopping_error(py, &tokens, None)),
    }
}

impl Tree {
    fn new(py: Python, tree: pylex::Tree<'static>, origin: Option<Origin>) -> PyResult<Self> {
        let tree = Arc::new(tree);
        Ok(Self { tokens: Py::new(py, Tokens::of_tree(tree.clone(), origin))?, tree: Some(tree) })
    }

    pub fn of_file(py: Python, file: FromFile<ParseResult<'static>>) -> PyResult<Self> {
        let failed = match file {
            Ok((origin, Ok(tree))) => return Self::new(py, tree, Some(origin)),
            Ok((origin, Err(tokens))) => Ok((origin, *tokens)),
            Err(error) => Err(error),
        };
        Ok(Self { tree: None, tokens: Py::new(py, Tokens::of_file(failed))? })
    }

    fn tree(&self, py: Python) -> PyResult<&pylex::Tree<'static>> {
        self.tokens.get().require_whole(py)?;
        Ok(self.tree.as_deref().expect("only a failure leaves no tree"))
    }
}

#[pymethods]
impl Tree {
    /// The nodes that are instances of any of these classes, in the order of the source.
    #[pyo3(signature = (*classes))]
    fn find<'py>(&self, classes: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyList>> {
        let (py, tree) = (classes.py(), self.tree(classes.py())?);
        let mut converter = Converter::new(py, tree)?;
        let kinds = kinds_of(classes, converter.classes)?;
        let is_wanted = |node: &pylex::Node| kinds[node.kind() as usize];
        // Backwards, an outer node comes before those in it, which are made along with it.
        let (mut found, mut made_from) = (Vec::new(), usize::MAX);
        for outer in tree.nodes().rev().filter(is_wanted) {
            if outer.id() < made_from {
                made_from = outer.ids().start;
                converter.convert(outer, |node, object| {
                    if is_wanted(&node) {
                        found.push(((node.span().start, Reverse(node.id())), object.clone()));
                    }
                })?;
            }
        }
        found.sort_unstable_by_key(|it| it.0);
        PyList::new(py, found.into_iter().map(|it| it.1))
    }

    /// The whole tree, as `ast.parse` gives it. Each call makes new nodes.
    fn to_ast<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let tree = self.tree(py)?;
        Converter::new(py, tree)?.convert(tree.root(), |_, _| {})
    }

    /// The imports and definitions, for which no node is made.
    fn outline<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        outline_of(py, self.tree(py)?)
    }

    /// The tokens, comments included, with the errors and warnings.
    #[getter]
    fn tokens(&self) -> &Py<Tokens> {
        &self.tokens
    }

    /// Those of `tokens`.
    #[getter]
    fn errors(&self, py: Python) -> PyResult<&Py<PyList>> {
        self.tokens.get().errors(py)
    }

    /// The file, for the results of `parse_paths`.
    #[getter]
    fn path(&self) -> Option<&OsStr> {
        self.tokens.get().path()
    }

    /// That of `tokens`.
    #[getter]
    fn cell(&self) -> Option<usize> {
        self.tokens.get().cell()
    }

    fn __repr__(&self) -> String {
        format!("<pylex.Tree: {} nodes>", self.tree.as_ref().map_or(0, |tree| tree.len()))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.tokens)
    }
}

/// For each kind, whether its class is one of `wanted` or derives from one.
fn kinds_of(wanted: &Bound<PyTuple>, classes: &Classes) -> PyResult<[bool; NodeKind::ALL.len()]> {
    let mut kinds = [false; _];
    for wanted in wanted {
        let is_match = |kind| {
            classes.of(kind).map_or(Ok(false), |it| it.class.bind(wanted.py()).is_subclass(&wanted))
        };
        let mut has_any = false;
        for &kind in NodeKind::ALL {
            let is_match = is_match(kind)?;
            (kinds[kind as usize], has_any) = (kinds[kind as usize] | is_match, has_any | is_match);
        }
        if !has_any {
            return Err(PyTypeError::new_err(format!(
                "{wanted} is no class of node that can be found"
            )));
        }
    }
    Ok(kinds)
}
