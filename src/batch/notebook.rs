//! Reads the Python cells of a Jupyter notebook. Its outputs are passed over, not stored.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::ipython::to_python;
use crate::source::encoding::BOM;

/// A code cell of a notebook.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// Its place among all the cells, Markdown too, from 1.
    pub number: usize,
    /// Its text, line for line, with `...` for what only IPython takes, and without prompts or a
    /// common indent.
    pub source: String,
    /// The same with IPython's commands, at the same offsets.
    pub typed: String,
}

/// Whether a file is named as a notebook.
pub fn is_notebook(path: &Path) -> bool {
    let ending = path.as_os_str().as_encoded_bytes().last_chunk::<6>();
    ending.is_some_and(|ending| ending.eq_ignore_ascii_case(b".ipynb"))
}

/// The cells that hold Python, of a notebook in format 3 or 4. `None` is for another kernel's.
///
/// ```
/// let json = br#"{"cells": [{"cell_type": "code", "source": ["%cd ..\n", "x = 1"]}]}"#;
/// let cells = pylex::batch::python_cells(json)?.unwrap();
/// assert_eq!((cells[0].number, &*cells[0].source), (1, "...   \nx = 1"));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// If it is not JSON, or not in the form of a notebook.
pub fn python_cells(json: &[u8]) -> io::Result<Option<Vec<Cell>>> {
    let json = json.strip_prefix(BOM).unwrap_or(json);
    match serde_json::from_slice(json) {
        Ok(notebook) => cells_of(notebook),
        Err(_) => cells_of(serde_json::from_slice(&with_finite_numbers(json)?).map_err(malformed)?),
    }
}

/// Python's `json`, and so Jupyter, writes `NaN` and `Infinity`, which are not JSON.
fn with_finite_numbers(json: &[u8]) -> io::Result<Vec<u8>> {
    let (mut copy, mut at, mut in_string) = (Vec::new(), 0, false);
    copy.try_reserve_exact(json.len())?;
    copy.extend_from_slice(json);
    while let Some(rest) = copy.get_mut(at..) {
        match rest {
            [b'"', ..] => in_string = !in_string,
            [b'\\', ..] => at += 1,
            _ if in_string => {}
            _ if rest.starts_with(b"NaN") => rest[..3].fill(b'1'),
            _ if rest.starts_with(b"Infinity") => rest[..8].fill(b'1'),
            _ => {}
        }
        at += 1;
    }
    Ok(copy)
}

fn cells_of(notebook: Notebook) -> io::Result<Option<Vec<Cell>>> {
    let is_old = notebook.cells.is_none();
    let stored = match (notebook.cells, notebook.worksheets) {
        (Some(cells), _) => cells,
        (_, Some(sheets)) => sheets.into_iter().flat_map(|sheet| sheet.cells).collect(),
        _ => return Err(malformed("missing field `cells`")),
    };
    if !has_python_kernel(notebook.metadata) {
        return Ok(None);
    }
    let mut cells = Vec::new();
    for (cell, number) in stored.into_iter().zip(1..).filter(|(cell, _)| cell.holds_python()) {
        let text =
            cell.text(is_old).map_err(|cause| malformed(format!("cell {number}: {cause}")))?;
        cells.extend(to_python(&text).map(|(source, typed)| Cell { number, source, typed }));
    }
    Ok(Some(cells))
}

fn malformed(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("malformed notebook: {cause}"))
}

/// A notebook that names no language is taken for Python.
fn has_python_kernel(metadata: Option<&RawValue>) -> bool {
    let places: [&[&str]; 4] = [
        &["kernelspec", "language"],
        &["language_info", "name"],
        // Those of format 3.
        &["kernel_info", "language"],
        &["language"],
    ];
    let mut names = places.into_iter().filter_map(|keys| text_at(metadata, keys));
    // VS Code writes the second until a kernel is chosen.
    match names.find(|name| !matches!(&**name, "" | "plaintext")) {
        Some(language) => is_python(&language),
        None => text_at(metadata, &["kernelspec", "name"])
            .is_none_or(|kernel| kernel != "ir" && !kernel.starts_with("julia")),
    }
}

fn is_python(language: &str) -> bool {
    let name = language.to_ascii_lowercase();
    name.contains("python") || name == "pyspark"
}

/// Metadata is free in form, so a value of another type counts as none.
fn text_at(mut value: Option<&RawValue>, keys: &[&str]) -> Option<String> {
    for &key in keys {
        value = serde_json::from_str::<HashMap<String, _>>(value?.get()).ok()?.remove(key);
    }
    serde_json::from_str(value?.get()).ok()
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `cells`")]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Option<Vec<StoredCell<'a>>>,
    /// Where format 3 has the cells.
    worksheets: Option<Vec<Worksheet<'a>>>,
    metadata: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `cells`")]
struct Worksheet<'a> {
    #[serde(borrow)]
    cells: Vec<StoredCell<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a cell, which is an object")]
struct StoredCell<'a> {
    cell_type: String,
    /// Left as JSON until it is known to be code, since Markdown may have images inline.
    #[serde(borrow, alias = "input")]
    source: Option<&'a RawValue>,
    metadata: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "its source is not Unicode text or a list of lines")]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

impl StoredCell<'_> {
    /// VS Code lets a cell have a language of its own.
    fn holds_python(&self) -> bool {
        self.cell_type == "code"
            && text_at(self.metadata, &["vscode", "languageId"]).is_none_or(|it| is_python(&it))
    }

    /// In format 3, the lines may lack their line ends.
    fn text(&self, is_old: bool) -> Result<String, String> {
        let json = self.source.ok_or("missing field `source`")?.get();
        match serde_json::from_str(json).map_err(|cause| cause.to_string())? {
            Text::Whole(text) => Ok(text),
            Text::Lines(lines) => {
                let is_bare = is_old && lines.first().is_some_and(|it| !it.ends_with(['\n', '\r']));
                Ok(lines.join(if is_bare { "\n" } else { "" }))
            }
        }
    }
}
