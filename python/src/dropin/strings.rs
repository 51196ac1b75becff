//! Shares the string objects of short tokens, which are nearly all tokens and mostly repeat.

use std::ops::Range;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyString;

const SLOT_BITS: u32 = 10;

/// A fixed table in which a new string takes the place of any other that hashes alike.
pub struct StringCache {
    slots: Slots,
}

/// The key is the text, padded with NULs, which no token holds.
type Slots = Box<[(u128, Option<Py<PyString>>)]>;

/// Caches that no iterator has at the moment. Taking one out spares a lock for each token.
static IDLE: Mutex<Vec<Slots>> = Mutex::new(Vec::new());
const MAX_IDLE: usize = 4;

impl Default for StringCache {
    fn default() -> Self {
        let idle = IDLE.lock().ok().and_then(|mut idle| idle.pop());
        Self { slots: idle.unwrap_or_else(|| (0..1 << SLOT_BITS).map(|_| (0, None)).collect()) }
    }
}

impl Drop for StringCache {
    fn drop(&mut self) {
        if let Ok(mut idle) = IDLE.lock()
            && idle.len() < MAX_IDLE
            && idle.try_reserve(1).is_ok()
        {
            idle.push(std::mem::take(&mut self.slots));
        }
    }
}

impl StringCache {
    #[inline]
    pub fn get<'py>(
        &mut self,
        py: Python<'py>,
        source: &str,
        span: Range<usize>,
    ) -> PyResult<Bound<'py, PyString>> {
        let Some(key) = key(source.as_bytes(), span.clone()) else {
            return PyString::from_bytes(py, source[span].as_bytes());
        };
        let hash =
            (key as u64 ^ ((key >> 64) as u64).rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = &mut self.slots[(hash >> (64 - SLOT_BITS)) as usize];
        match slot {
            (held, Some(string)) if *held == key => Ok(string.bind(py).clone()),
            _ => {
                let string = PyString::from_bytes(py, source[span].as_bytes())?;
                if let (_, Some(old)) =
                    std::mem::replace(slot, (key, Some(string.clone().unbind())))
                {
                    old.drop_ref(py);
                }
                Ok(string)
            }
        }
    }
}

/// Loads 16 bytes around the span and shifts the rest out, which avoids a copy of varying length.
#[inline]
fn key(source: &[u8], span: Range<usize>) -> Option<u128> {
    if span.len() >= 16 {
        return None;
    }
    let from = span.start.min(source.len().saturating_sub(16));
    let Some(&around) = source[from..].first_chunk() else {
        return Some(source[span].iter().rev().fold(0, |key, &byte| key << 8 | u128::from(byte)));
    };
    Some(
        u128::from_le_bytes(around).wrapping_shr(8 * (span.start - from) as u32)
            & ((1 << (8 * span.len())) - 1),
    )
}
