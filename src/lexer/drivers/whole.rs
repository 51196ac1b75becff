//! The drivers for a source that is all there.

use super::Lexer;
use super::stream::PIECE_LEN;
use crate::language::error::{Error, ErrorKind, MAX_SOURCE_LEN};
use crate::lexer::engine::Engine;
use crate::lexer::recovery;
use crate::source::Source;
use crate::source::encoding::detect_or_default;
use crate::source::lines::end_of_line;
use crate::tokens::Tokens;

impl Lexer {
    /// Lexes text. A BOM or a cookie means nothing here, and there is no ENCODING token.
    #[inline]
    pub fn lex(self, source: &str) -> Tokens<'_> {
        let mut tokens = Tokens::new(Source::from_text(source), self.dialect);
        self.lex_in_place(&mut tokens, None);
        tokens
    }

    /// Lexes the bytes of a file, decoded as its BOM or cookie says. UTF-8 is not copied.
    ///
    /// ```
    /// let tokens = pylex::Lexer::new().lex_bytes(b"# coding: latin-1\ncaf\xE9 = 1\n");
    /// assert_eq!(tokens.text(tokens.get(0).unwrap()), "iso-8859-1");
    /// assert_eq!(tokens.text(tokens.get(3).unwrap()), "café");
    /// ```
    pub fn lex_bytes(self, source: &[u8]) -> Tokens<'_> {
        let (encoding, error) = detect_or_default(source);
        let fits = source.len() <= MAX_SOURCE_LEN;
        let Some(text) = fits.then(|| encoding.borrow(source)).flatten() else {
            return self.decode_and_lex(source);
        };
        let mut tokens = Tokens::new(Source::with_encoding(text.into(), encoding), self.dialect);
        self.lex_in_place(&mut tokens, error);
        tokens
    }

    fn lex_in_place(self, tokens: &mut Tokens, encoding_error: Option<Error>) {
        let Tokens { source, output, .. } = tokens;
        let mut engine = Engine::new(self.dialect);
        if source.text().len() > MAX_SOURCE_LEN {
            return engine.refuse(ErrorKind::TooLarge, source, output);
        }
        if source.encoding().is_some() {
            engine.begin_bytes(source, encoding_error);
        }
        match self.dialect.recovers {
            true => recovery::finish(&mut engine, source, output),
            false => engine.finish(source, output),
        }
        output.tokens.trim();
    }

    /// Decodes a piece at a time, so that an error spares the rest.
    #[cold]
    fn decode_and_lex(self, source: &[u8]) -> Tokens<'static> {
        let (mut stream, mut rest) = (self.stream(), source);
        stream.begin_bytes(rest);
        let piece_len = if self.dialect.recovers { usize::MAX } else { PIECE_LEN };
        while stream.admits(rest.len()) {
            if self.dialect.discards_tokens {
                stream.drop_lexed_text();
            }
            let piece;
            (piece, rest) = rest.split_at(end_of_line(rest, piece_len.min(rest.len())));
            stream.add_bytes(piece);
            stream.lex(rest.is_empty());
        }
        stream.batch.output.tokens.trim();
        if !self.dialect.discards_tokens && !stream.batch.is_cut_short() {
            stream.batch.source.keep_input(source);
        }
        stream.batch
    }
}
