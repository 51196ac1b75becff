//! Decodes bytes to UTF-8, and keeps the way back from the text to the input.

use super::codec::{Codec, Shift, Unit};
use crate::hardware::memory::{OutOfMemory, push, push_str};

/// Where decoded text differs from the bytes that it came from.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Transcript {
    shift: Shift,
    /// Where the text has a NUL for a byte that did not decode, and those bytes.
    stand_ins: Vec<u32>,
    undecodable: Vec<u8>,
    /// An offset in the text and the same place in the input, wherever their distance changes.
    landmarks: Vec<(u32, u32)>,
    /// The input that a stream has dropped, which the landmarks do not count.
    input_origin: usize,
    /// All of the input, if it is kept. Encoding the text need not give the same bytes.
    pub input: Option<Vec<u8>>,
}

impl Transcript {
    /// Appends to `text`. It gives up `patience` bytes after one that does not decode.
    pub(super) fn decode(
        &mut self,
        codec: Codec,
        mut bytes: &[u8],
        text: &mut String,
        patience: usize,
    ) -> Result<(), OutOfMemory> {
        let mut input = self.input_offset(text.len()) - self.input_origin;
        let mut deadline = usize::MAX;
        while !bytes.is_empty() && input < deadline {
            let (len, is_landmark) = match codec.first_unit(bytes, &mut self.shift) {
                Unit::Verbatim(verbatim) => {
                    let wanted = &verbatim[..verbatim.ceil_char_boundary(deadline - input)];
                    push_str(text, wanted)?;
                    (wanted.len(), false)
                }
                Unit::Character(character, len) => {
                    push_str(text, character.encode_utf8(&mut [0; 4]))?;
                    (len, len != character.len_utf8() || codec.has_shifts())
                }
                // An escape goes with the double-byte characters beside it, and so with their token.
                Unit::Escape(len) => (len, self.shift.is_single_byte()),
                Unit::Undecodable => {
                    push(&mut self.stand_ins, text.len() as u32)?;
                    push(&mut self.undecodable, bytes[0])?;
                    push_str(text, "\0")?;
                    deadline = deadline.min(input.saturating_add(patience));
                    (1, codec.has_shifts())
                }
            };
            (bytes, input) = (&bytes[len..], input + len);
            if is_landmark {
                push(&mut self.landmarks, (text.len() as u32, input as u32))?;
            }
        }
        Ok(())
    }

    pub fn undecodable_at(&self, offset: usize) -> Option<u8> {
        self.undecodable.get(self.stand_ins.binary_search(&(offset as u32)).ok()?).copied()
    }

    pub fn input_offset(&self, offset: usize) -> usize {
        let passed = self.landmarks.partition_point(|mark| mark.0 as usize <= offset);
        let (text, input) = self.landmarks[..passed].last().copied().unwrap_or_default();
        self.input_origin + input as usize + (offset - text as usize)
    }

    pub(super) fn drop_before(&mut self, cut: usize) {
        let input_cut = (self.input_offset(cut) - self.input_origin) as u32;
        self.input_origin += input_cut as usize;
        let cut = cut as u32;
        self.landmarks.retain(|mark| mark.0 > cut);
        self.landmarks.iter_mut().for_each(|mark| *mark = (mark.0 - cut, mark.1 - input_cut));
        let dropped = self.stand_ins.partition_point(|&offset| offset < cut);
        self.undecodable.drain(..dropped);
        self.stand_ins.drain(..dropped);
        self.stand_ins.iter_mut().for_each(|offset| *offset -= cut);
    }
}
