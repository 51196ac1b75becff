//! What `pylex.ast.parse` does itself.

use pyo3::prelude::*;

use super::convert::Converter;
use crate::options::ParseOptions;
use crate::source::Source;

/// The line and the message of each.
type Warnings = Vec<(usize, String)>;

/// Gives None for a source that pylex rejects or cannot read.
#[pyfunction]
pub fn parse_to_ast<'py>(
    source: &Bound<'py, PyAny>,
    options: ParseOptions,
) -> PyResult<Option<(Bound<'py, PyAny>, Warnings)>> {
    let (py, Ok(source)) = (source.py(), Source::of(source)) else { return Ok(None) };
    let parsed = source.without_gil(py, || source.parse(options.0));
    let Some(tree) = parsed.ok().filter(|it| it.tokens().omitted_warnings() == 0) else {
        return Ok(None);
    };
    let mut warnings = Vec::from_iter(tree.tokens().warnings());
    warnings.sort_by_key(|warning| warning.span.start);
    let warnings = warnings.into_iter().map(|it| (it.line, it.kind.to_string())).collect();
    Ok(Some((Converter::new(py, &tree)?.convert(tree.root(), |_, _| {})?, warnings)))
}
