//! `Tokens.replace`

use std::collections::BTreeMap;

use pylex::{EditError, Tokens};
use pyo3::exceptions::{PyIndexError, PyUnicodeEncodeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyMapping, PyString};

use crate::errors::no_memory;
use crate::source::bytes_of;

type Texts = BTreeMap<usize, PyBackedStr>;

pub fn replace<'py>(tokens: &Tokens, given: &Bound<'py, PyMapping>) -> PyResult<Bound<'py, PyAny>> {
    let (py, mut texts) = (given.py(), Texts::new());
    for item in given.items()? {
        let (index, text): (isize, _) = item.extract()?;
        let from_start = if index < 0 { index + tokens.len() as isize } else { index };
        let missing = |_| PyIndexError::new_err(format!("there is no token {index}"));
        texts.insert(from_start.try_into().map_err(missing)?, text);
    }
    let pairs = texts.iter().map(|(index, text)| (*index, text));
    let bytes = py.detach(|| tokens.replace_in_bytes(pairs)).map_err(|it| exception(it, &texts))?;
    match tokens.encoding() {
        Some(_) => bytes_of(py, &bytes).map(Bound::into_any),
        None => PyString::from_bytes(py, &bytes).map(Bound::into_any),
    }
}

fn exception(error: EditError, texts: &Texts) -> PyErr {
    match error {
        EditError::NoSuchToken(_) => PyIndexError::new_err(error.to_string()),
        EditError::OutOfMemory(cause) => no_memory(cause),
        EditError::Unencodable { index, character, encoding, .. } => {
            let text = texts[&index].to_string();
            let start = text.chars().take_while(|&it| it != character).count();
            let reason = format!("the text for token {index} does not fit the file");
            PyUnicodeEncodeError::new_err((encoding, text, start, start + 1, reason))
        }
        _ => PyValueError::new_err(error.to_string()),
    }
}
