//! Token storage: starts, ends and kinds as three columns in one allocation, 9 bytes a token.
//!
//! This is the crate's only `unsafe` code. It buys what three `Vec`s cannot give: one allocation
//! for each source, and appends that copy a fixed number of tokens into spare room, which spares
//! a mispredicted branch on the length of each.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;

use crate::hardware::memory::OutOfMemory;
use crate::language::token::{Kind, Token};

/// The most tokens that [`Columns::append`] copies at a time.
pub(crate) const STRIDE: usize = 32;
/// The most copies that [`Columns::push_repeated`] makes.
pub(crate) const MAX_REPEATS: usize = 4;
/// Room for this many tokens is taken for granted, as any small allocation is.
const SMALL: usize = 32 << 10;
/// Room for this many comes straight from the system, and costs nothing until it is touched.
const HUGE: usize = 1 << 20;

/// `words` holds `capacity` starts, then `capacity` ends, then `capacity` kinds of one byte.
///
/// Invariant: `len <= capacity`, `words.len() == words_for(capacity)`, and the first `len` entries
/// of each column are initialised.
#[derive(Clone, Default)]
pub(crate) struct Columns {
    words: Vec<MaybeUninit<u32>>,
    capacity: usize,
    len: usize,
}

impl PartialEq for Columns {
    fn eq(&self, other: &Self) -> bool {
        self.slices() == other.slices()
    }
}

impl Eq for Columns {}

fn words_for(capacity: usize) -> usize {
    capacity.saturating_mul(2).saturating_add(capacity.div_ceil(4))
}

/// With small pages, the faults take a third of the time on a 50 MB source.
#[cold]
fn ask_for_huge_pages(_words: &mut [MaybeUninit<u32>]) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 4096;
        let start = _words.as_mut_ptr().cast::<libc::c_void>();
        let (page, lead) = (start.map_addr(|at| at & !(PAGE - 1)), start.addr() % PAGE);
        // SAFETY: this advice changes no contents, on these pages or any others. It may be refused.
        unsafe { libc::madvise(page, lead + size_of_val(_words), libc::MADV_HUGEPAGE) };
    }
}

impl Columns {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn spare(&self) -> usize {
        self.capacity - self.len
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// The kinds, starts and ends.
    #[inline]
    pub fn slices(&self) -> (&[u8], &[u32], &[u32]) {
        let starts = self.words.as_ptr().cast::<u32>();
        // SAFETY: by the invariant, each range lies within `words` and is initialised.
        unsafe {
            (
                slice::from_raw_parts(starts.add(2 * self.capacity).cast(), self.len),
                slice::from_raw_parts(starts, self.len),
                slice::from_raw_parts(starts.add(self.capacity), self.len),
            )
        }
    }

    #[inline]
    pub fn slices_mut(&mut self) -> (&mut [u8], &mut [u32], &mut [u32]) {
        let (kinds, starts, ends) = self.pointers(0);
        // SAFETY: as in `slices`, and the three ranges do not overlap.
        unsafe {
            (
                slice::from_raw_parts_mut(kinds, self.len),
                slice::from_raw_parts_mut(starts, self.len),
                slice::from_raw_parts_mut(ends, self.len),
            )
        }
    }

    #[inline(always)]
    pub fn push(&mut self, kind: Kind, start: u32, end: u32) {
        self.push_some(&[kind as u8], &[start], &[end], 1);
    }

    #[inline(always)]
    pub fn push_repeated(&mut self, kind: Kind, start: u32, end: u32, count: usize) {
        self.push_some(&[kind as u8; MAX_REPEATS], &[start; _], &[end; _], count);
    }

    /// Appends the tokens in `range`, `STEP` at a time. The arrays must go on for that many after it.
    #[inline(always)]
    pub fn append<const STEP: usize, const N: usize>(
        &mut self,
        (kinds, starts, ends): (&[u8; N], &[u32; N], &[u32; N]),
        range: Range<usize>,
    ) {
        let mut from = range.start;
        loop {
            let stride = "the arrays go on for a stride";
            self.push_some::<STEP>(
                kinds[from..].first_chunk().expect(stride),
                starts[from..].first_chunk().expect(stride),
                ends[from..].first_chunk().expect(stride),
                range.end - from,
            );
            from += STEP;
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
        if self.spare() < N {
            self.grow(N);
        }
        let (to_kinds, to_starts, to_ends) = self.pointers(self.len);
        // SAFETY: each column has room for `N` more entries, which are all written before any is
        // kept. An array is aligned as its elements are.
        unsafe {
            to_kinds.cast::<[u8; N]>().write(*kinds);
            to_starts.cast::<[u32; N]>().write(*starts);
            to_ends.cast::<[u32; N]>().write(*ends);
        }
        self.len += count.min(N);
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Token> {
        let (kinds, starts, ends) = self.slices();
        let kind = Kind::from_code(*kinds.get(index)?);
        Some(Token { kind, start: starts[index], end: ends[index] })
    }

    /// Leaves room for exactly `spare` more tokens.
    pub fn set_spare(&mut self, spare: usize) -> Result<(), OutOfMemory> {
        let (old, new) = (self.capacity, self.len.saturating_add(spare));
        let ends = (old..old + self.len, new);
        let kinds = (2 * old..2 * old + self.len.div_ceil(4), new.saturating_mul(2));
        let moves = if new > old { [kinds, ends] } else { [ends, kinds] };
        if new > old {
            self.words.try_reserve_exact(words_for(new) - self.words.len())?;
            // SAFETY: the room was just reserved, and `MaybeUninit` needs no initialising.
            unsafe { self.words.set_len(words_for(new)) };
            if new >= HUGE {
                ask_for_huge_pages(&mut self.words);
            }
        }
        if self.len > 0 {
            for (from, to) in moves {
                self.words.copy_within(from, to);
            }
        }
        self.capacity = new;
        if new < old {
            self.words.truncate(words_for(new));
            self.words.shrink_to_fit();
        }
        Ok(())
    }

    /// Makes room for `needed` more tokens and, if it is to be had, for `expected` beyond those.
    #[inline(always)]
    pub fn reserve(
        &mut self,
        needed: usize,
        expected: impl FnOnce() -> usize,
    ) -> Result<(), OutOfMemory> {
        // The lexer adds to what it has counted on. Only small columns may grow unasked for that.
        let needed = needed + STRIDE + MAX_REPEATS + if self.len < SMALL { 0 } else { SMALL / 2 };
        if self.spare() >= needed {
            return Ok(());
        }
        self.enlarge(needed, needed + expected())
    }

    #[inline(never)]
    fn enlarge(&mut self, needed: usize, wanted: usize) -> Result<(), OutOfMemory> {
        if self.capacity == 0 && wanted < SMALL {
            // A first allocation is quicker this way, which shows on one-line sources.
            (self.words, self.capacity) = (Box::new_uninit_slice(words_for(wanted)).into(), wanted);
            return Ok(());
        }
        let modest = needed + self.len / 4;
        self.set_spare(modest.max(wanted)).or_else(|_| self.set_spare(modest))
    }

    /// Gives back the spare room, if that is worth a copy.
    #[inline]
    pub fn trim(&mut self) {
        let tolerated = if self.len < HUGE { self.len / 8 + 4 * STRIDE } else { self.len };
        if self.spare() > tolerated {
            self.set_spare(0).expect("shrinking allocates nothing");
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.set_spare(needed + self.len / 2 + STRIDE).expect("no memory for a few tokens");
    }

    /// Where entry `index` of each column lies.
    #[inline(always)]
    fn pointers(&mut self, index: usize) -> (*mut u8, *mut u32, *mut u32) {
        let starts = self.words.as_mut_ptr().cast::<u32>();
        let kinds = starts.wrapping_add(2 * self.capacity).cast::<u8>();
        let ends = starts.wrapping_add(self.capacity);
        (kinds.wrapping_add(index), starts.wrapping_add(index), ends.wrapping_add(index))
    }
}

#[cfg(test)]
mod tests;
