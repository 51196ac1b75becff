//! Encodes text, with bytes that the decoder reads back as that text.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::definition::{Definition, Framing, Mapping, Set};
use super::iso2022::ESCAPE;
use super::tables::EUC_JP;
use super::{Codec, hangul};

pub(crate) struct Encoder {
    codec: Codec,
    /// Made for the first character that the library does not encode as Python would.
    sequences: OnceCell<HashMap<char, Vec<u8>>>,
}

impl Encoder {
    pub fn new(codec: Codec) -> Self {
        Self { codec, sequences: OnceCell::new() }
    }

    /// Fails with the first character that the codec lacks.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, char> {
        if self.codec.is_utf8() {
            return Ok(text.into());
        }
        let (mut out, mut set) = (Vec::with_capacity(text.len()), Set::Ascii);
        for character in text.chars() {
            let Mapping::Iso2022(last_set) = self.codec.0.mapping else {
                out.extend(self.sequence(self.codec.0, character).ok_or(character)?);
                continue;
            };
            let (needed, bytes) =
                self.shifted(character).filter(|it| it.0 <= last_set).ok_or(character)?;
            if std::mem::replace(&mut set, needed) != needed {
                out.extend(needed.escape());
            }
            out.extend(bytes.iter().map(|byte| byte & 0x7F));
        }
        out.extend(if set == Set::Ascii { &[] } else { Set::Ascii.escape() });
        Ok(out)
    }

    fn shifted(&self, character: char) -> Option<(Set, Vec<u8>)> {
        if let Some(byte) = [('¥', b'\\'), ('‾', b'~')].iter().find(|it| it.0 == character) {
            return Some((Set::Roman, vec![byte.1]));
        }
        match &self.sequence(EUC_JP, character)?[..] {
            [ESCAPE] => None,
            [byte] => Some((Set::Ascii, vec![*byte])),
            [0x8E, rest @ ..] => Some((Set::Katakana, rest.into())),
            [0x8F, rest @ ..] => Some((Set::MoreKanji, rest.into())),
            pair => Some((Set::Kanji, pair.into())),
        }
    }

    fn sequence(&self, definition: &Definition, character: char) -> Option<Vec<u8>> {
        let text = character.to_string();
        let guess = match definition.mapping {
            _ if character.is_ascii() => return Some(text.into_bytes()),
            Mapping::Whatwg(library) => library.encode(&text).0,
            _ => text.as_bytes().into(),
        };
        if !guess[0].is_ascii() && definition.first_char(&guess) == Some((character, guess.len())) {
            return Some(guess.into_owned());
        }
        self.sequences.get_or_init(|| all_sequences(definition)).get(&character).cloned()
    }
}

/// The first sequence for each character, but for the four-byte ones that the library has right.
fn all_sequences(definition: &Definition) -> HashMap<char, Vec<u8>> {
    let codes = match definition.framing {
        Framing::Single => vec![0x80..=0xFF],
        // The 2022 edition, which the library follows, has moved these four-byte ones.
        Framing::Gb18030 => {
            vec![0x8000..=0xFFFF, 0x8235_9037..=0x8235_9134, 0x8431_8236..=0x8431_8335]
        }
        _ => vec![0x80..=0xFF, 0x8000..=0xFFFF, 0x8F_A1A1..=0x8F_FEFE],
    };
    let corrected = definition.corrections.iter().filter(|it| it.2.is_some()).map(|it| it.0..=it.1);
    let codes = codes.into_iter().chain(corrected).flatten();
    let plain = codes.map(|code| code.to_be_bytes()[code.leading_zeros() as usize / 8..].to_vec());
    let spelled = matches!(definition.framing, Framing::EucKr).then(hangul::spellings);
    let mut sequences = HashMap::new();
    for sequence in plain.chain(spelled.into_iter().flatten()) {
        if let Some((character, len)) = definition.first_char(&sequence)
            && len == sequence.len()
        {
            sequences.entry(character).or_insert(sequence);
        }
    }
    sequences
}
