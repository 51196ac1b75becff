//! Shares an iterator between threads so that none waits while another is reading a folder.

use std::collections::VecDeque;
use std::iter::FusedIterator;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// With fewer items than this in stock, a thread fetches as many more.
const STOCK: usize = 32;

/// Hands out items in order. A plain mutex around a folder walk left two cores idle a sixth of
/// the time.
pub(super) struct Feed<I: Iterator> {
    source: Mutex<I>,
    stock: Mutex<VecDeque<I::Item>>,
}

impl<I: FusedIterator> Feed<I> {
    pub fn new(source: I) -> Self {
        Self { source: Mutex::new(source), stock: Mutex::default() }
    }

    pub fn next(&self) -> Option<I::Item> {
        let is_low = lock(&self.stock).len() < STOCK;
        if is_low && let Ok(mut source) = self.source.try_lock() {
            source.by_ref().take(STOCK).for_each(|item| lock(&self.stock).push_back(item));
        }
        let from_stock = || lock(&self.stock).pop_front();
        from_stock().or_else(|| {
            let mut source = lock(&self.source);
            from_stock().or_else(|| source.next())
        })
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
