//! Makes `TokenInfo` objects, sharing what neighbours have in common and reusing what is dropped.

use pylex::{Kind, Located, Position, Tokens};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::standard::Standard;
use super::strings::StringCache;
use crate::capi::objects::{integer, pair};

const TYPE: usize = 0;
const STRING: usize = 1;
const START: usize = 2;
const END: usize = 3;
const LINE: usize = 4;

#[derive(Default)]
pub struct Infos {
    /// The last two tokens, older first. A `for` loop has let go of the older one.
    pub recent: [Option<Py<PyAny>>; 2],
    strings: StringCache,
    numbers: Numbers,
    /// The first and last row of the last token, and the text of those rows.
    line: Option<((usize, usize), Py<PyString>)>,
    /// The end of the last token that was made anew, where the next one often starts.
    last_end: Option<(Position, Py<PyAny>)>,
}

impl Infos {
    /// Lets the tokens of `row` have the string that `readline` gave.
    #[inline]
    pub fn share_line(&mut self, row: usize, line: Bound<PyString>) {
        let py = line.py();
        replace(py, &mut self.line, (row, row), line.unbind());
    }

    #[inline]
    pub fn make(
        &mut self,
        py: Python,
        standard: &Standard,
        batch: &Tokens,
        located: Located,
    ) -> PyResult<Py<PyAny>> {
        let Located { token, start, end } = located;
        let rows = (start.row, end.row);
        let line = match &self.line {
            Some((held, line)) if *held == rows => line,
            _ => {
                let line = PyString::from_bytes(py, batch.line(token).as_bytes())?;
                replace(py, &mut self.line, rows, line.unbind())
            }
        };
        let (number, line) = (standard.number(py, token.kind), line.bind(py).clone().into_any());
        let string = self.strings.get(py, batch.source(), token.span())?.into_any();

        self.recent.swap(0, 1);
        let slot = &mut self.recent[1];
        if let Some(old) = slot
            && let Some(mut info) = standard.token_info.unshared(py, old)
        {
            info.set(TYPE, number);
            info.set(STRING, string);
            info.set(LINE, line);
            for (field, position) in [(START, start), (END, end)] {
                let [row, column] = self.numbers.of(py, standard, position)?;
                if let Some(mut pair) = info.inner(field) {
                    pair.set(0, row);
                    pair.set(1, column);
                } else {
                    info.set(field, pair([row, column])?);
                }
            }
            return Ok(old.clone_ref(py));
        }

        let mut pair = |position| pair(self.numbers.of(py, standard, position)?);
        let start = match &self.last_end {
            Some((held, shared)) if *held == start => shared.bind(py).clone(),
            _ => pair(start)?,
        };
        let end = replace(py, &mut self.last_end, end, pair(end)?.unbind()).bind(py).clone();
        let info = standard.token_info.instance(py, [number, string, start, end, line])?.unbind();
        if let Some(old) = slot.replace(info.clone_ref(py)) {
            old.drop_ref(py);
        }
        Ok(info)
    }
}

pub fn encoding_token(standard: &Standard, name: Bound<PyString>) -> PyResult<Py<PyAny>> {
    let py = name.py();
    let (nowhere, line) =
        (pair([integer(py, 0)?, integer(py, 0)?])?, PyString::new(py, "").into_any());
    let fields =
        [standard.number(py, Kind::ENCODING), name.into_any(), nowhere.clone(), nowhere, line];
    standard.token_info.instance(py, fields).map(Bound::unbind)
}

/// The object for the last row number.
#[derive(Default)]
struct Numbers(Option<(usize, Py<PyAny>)>);

impl Numbers {
    #[inline(always)]
    fn of<'py>(
        &mut self,
        py: Python<'py>,
        standard: &Standard,
        Position { row, column }: Position,
    ) -> PyResult<[Bound<'py, PyAny>; 2]> {
        let row = match &self.0 {
            Some((held, number)) if *held == row => number,
            _ => replace(py, &mut self.0, row, integer(py, row as u64)?.unbind()),
        };
        Ok([row.bind(py).clone(), standard.integer(py, column)?])
    }
}

/// Fills a cache of one entry. Dropping a `Py` without the token would look up the thread's state.
#[inline]
fn replace<'a, K, T>(
    py: Python,
    slot: &'a mut Option<(K, Py<T>)>,
    key: K,
    value: Py<T>,
) -> &'a Py<T> {
    if let Some((_, old)) = slot.take() {
        old.drop_ref(py);
    }
    &slot.insert((key, value)).1
}
