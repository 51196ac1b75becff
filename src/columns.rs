//! Token storage: kinds, starts and ends as three columns, 9 bytes a token.
//!
//! This is the crate's only `unsafe` code. It lets an append write a fixed number of tokens into
//! spare room and keep only some, which spares a mispredicted branch on the length of each.
#![allow(unsafe_code)]

use crate::token::{Kind, Token};

/// The tokens that are copied at a time.
pub(crate) const STRIDE: usize = 32;
/// The most copies that [`Columns::push_repeated`] makes.
pub(crate) const MAX_REPEATS: usize = 8;

/// Invariant: the three columns are equally long.
#[derive(Clone, Default)]
pub(crate) struct Columns {
    kinds: Vec<u8>,
    starts: Vec<u32>,
    ends: Vec<u32>,
    room: Room,
}

/// A capacity that all three columns are known to have. That of a clone is not known.
#[derive(Default)]
struct Room(usize);

impl Clone for Room {
    fn clone(&self) -> Self {
        Self(0)
    }
}

impl Columns {
    #[inline]
    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    #[inline]
    pub fn spare(&self) -> usize {
        self.room.0.saturating_sub(self.len())
    }

    pub fn truncate(&mut self, len: usize) {
        self.kinds.truncate(len);
        self.starts.truncate(len);
        self.ends.truncate(len);
    }

    /// The kinds, starts and ends.
    #[inline]
    pub fn slices(&self) -> (&[u8], &[u32], &[u32]) {
        (&self.kinds, &self.starts[..self.len()], &self.ends[..self.len()])
    }

    #[inline]
    pub fn slices_mut(&mut self) -> (&mut [u8], &mut [u32], &mut [u32]) {
        let len = self.len();
        (&mut self.kinds, &mut self.starts[..len], &mut self.ends[..len])
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Token> {
        let kind = Kind::from_code(*self.kinds.get(index)?);
        Some(Token { kind, start: self.starts[index], end: self.ends[index] })
    }

    #[inline(always)]
    pub fn push(&mut self, kind: Kind, start: u32, end: u32) {
        self.push_some(&[kind as u8], &[start], &[end], 1);
    }

    #[inline(always)]
    pub fn push_repeated(&mut self, kind: Kind, start: u32, end: u32, count: usize) {
        self.push_some(&[kind as u8; MAX_REPEATS], &[start; _], &[end; _], count);
    }

    /// Appends the tokens in `range`. The arrays must go on for [`STRIDE`] entries after it.
    #[inline(always)]
    pub fn append<const N: usize>(
        &mut self,
        (kinds, starts, ends): (&[u8; N], &[u32; N], &[u32; N]),
        range: std::ops::Range<usize>,
    ) {
        let mut from = range.start;
        loop {
            let stride = "the arrays go on for a stride";
            self.push_some::<STRIDE>(
                kinds[from..].first_chunk().expect(stride),
                starts[from..].first_chunk().expect(stride),
                ends[from..].first_chunk().expect(stride),
                range.end - from,
            );
            from += STRIDE;
            if from >= range.end {
                return;
            }
        }
    }

    /// Writes all `N` tokens, and keeps at most the first `count`.
    #[inline(always)]
    fn push_some<const N: usize>(
        &mut self,
        kinds: &[u8; N],
        starts: &[u32; N],
        ends: &[u32; N],
        count: usize,
    ) {
        let len = self.len();
        if len + N > self.room.0 {
            self.grow(N);
        }
        let new_len = len + count.min(N);
        // SAFETY: each column holds `len` entries and has room for `N` more, which are all written
        // before any is kept. An array is aligned as its elements are.
        unsafe {
            self.kinds.as_mut_ptr().add(len).cast::<[u8; N]>().write(*kinds);
            self.starts.as_mut_ptr().add(len).cast::<[u32; N]>().write(*starts);
            self.ends.as_mut_ptr().add(len).cast::<[u32; N]>().write(*ends);
            self.kinds.set_len(new_len);
            self.starts.set_len(new_len);
            self.ends.set_len(new_len);
        }
    }

    /// Makes room for `spare` more tokens.
    #[inline]
    pub fn reserve_exact(&mut self, spare: usize) {
        if self.kinds.capacity() == 0 {
            // A first allocation is quicker this way, which shows on one-line sources.
            (self.kinds, self.starts, self.ends) =
                (Vec::with_capacity(spare), Vec::with_capacity(spare), Vec::with_capacity(spare));
        } else {
            self.kinds.reserve_exact(spare);
            self.starts.reserve_exact(spare);
            self.ends.reserve_exact(spare);
        }
        self.room = Room(self.len() + spare);
    }

    pub fn shrink_to_fit(&mut self) {
        self.room = Room(self.len());
        self.kinds.shrink_to_fit();
        self.starts.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.reserve_exact(needed + self.len() / 2 + STRIDE);
    }
}
