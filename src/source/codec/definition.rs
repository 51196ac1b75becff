//! Decodes one character of a codec: frames its bytes, then asks the corrections and the library.

use encoding_rs::{DecoderResult, Encoding};

use super::hangul;

/// A Python codec, as a library's mapping and the places where Python departs from it.
#[derive(Debug)]
pub(super) struct Definition {
    pub(super) names: Names,
    pub(super) framing: Framing,
    pub(super) mapping: Mapping,
    /// Sorted and disjoint.
    pub(super) corrections: &'static [Correction],
}

#[derive(Debug)]
pub(super) struct Names {
    /// The name in Python's `encodings` package.
    pub(super) module: &'static str,
    /// Separated by spaces: one string needs one relocation, where a list needs one for each name.
    pub(super) aliases: &'static str,
}

impl Names {
    /// A dot stands for an underscore only in an alias: `us.ascii` is known, `utf.8` is not.
    pub(super) fn include(&self, name: &str) -> bool {
        let is_alike = |alias: &str| {
            alias == name
                || alias.bytes().eq(name.bytes().map(|it| if it == b'.' { b'_' } else { it }))
        };
        self.module == name || self.aliases.split_ascii_whitespace().any(is_alike)
    }
}

/// How many bytes make a character that is not ASCII.
#[derive(Clone, Copy, Debug)]
pub(super) enum Framing {
    Single,
    Double,
    /// Two high bytes. WHATWG reads EUC-KR and GB2312 as supersets that allow lower second bytes.
    Euc,
    /// As `Euc`, or eight bytes that spell a syllable.
    EucKr,
    EucJp,
    ShiftJis,
    Gb18030,
    Utf8,
}

/// Where the character for a framed sequence comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mapping {
    Utf8,
    Ascii,
    Latin1,
    /// The characters of the bytes from 0x80 on, with U+FFFE for those that have none.
    Table(&'static str),
    /// With the last set that the codec has.
    Iso2022(Set),
    Whatwg(&'static Encoding),
}

/// A character set of ISO-2022-JP, in the order in which the extensions add them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Set {
    #[default]
    Ascii,
    /// ASCII with a yen sign and an overline.
    Roman,
    Kanji,
    MoreKanji,
    Katakana,
}

/// The first and last of a range of sequences, read as big-endian numbers, and the character of
/// the first. The others follow it in order. Without a character, Python rejects the whole range.
pub(super) type Correction = (u32, u32, Option<char>);

impl Definition {
    /// The character that starts `bytes`, and its length. The first byte must not be ASCII.
    pub(super) fn first_char(&self, bytes: &[u8]) -> Option<(char, usize)> {
        let len = self.framing.sequence_len(bytes)?;
        let sequence = bytes.get(..len)?;
        let character = match len {
            hangul::SPELLED_LEN => hangul::compose(sequence),
            _ => self.corrected_char(sequence),
        };
        Some((character?, len))
    }

    fn corrected_char(&self, sequence: &[u8]) -> Option<char> {
        let code = sequence.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
        let index = self.corrections.partition_point(|&(_, last, _)| last < code);
        match self.corrections.get(index) {
            Some(&(first, _, start)) if first <= code => {
                char::from_u32(u32::from(start?) + (code - first))
            }
            _ => self.mapping.char_for(sequence),
        }
    }
}

impl Framing {
    /// The length that the first bytes call for, which may exceed the bytes that there are.
    fn sequence_len(self, bytes: &[u8]) -> Option<usize> {
        match (self, bytes) {
            (Self::Single, _) => Some(1),
            (Self::EucKr, [hangul::ROW, hangul::FILLER, ..]) => Some(hangul::SPELLED_LEN),
            (Self::Euc | Self::EucKr, [_, 0xA1..=0xFE, ..]) => Some(2),
            (Self::Euc | Self::EucKr, _) => None,
            (Self::EucJp, [0x8F, ..]) => Some(3),
            (Self::Gb18030, [_, b'0'..=b'9', ..]) => Some(4),
            (Self::Double | Self::EucJp | Self::Gb18030, _) => Some(2),
            (Self::ShiftJis, [0x81..=0x9F | 0xE0..=0xFC, ..]) => Some(2),
            (Self::ShiftJis, _) => Some(1),
            (Self::Utf8, [lead @ 0xC2..=0xF4, ..]) => Some(lead.leading_ones() as usize),
            (Self::Utf8, _) => None,
        }
    }
}

impl Mapping {
    /// None unless `sequence` is exactly one character.
    fn char_for(self, sequence: &[u8]) -> Option<char> {
        match self {
            Self::Utf8 => str::from_utf8(sequence).ok()?.chars().next(),
            Self::Ascii | Self::Iso2022(_) => None,
            Self::Latin1 => Some(char::from(sequence[0])),
            Self::Table(table) => {
                table.chars().nth(usize::from(sequence[0] - 0x80)).filter(|&it| it != '\u{FFFE}')
            }
            Self::Whatwg(encoding) => whatwg_char(encoding, sequence),
        }
    }
}

fn whatwg_char(encoding: &'static Encoding, sequence: &[u8]) -> Option<char> {
    let mut units = [0; 8];
    let (result, _, written) = encoding
        .new_decoder_without_bom_handling()
        .decode_to_utf16_without_replacement(sequence, &mut units, true);
    let mut characters = char::decode_utf16(units[..written].iter().copied());
    match (result, characters.next(), characters.next()) {
        (DecoderResult::InputEmpty, Some(character), None) => character.ok(),
        _ => None,
    }
}
