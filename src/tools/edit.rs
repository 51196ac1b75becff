//! Replaces tokens, and keeps every other byte.

use std::collections::BTreeMap;
use std::ops::Range;

use super::splice::Splicer;
use crate::hardware::memory::OutOfMemory;
use crate::language::token::Kind;
use crate::source::codec::{Codec, Encoder};
use crate::tokens::Tokens;

/// Why tokens could not be replaced.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The index is past the last token.
    #[error("there is no token {0}")]
    NoSuchToken(usize),
    /// ENCODING has no text in the source.
    #[error("the ENCODING token cannot be replaced")]
    EncodingToken,
    /// The text for the token at `index` has a `character` that the file's encoding lacks.
    #[error("the encoding {encoding} cannot hold {character:?}, in the text for token {index}")]
    #[allow(missing_docs)]
    #[non_exhaustive]
    Unencodable { index: usize, character: char, encoding: String },
    /// The tokens do not have all of their input: it was decoded in a stream, or up to an error.
    #[error("the source has not been read whole")]
    Partial,
    /// The result does not fit.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl Tokens<'_> {
    /// The text of the source, with new text for the tokens at some indices. It is not lexed again.
    ///
    /// An f-string's text ends after the first half of a doubled brace. The second half stays only
    /// if the new text ends in an unpaired brace of that kind too.
    ///
    /// ```
    /// let tokens = pylex::tokenize("old = f'{{{old}}}'  # old\r\n")?;
    /// let names = tokens.iter().enumerate().filter(|(_, token)| tokens.text(*token) == "old");
    /// let renamed = tokens.replace(names.map(|(index, _)| (index, "new")))?;
    /// assert_eq!(renamed, "new = f'{{{new}}}'  # old\r\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an index is not that of a token in the text, or the source has not been read whole.
    pub fn replace(
        &self,
        texts: impl IntoIterator<Item = (usize, impl AsRef<str>)>,
    ) -> Result<String, EditError> {
        self.source.input().ok_or(EditError::Partial)?;
        let bytes = self.splice(self.source().as_bytes(), Codec::UTF8, |offset| offset, texts)?;
        Ok(String::from_utf8(bytes).expect("tokens lie on character boundaries"))
    }

    /// As [`Self::replace`], in the file's own encoding.
    ///
    /// # Errors
    ///
    /// Also if the encoding cannot hold a text.
    pub fn replace_in_bytes(
        &self,
        texts: impl IntoIterator<Item = (usize, impl AsRef<str>)>,
    ) -> Result<Vec<u8>, EditError> {
        let input = self.source.input().ok_or(EditError::Partial)?;
        let codec = self.encoding().map_or(Codec::UTF8, |encoding| encoding.codec);
        self.splice(input, codec, |offset| self.input_offset(offset) - self.origin(), texts)
    }

    fn splice(
        &self,
        input: &[u8],
        codec: Codec,
        in_input: impl Fn(usize) -> usize,
        texts: impl IntoIterator<Item = (usize, impl AsRef<str>)>,
    ) -> Result<Vec<u8>, EditError> {
        let (mut splicer, encoder) =
            (Splicer::new(input, codec.has_shifts())?, Encoder::new(codec));
        for (index, text) in BTreeMap::from_iter(texts) {
            let span = self.replaced_span(index, text.as_ref())?;
            let bytes = encoder.encode(text.as_ref()).map_err(|character| {
                let encoding = self.encoding().map(ToString::to_string).unwrap_or_default();
                EditError::Unencodable { index, character, encoding }
            })?;
            splicer.replace(in_input(span.start)..in_input(span.end), &bytes)?;
        }
        Ok(splicer.finish()?)
    }

    fn replaced_span(&self, index: usize, text: &str) -> Result<Range<usize>, EditError> {
        let token = self.get(index).ok_or(EditError::NoSuchToken(index))?;
        if token.kind == Kind::ENCODING {
            return Err(EditError::EncodingToken);
        }
        let (span, end) = (token.span(), self.end_with_brace(index, token));
        let half = &self.source()[span.end..end];
        let is_unpaired = text.ends_with(half) && text.matches(['{', '}']).count() % 2 == 1;
        Ok(if is_unpaired || text == self.text(token) { span } else { span.start..end })
    }
}
