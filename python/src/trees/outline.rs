//! An outline as the named tuples of `pylex._nodes`.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::bulk::in_source;
use crate::errors::no_memory;

pub fn outline_of<'py>(py: Python<'py>, tree: &pylex::Tree) -> PyResult<Bound<'py, PyAny>> {
    tree.tokens().index_rows().map_err(no_memory)?;
    let (outline, classes) = (py.detach(|| tree.outline()), py.import("pylex._nodes")?);
    let (import, definition) =
        (classes.getattr(intern!(py, "Import"))?, classes.getattr(intern!(py, "Definition"))?);
    let imports = outline.imports.iter().map(|it| {
        let (line, parent) = (it.statement.location().lineno, outline.name_of(it.parent));
        import.call1((&it.module, &it.name, &it.alias, it.level, line, parent))
    });
    let definitions = outline.definitions.iter().map(|it| {
        let decorators = PyTuple::new(py, Vec::from_iter(it.decorators().map(|node| node.text())))?;
        let (location, span) = (it.node.location(), in_source(tree.tokens(), it.node.span())?);
        let (line, end_line, parent) =
            (location.lineno, location.end_lineno, outline.name_of(it.parent));
        definition.call1((
            it.keyword(),
            &it.name,
            &it.qualified_name,
            decorators,
            it.docstring(),
            line,
            end_line,
            span,
            parent,
        ))
    });
    let lists =
        (imports.collect::<PyResult<Vec<_>>>()?, definitions.collect::<PyResult<Vec<_>>>()?);
    classes.call_method1(intern!(py, "Outline"), lists)
}
