//! The shortcut through f-strings and t-strings that need no mode stack.
//!
//! Most fit in two blocks, nest nothing, and have only easy tokens in their fields. The chunk's
//! masks already describe those, so only the text around them has to be linked.
//!
//! ```text
//! body         at {xs[1:]:>4} ok"
//! fields       ...11111111111....    from each `{` up to its `}`
//! brackets     ......111.........    likewise, within the fields
//! from_colon   ..........1111....    from a field's first `:` outside those
//! text         111........111.111
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::classify::{BLOCKS, CHUNK, Chunk, DECIDED};
use crate::hardware::vector::{BLOCK, any_of, between_toggles, load};
use crate::language::literal::Literal;

/// One bit for each byte of two blocks.
type Wide = u128;

/// The bytes of a template's body that matter.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// Its own quote, and line ends.
    stops: Wide,
    backslashes: Wide,
    colons: Wide,
    /// Openers and closers.
    braces: [Wide; 2],
    brackets: [Wide; 2],
}

impl Marks {
    #[inline(always)]
    fn add<S: Simd>(&mut self, block: u8x64<S>, quote: u8, shift: usize) {
        let wide = |mask: u64| Wide::from(mask) << shift;
        self.stops |= wide(any_of(block, [quote, b'\n', b'\r']));
        self.backslashes |= wide(any_of(block, [b'\\']));
        self.colons |= wide(any_of(block, [b':']));
        self.braces[0] |= wide(any_of(block, [b'{']));
        self.braces[1] |= wide(any_of(block, [b'}']));
        self.brackets[0] |= wide(any_of(block, *b"(["));
        self.brackets[1] |= wide(any_of(block, *b")]"));
    }
}

impl Chunk {
    /// Marks the tokens from `body`, which follows an opening quote, to the end of the template.
    /// Returns that end, or changes nothing if the template is not flat.
    #[inline(always)]
    pub fn link_flat_template<S: Simd>(
        &mut self,
        simd: S,
        literal: Literal,
        body: usize,
    ) -> Option<usize> {
        let bytes = self.bytes.get(body - 1..body + 2 * BLOCK)?;
        let (quote, mut marks) = (bytes[0], Marks::default());
        marks.add(load(simd, bytes, 1), quote, 0);
        if marks.stops == 0 {
            marks.add(load(simd, bytes, 1 + BLOCK), quote, BLOCK);
        }
        let len = marks.stops.trailing_zeros() as usize;
        // `f""` may be the start of triple quotes.
        if len == 0 || body + len >= self.len || *bytes.get(1 + len)? != quote {
            return None;
        }
        let all = (1 << len) - 1;
        let text = text_of(marks, all, read(&self.hard, body))?;
        // An escape may hide a quote, name a character in braces, or earn a warning.
        if marks.backslashes & all != 0 {
            let is_plain = |pair: &[u8]| pair[0] != b'\\' || !b"{}N\"'".contains(&pair[1]);
            bytes[1..len + 2].windows(2).all(is_plain).then_some(())?;
        }

        change(&mut self.solid, body, 0, text);
        change(&mut self.linked, body, text, text & text >> 1);
        let (kinds, firsts) = (literal.template_kinds(), text & !(text << 1));
        for at in [0, BLOCK] {
            mask8x64::from_bitmask(simd, (firsts >> at) as u64)
                .select(
                    u8x64::splat(simd, DECIDED | kinds.middle as u8),
                    load(simd, &self.bytes, body + at),
                )
                .store_slice(&mut self.bytes[body + at..][..BLOCK]);
        }
        self.bytes[(body + len) % CHUNK] = DECIDED | kinds.end as u8;
        Some(body + len + 1)
    }
}

/// The bytes among `all` that are text, format specs included, if the rest are easy tokens.
#[inline(always)]
fn text_of(marks: Marks, all: Wide, hard: Wide) -> Option<Wide> {
    let field_ends = marks.braces[1] & all;
    let (fields, fields_alternate) = between(marks.braces, all);
    let (brackets, brackets_alternate) = between(marks.brackets, fields);
    // Adding a colon to its field clears the bits up to the field's end.
    let colons = marks.colons & fields & !brackets;
    let from_colon = (!fields.wrapping_add(colons) | colons) & fields;
    let specs = from_colon & from_colon << 1;
    let empty_specs = (from_colon & !specs) << 1 & field_ends;
    let unusual = fields & !all | brackets & !fields | empty_specs | hard & fields & !from_colon;
    (fields_alternate & brackets_alternate & (unusual == 0))
        .then_some(all & !fields & !field_ends | specs)
}

/// The bits from each opener `within` up to its closer, and whether the two take turns.
#[inline(always)]
fn between([openers, closers]: [Wide; 2], within: Wide) -> (Wide, bool) {
    let toggles = (openers | closers) & within;
    let low = between_toggles(toggles as u64);
    let high = between_toggles((toggles >> BLOCK) as u64 ^ low >> 63);
    let inside = Wide::from(high) << BLOCK | Wide::from(low);
    (inside, toggles & inside == openers & within)
}

/// The bits of a chunk's mask from `offset` on.
#[inline(always)]
fn read(mask: &[u64; BLOCKS], offset: usize) -> Wide {
    let (block, shift) = (|index: usize| mask[(offset / BLOCK + index) % BLOCKS], offset % BLOCK);
    let joined =
        |index| (Wide::from(block(index + 1)) << BLOCK | Wide::from(block(index))) >> shift;
    joined(1) << BLOCK | Wide::from(joined(0) as u64)
}

/// Clears and then sets bits of a chunk's mask from `offset` on.
#[inline(always)]
fn change(mask: &mut [u64; BLOCKS], offset: usize, cleared: Wide, set: Wide) {
    let shift = offset % BLOCK;
    let split = |bits: Wide| {
        [bits << shift, bits << shift >> BLOCK, bits >> BLOCK << shift >> BLOCK].map(|it| it as u64)
    };
    let (cleared, set) = (split(cleared), split(set));
    for index in 0..3 {
        let block = &mut mask[(offset / BLOCK + index) % BLOCKS];
        *block = *block & !cleared[index] | set[index];
    }
}
