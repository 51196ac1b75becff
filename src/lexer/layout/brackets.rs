//! The stack of open brackets.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::Simd;

use crate::hardware::vector::{BLOCK, Bits, ByteVector, any_of, between_toggles, spread_down};
use crate::language::error::{Error, ErrorKind};
use crate::language::token::{CLOSERS, Kind, OPENERS, closer_of};
use crate::lexer::raw::RawTokens;
use crate::source::window::Window;
use crate::source::{Anchor, Place, Source};

/// CPython's limit.
const MAX_DEPTH: usize = 200;
/// In `offsets`, for an opener whose text has been dropped.
const PINNED: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Brackets {
    depth: usize,
    /// `None` until a bracket needs one, which spares a short source the clearing of them.
    slots: Option<Slots>,
    pinned: Vec<Place>,
    /// Then [`Self::opener_at`] may read the slots above the innermost, so no pair is skipped.
    has_passed_misfit: bool,
}

/// Slot `depth` describes the innermost bracket. Slot 0 is no bracket: it takes the writes that
/// [`Brackets::push_and_pop`] makes for a closer. The slots above the innermost keep what they last
/// held. A pair that is skipped takes no slot.
#[derive(Clone)]
struct Slots {
    closers: [u8; MAX_DEPTH + 1],
    offsets: [u32; MAX_DEPTH + 1],
}

impl Slots {
    const EMPTY: Self = Self { closers: [0; _], offsets: [0; _] };
}

/// The outcome of [`Brackets::follow`], as bits for the tokens of a group.
pub(super) struct Followed {
    /// After an opener, up to its closer.
    pub nested: u64,
    /// The bracket that could not be followed, if any.
    pub misfit: u64,
}

impl Brackets {
    #[inline]
    pub fn any_open(&self) -> bool {
        self.depth > 0
    }

    /// Where the open brackets are, outermost first.
    pub fn offsets(&self) -> &[u32] {
        &self.slots().offsets[1..=self.depth]
    }

    pub fn clear(&mut self) {
        self.depth = 0;
    }

    /// Follows the brackets among the `wanted` tokens of the group at `base`, whose `codes` these
    /// are, up to the first that does not fit.
    #[inline(always)]
    pub fn follow<S: Simd, V: ByteVector<S>>(
        &mut self,
        codes: V,
        wanted: u64,
        raw: &RawTokens,
        base: usize,
    ) -> Followed {
        let (openers, closers) = (any_of(codes, OPENERS) & wanted, any_of(codes, CLOSERS) & wanted);
        let was_nested = if self.any_open() { u64::MAX } else { 0 };
        if openers | closers == 0 {
            return Followed { nested: was_nested, misfit: 0 };
        }
        let may_skip_pairs = self.depth < MAX_DEPTH - BLOCK && !self.has_passed_misfit;
        let in_pairs = if may_skip_pairs { in_innermost_pairs(codes, openers, closers) } else { 0 };
        let others = (openers | closers) & !(in_pairs | in_pairs >> 1);
        if others == 0 {
            return Followed { nested: was_nested | in_pairs, misfit: 0 };
        }
        let (outermost, misfit) = self.push_and_pop(raw, base, others, openers);
        Followed { nested: between_toggles(outermost << 1) ^ was_nested | in_pairs, misfit }
    }

    /// Returns the `brackets` that enter or leave depth 0, and the one that does not fit, if any.
    /// Openers and closers take the same path, since no predictor can tell which comes next.
    #[inline(always)]
    fn push_and_pop(
        &mut self,
        raw: &RawTokens,
        base: usize,
        brackets: u64,
        openers: u64,
    ) -> (u64, u64) {
        let (kinds, starts) =
            (&raw.arrays.codes[base..base + BLOCK], &raw.arrays.starts[base..base + BLOCK]);
        let (mut depth, mut outermost, mut misfit) = (self.depth.min(MAX_DEPTH), 0, 0);
        let slots = self.slots.get_or_insert(Slots::EMPTY);
        for index in Bits(brackets) {
            let (kind, opens) = (kinds[index], openers >> index & 1 == 1);
            let next = select_unpredictable(opens, depth + 1, depth.wrapping_sub(1));
            let expected = select_unpredictable(opens, kind, slots.closers[depth]);
            if kind != expected || next > MAX_DEPTH {
                misfit = 1 << index;
                break;
            }
            let slot = select_unpredictable(opens, next, 0);
            (slots.closers[slot], slots.offsets[slot]) = (closer_of(kind), starts[index]);
            outermost |= u64::from(depth + next == 1) << index;
            depth = next;
        }
        self.depth = depth;
        (outermost, misfit)
    }

    /// Lets the closer at which [`Self::follow`] stopped pass, as the `tokenize` module does.
    pub fn close_any(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        self.has_passed_misfit = true;
    }

    /// The error for the bracket at which [`Self::follow`] stopped.
    #[cold]
    pub fn misfit(&self, window: &Window, bracket: Kind, span: Range<usize>) -> Error {
        let closer = window.char_at(span.start);
        let kind = if bracket.is_opener() {
            ErrorKind::TooManyBrackets
        } else if self.depth == 0 {
            ErrorKind::UnmatchedCloser(closer)
        } else {
            let Place { absolute, position } = window.source.place(self.anchor(self.depth));
            let opened_on =
                Some(position.row).filter(|&row| row != window.source.position(span.start).row);
            let opener = self.innermost();
            ErrorKind::MismatchedCloser { closer, opener, opener_offset: absolute, opened_on }
        };
        window.error(kind, span.clone(), span.start)
    }

    /// The error for the innermost bracket, of which there must be one.
    pub fn never_closed(&self, window: &Window) -> Error {
        let kind = ErrorKind::NeverClosed(self.innermost());
        let error = window.error_from(kind, self.anchor(self.depth), 0);
        Error { span: error.span.start..error.span.start + 1, ..error }
    }

    /// The last opener that was `levels_in` brackets inside the innermost open one.
    pub fn opener_at(&self, levels_in: isize) -> Option<Anchor> {
        let slot = self.depth.checked_add_signed(levels_in)?;
        (1..=MAX_DEPTH).contains(&slot).then(|| self.anchor(slot))
    }

    /// Keeps track of the open brackets, and of `beyond` more slots for [`Self::opener_at`].
    pub fn rebase(&mut self, source: &Source, cut: usize, beyond: usize) {
        let last = MAX_DEPTH.min(self.depth + beyond);
        self.pinned.resize(self.pinned.len().max(last + 1), Place::default());
        for slot in 1..=last {
            let anchor = source.rebase(self.anchor(slot), cut);
            let offsets = &mut self.slots.get_or_insert(Slots::EMPTY).offsets;
            match anchor {
                Anchor::Live(offset) => offsets[slot] = offset as u32,
                Anchor::Pinned(place) => (offsets[slot], self.pinned[slot]) = (PINNED, place),
            }
        }
    }

    fn slots(&self) -> &Slots {
        self.slots.as_ref().unwrap_or(&Slots::EMPTY)
    }

    fn anchor(&self, slot: usize) -> Anchor {
        match self.slots().offsets[slot] {
            PINNED => Anchor::Pinned(self.pinned[slot]),
            offset => Anchor::Live(offset as usize),
        }
    }

    fn innermost(&self) -> char {
        let index = CLOSERS.iter().position(|&closer| closer == self.slots().closers[self.depth]);
        ['(', '[', '{'][index.unwrap_or_default()]
    }
}

/// The tokens after an opener and up to its closer, where no bracket lies between the two. Most
/// brackets are in such pairs, which need no stack.
///
/// ```text
/// token          f  (  a  [  0  ]  ,  (  b  ]  )
/// openers        .  1  .  1  .  .  .  1  .  .  .
/// next(openers)  .  .  .  1  .  1  .  .  .  1  .    the next bracket after each
/// ends           .  .  .  .  .  1  .  .  .  .  .    those that close the same shape
/// result         .  .  .  .  1  1  .  .  .  .  .
/// ```
#[inline(always)]
fn in_innermost_pairs<S: Simd, V: ByteVector<S>>(codes: V, openers: u64, closers: u64) -> u64 {
    let between = !(openers | closers);
    let next = |from: u64| between.wrapping_add(from << 1);
    let mut ends = closers & next(openers);
    // Two brackets that agree on being round, and on being square, agree on being curly too.
    for opener in [OPENERS[0], OPENERS[1]] {
        let shape = any_of(codes, [opener, closer_of(opener)]);
        ends &= !(next(openers & shape) ^ shape);
    }
    spread_down(ends, between, V::LEN)
}
