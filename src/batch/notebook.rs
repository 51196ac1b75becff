//! Reads the Python cells of a Jupyter notebook. Its outputs are passed over, not stored.

use std::io;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::ipython::to_python;

/// A code cell of a notebook.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// Its place among all the cells, Markdown too, from 1.
    pub number: usize,
    /// Its text, line for line, with `...` for what only IPython takes.
    pub source: String,
}

/// Whether a file is named as a notebook.
pub fn is_notebook(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".ipynb")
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
    let json = json.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(json);
    let notebook: Notebook = serde_json::from_slice(json).map_err(malformed)?;
    let stored = match (notebook.cells, notebook.worksheets) {
        (Some(cells), _) => cells,
        (_, Some(sheets)) => sheets.into_iter().flat_map(|sheet| sheet.cells).collect(),
        _ => return Err(malformed("missing field `cells`")),
    };
    if !notebook.metadata.unwrap_or_default().language().is_none_or(is_python) {
        return Ok(None);
    }
    let mut cells = Vec::new();
    for (cell, number) in stored.into_iter().zip(1..).filter(|(cell, _)| cell.holds_python()) {
        let text = cell.text().map_err(|cause| malformed(format!("cell {number}: {cause}")))?;
        cells.extend(to_python(&text).map(|source| Cell { number, source }));
    }
    Ok(Some(cells))
}

fn malformed(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("malformed notebook: {cause}"))
}

fn is_python(language: &str) -> bool {
    let name = language.to_ascii_lowercase();
    name.contains("python") || name == "pyspark"
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `cells`")]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Option<Vec<StoredCell<'a>>>,
    /// Where format 3 has the cells.
    worksheets: Option<Vec<Worksheet<'a>>>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `cells`")]
struct Worksheet<'a> {
    #[serde(borrow)]
    cells: Vec<StoredCell<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an object of metadata")]
struct Metadata {
    kernelspec: Option<Language>,
    language_info: Option<Language>,
    /// Format 3's.
    language: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object that names a language")]
struct Language {
    name: Option<String>,
    #[serde(alias = "languageId")]
    language: Option<String>,
}

impl Metadata {
    fn language(&self) -> Option<&str> {
        let of_kernel = self.kernelspec.as_ref().and_then(|it| it.language.as_deref());
        let reported = self.language_info.as_ref().and_then(|it| it.name.as_deref());
        let names = [of_kernel, reported, self.language.as_deref()];
        // VS Code writes the second until a kernel is chosen.
        names.into_iter().flatten().find(|name| !matches!(*name, "" | "plaintext"))
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a cell, which is an object")]
struct StoredCell<'a> {
    cell_type: String,
    /// Left as JSON until it is known to be code, since Markdown may have images inline.
    #[serde(borrow, alias = "input")]
    source: Option<&'a RawValue>,
    metadata: Option<CellMetadata>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object of metadata")]
struct CellMetadata {
    /// VS Code lets a cell have a language of its own.
    vscode: Option<Language>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "its source is not Unicode text or a list of lines")]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

impl StoredCell<'_> {
    fn holds_python(&self) -> bool {
        let language =
            self.metadata.as_ref().and_then(|it| it.vscode.as_ref()?.language.as_deref());
        self.cell_type == "code" && language.is_none_or(is_python)
    }

    fn text(&self) -> Result<String, String> {
        let json = self.source.ok_or("missing field `source`")?.get();
        match serde_json::from_str(json).map_err(|cause| cause.to_string())? {
            Text::Whole(text) => Ok(text),
            Text::Lines(lines) => Ok(lines.concat()),
        }
    }
}
