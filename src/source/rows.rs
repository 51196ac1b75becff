//! An index that turns a byte offset into a row and a column without walking the line.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::survey::Survey;
use crate::hardware::memory::{OutOfMemory, push};
use crate::hardware::vector::{BLOCK, Bits, any_of, below, first, load_padded};

#[derive(Clone, Default)]
pub(crate) struct Rows {
    /// Never empty. If the text ends in a line end, the last entry is its length.
    starts: Vec<u32>,
    /// One for each block, or none while the text is ASCII.
    blocks: Vec<Continuations>,
}

/// The UTF-8 continuation bytes, which take no column, in and before one block.
#[derive(Clone, Copy)]
struct Continuations {
    mask: u64,
    before: u32,
}

impl Rows {
    pub fn of(text: &[u8], start: usize) -> Result<Self, OutOfMemory> {
        let mut starts = Vec::new();
        starts.try_reserve(text.len() / 32 + 2 * BLOCK)?;
        starts.push(start as u32);
        let mut rows = Self { starts, blocks: Vec::new() };
        rows.extend(text, 0).map(|()| rows)
    }

    #[inline]
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    #[inline]
    pub fn index_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }

    /// As [`Self::index_of`], for an offset that is in row `index` or a little later.
    #[inline]
    pub fn advance(&self, index: usize, offset: usize) -> usize {
        index
            + self.starts[index + 1..].iter().take_while(|&&start| start as usize <= offset).count()
    }

    #[inline]
    pub fn column(&self, index: usize, offset: usize) -> usize {
        let start = self.starts[index] as usize;
        self.characters_before(offset).saturating_sub(self.characters_before(start))
    }

    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The first offset from `from` on at which bytes and columns part ways, or `usize::MAX`.
    pub fn next_continuation(&self, from: usize) -> usize {
        let mut wanted = !below(from % BLOCK);
        for (index, block) in self.blocks.iter().enumerate().skip(from / BLOCK) {
            if block.mask & wanted != 0 {
                return index * BLOCK + first(block.mask & wanted);
            }
            wanted = u64::MAX;
        }
        usize::MAX
    }

    #[inline]
    pub fn characters_before(&self, offset: usize) -> usize {
        self.blocks.get(offset / BLOCK).map_or(offset, |block| {
            offset - (block.before + (block.mask & below(offset % BLOCK)).count_ones()) as usize
        })
    }

    /// Indexes `text[from..]`, which must not start in the middle of a CRLF.
    pub fn extend(&mut self, text: &[u8], from: usize) -> Result<(), OutOfMemory> {
        let is_ascii = dispatch!(Level::new(), simd => self.add_starts(simd, text, from))?;
        self.add_continuations(text, from, is_ascii)
    }

    /// As [`Self::extend`], but only a lone CR or the last byte can end a row.
    #[inline(always)]
    pub(super) fn extend_by_line(
        &mut self,
        text: &[u8],
        line: &[u8],
        survey: Survey,
    ) -> Result<(), OutOfMemory> {
        let from = text.len() - line.len();
        if survey.has_cr_or_nul {
            self.add_lone_returns(text, from)?;
        }
        if line.last() == Some(&b'\n') {
            push(&mut self.starts, text.len() as u32)?;
        }
        self.add_continuations(text, from, survey.is_ascii)
    }

    #[inline(never)]
    fn add_lone_returns(&mut self, text: &[u8], from: usize) -> Result<(), OutOfMemory> {
        let after_cr = memchr::memchr_iter(b'\r', &text[from..]).map(|at| from + at + 1);
        after_cr
            .filter(|&at| text.get(at) != Some(&b'\n'))
            .try_for_each(|at| push(&mut self.starts, at as u32))
    }

    /// Forgets all rows, and returns how many have ended.
    #[inline]
    pub fn clear(&mut self) -> usize {
        let ended = self.starts.len() - 1;
        self.starts.truncate(1);
        self.starts[0] = 0;
        self.blocks.clear();
        ended
    }

    /// Forgets the rows before `index`. `rest` is the text from that row on.
    pub fn drop_before(&mut self, index: usize, rest: &[u8]) {
        let cut = self.starts[index];
        self.starts.drain(..index);
        self.starts.iter_mut().for_each(|start| *start -= cut);
        self.blocks.clear();
        if !rest.is_ascii() {
            self.index_continuations(rest, 0);
        }
    }

    /// Returns whether the bytes were all ASCII.
    #[inline(always)]
    fn add_starts<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        from: usize,
    ) -> Result<bool, OutOfMemory> {
        // Writing this many starts for every block spares a branch on how many it has.
        const USUAL: usize = 4;
        let mut all_bits = u8x64::splat(simd, 0);
        for at in (from..text.len()).step_by(BLOCK) {
            let block = load_padded(simd, text, at);
            all_bits |= block;
            let mut ends = row_ends(block, text, at);
            let len = self.starts.len() + ends.count_ones() as usize;
            let after = |bit| (at + bit + 1) as u32;
            let usual: [u32; USUAL] = std::array::from_fn(|_| {
                let start = after(first(ends));
                ends &= ends.wrapping_sub(1);
                start
            });
            self.starts.try_reserve(BLOCK)?;
            self.starts.extend_from_slice(&usual);
            for bit in Bits(ends) {
                self.starts.push(after(bit));
            }
            self.starts.truncate(len);
        }
        Ok(all_bits.simd_ge(0x80).to_bitmask() == 0)
    }

    #[inline]
    fn add_continuations(
        &mut self,
        text: &[u8],
        from: usize,
        is_ascii: bool,
    ) -> Result<(), OutOfMemory> {
        if !(is_ascii && self.blocks.is_empty()) {
            self.blocks.try_reserve(text.len() / BLOCK + 1 - self.blocks.len())?;
            self.index_continuations(text, from);
        }
        Ok(())
    }

    fn index_continuations(&mut self, text: &[u8], from: usize) {
        // The block that holds `from` has grown, so it is done again.
        let mut before = self.blocks.get(from / BLOCK).map_or(0, |block| block.before);
        self.blocks.truncate(from / BLOCK);
        dispatch!(Level::new(), simd => {
            for index in self.blocks.len()..=text.len() / BLOCK {
                let block = load_padded(simd, text, index * BLOCK);
                let mask = any_of(block & 0xC0, [0x80]);
                self.blocks.push(Continuations { mask, before });
                before += mask.count_ones();
            }
        });
    }
}

/// The last bytes of the line ends in `block`, which lies at `at` in `text`.
#[inline(always)]
pub(crate) fn row_ends<S: Simd>(block: u8x64<S>, text: &[u8], at: usize) -> u64 {
    let (feeds, returns) = (any_of(block, [b'\n']), any_of(block, [b'\r']));
    if returns == 0 {
        return feeds;
    }
    let feed_follows = u64::from(text.get(at + BLOCK) == Some(&b'\n'));
    feeds | returns & !(feeds >> 1 | feed_follows << 63)
}
