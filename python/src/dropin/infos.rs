//! Makes the `TokenInfo` objects of a batch, sharing what neighbours have in common.

use std::collections::VecDeque;
use std::sync::PoisonError;

use pylex::{Kind, Located, Position, Tokens};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};

use super::standard::Standard;

/// Appends the objects for `tokens` of `batch`. `pushed` is the line that `readline` gave last.
#[inline]
pub fn build<'py>(
    py: Python<'py>,
    standard: &Standard,
    batch: &Tokens,
    pushed: Option<&Bound<'py, PyString>>,
    tokens: impl Iterator<Item = Located>,
    out: &mut VecDeque<Py<PyAny>>,
) -> PyResult<()> {
    // No Python code runs while this is held: from 3.12, allocating never starts a collection.
    let mut strings = standard.strings.lock().unwrap_or_else(PoisonError::into_inner);
    let mut positions = Positions::default();
    let mut line = None;
    for Located { token, start, end } in tokens {
        let rows = (start.row, end.row);
        let line = match &mut line {
            Some((held, string)) if *held == rows => string,
            stale => &mut stale.insert((rows, line_string(py, batch, rows, token, pushed))).1,
        };
        let fields = [
            standard.number(py, token.kind),
            strings.get(py, batch.source(), token.span()).into_any(),
            positions.tuple(py, start)?,
            positions.tuple(py, end)?,
            line.clone().into_any(),
        ];
        out.push_back(standard.token_info.instance(py, fields)?.unbind());
    }
    Ok(())
}

pub fn encoding_token<'py>(
    standard: &Standard,
    name: Bound<'py, PyString>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = name.py();
    let (nowhere, line) = (PyTuple::new(py, [0, 0])?.into_any(), PyString::new(py, "").into_any());
    standard.token_info.instance(
        py,
        [standard.number(py, Kind::ENCODING), name.into_any(), nowhere.clone(), nowhere, line],
    )
}

fn line_string<'py>(
    py: Python<'py>,
    batch: &Tokens,
    rows: (usize, usize),
    token: pylex::Token,
    pushed: Option<&Bound<'py, PyString>>,
) -> Bound<'py, PyString> {
    let text = if rows.0 == rows.1 { batch.row(rows.0) } else { batch.line(token) };
    let same = pushed.filter(|it| {
        it.is_exact_instance_of::<PyString>() && it.to_str().is_ok_and(|it| it == text)
    });
    same.map_or_else(|| PyString::new(py, text), Bound::clone)
}

/// The last row number and the last position made. A token often starts where the last ended.
#[derive(Default)]
struct Positions<'py> {
    row: Option<(usize, Bound<'py, PyInt>)>,
    last: Option<(Position, Bound<'py, PyAny>)>,
}

impl<'py> Positions<'py> {
    #[inline]
    fn tuple(&mut self, py: Python<'py>, position: Position) -> PyResult<Bound<'py, PyAny>> {
        if let Some((_, tuple)) = self.last.as_ref().filter(|last| last.0 == position) {
            return Ok(tuple.clone());
        }
        let row = match &mut self.row {
            Some((held, row)) if *held == position.row => row,
            stale => &mut stale.insert((position.row, PyInt::new(py, position.row))).1,
        };
        let tuple = (&*row, position.column as i64).into_pyobject(py)?.into_any();
        Ok(self.last.insert((position, tuple)).1.clone())
    }
}
