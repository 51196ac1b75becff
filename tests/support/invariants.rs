//! What holds for any input. The property tests and the fuzz targets both call these.
#![allow(dead_code, reason = "each fuzz target uses one")]

use std::io::{self, Read};

use pylex::{
    Error, Input, Kind, Level, Lexer, MAX_ERRORS, Mode, Position, Strip, Target, Token, Tokens,
    Warning,
};

/// Any combination of options, from the bits of a byte.
pub fn lexer_for(bits: u8) -> Lexer {
    let bits = usize::from(bits);
    let input = [Input::File, Input::File, Input::Expression, Input::Interactive][bits >> 4 & 3];
    let mode = [Mode::Full, Mode::Parser, Mode::Tokenize, Mode::Parser][bits & 3];
    let lexer = Lexer::new().mode(mode).type_comments(bits & 3 == 3).input(input);
    lexer.target(Target::ALL[bits >> 2 & 3]).recover(bits >> 6 & 1 == 1)
}

/// All that a caller can learn from some batches.
#[derive(Debug, Default, PartialEq)]
pub struct Seen {
    tokens: Vec<(Kind, String, Position, Position, usize)>,
    errors: Vec<Error>,
    warnings: Vec<Warning>,
    findings: usize,
}

impl Seen {
    pub fn of(tokens: &Tokens) -> Self {
        let mut seen = Self::default();
        seen.add(tokens);
        seen
    }

    fn add(&mut self, batch: &Tokens) {
        self.tokens.extend(batch.located().map(|it| {
            let offset = batch.input_offset(it.token.span().start);
            (it.token.kind, batch.text(it.token).to_owned(), it.start, it.end, offset)
        }));
        // Each batch has a cap of its own.
        self.errors.extend(batch.errors().iter().take(MAX_ERRORS - self.errors.len()).cloned());
        self.warnings
            .extend(batch.warnings().iter().take(MAX_ERRORS - self.warnings.len()).cloned());
        self.findings += batch.errors().len() + batch.omitted_errors();
        self.findings += batch.warnings().len() + batch.omitted_warnings();
    }
}

/// Spans are ordered, in bounds and on character boundaries, and nothing of note lies between them.
pub fn spans_are_sound(lexer: Lexer, source: &[u8]) {
    let tokens = lexer.lex_bytes(source);
    let text = tokens.source();
    let has_trivia = tokens.get(0).is_some_and(|token| token.kind == Kind::ENCODING);
    let mut cursor = if source.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 };
    let mut doubled = None;
    for located in tokens.located() {
        let token = located.token;
        assert!(text.get(token.span()).is_some(), "{token:?} in {text:?}");
        let gap =
            text.get(cursor..token.span().start).unwrap_or_else(|| panic!("{token:?} in {text:?}"));
        let gap = doubled.and_then(|brace| gap.strip_prefix(brace)).unwrap_or(gap);
        let is_blank = if has_trivia { is_spacing(gap) } else { is_spacing_or_trivia(gap, token) };
        assert!(is_blank, "{gap:?} is lost before {token:?} in {text:?}");

        if text.len() < 1000 {
            assert_eq!(located, tokens.locate(token), "{text:?}");
            assert!(tokens.line(token).contains(&text[token.span()]), "{token:?} in {text:?}");
        }
        let is_text =
            matches!(token.kind, Kind::FSTRING_MIDDLE | Kind::TSTRING_MIDDLE | Kind::ERRORTOKEN);
        doubled = text[token.span()].chars().last().filter(|last| is_text && "{}".contains(*last));
        cursor = token.span().end;
    }
    for error in tokens.errors() {
        assert!(text.get(error.span.clone()).is_some() && error.line > 0, "{error:?} in {text:?}");
        assert!(error.end_line >= error.line, "{error:?} in {text:?}");
    }
    let counts = tokens.line_counts();
    let lines =
        text.strip_prefix('\u{FEFF}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    assert_eq!(counts.total(), lines.lines().count(), "{text:?}");
    assert!(tokens.stripped(Strip::CommentsAndDocstrings).len() <= 2 * text.len() + 8);
}

/// Whether there are only blanks and line joins.
fn is_spacing(gap: &str) -> bool {
    let unjoined = gap.replace("\\\r\n", "").replace("\\\n", "").replace("\\\r", "");
    unjoined.chars().all(|character| " \t\x0C".contains(character))
}

/// As [`is_spacing`], with comments and line ends. Only a type comment's text may follow its `#`.
fn is_spacing_or_trivia(gap: &str, next: Token) -> bool {
    let mut lines = gap.split_inclusive(['\n', '\r']);
    let type_comments = [Kind::TYPE_COMMENT, Kind::TYPE_IGNORE];
    let may_follow_comment = matches!(next.kind, Kind::NEWLINE | Kind::DEDENT | Kind::ENDMARKER)
        || (type_comments.contains(&next.kind) && gap.contains("type:"));
    lines.all(|line| match line.split_once('#') {
        Some((code, comment)) => {
            is_spacing(code) && (comment.ends_with(['\n', '\r']) || may_follow_comment)
        }
        None => is_spacing(line) || is_spacing(line.trim_end_matches(['\n', '\r'])),
    })
}

/// Each vector level gives what the DFA alone gives.
pub fn levels_agree(lexer: Lexer, source: &[u8]) {
    let expected = lexer.max_level(Level::Dfa).lex_bytes(source);
    for level in Level::available().skip(1) {
        let tokens = lexer.max_level(level).lex_bytes(source);
        let (got, want) =
            ((tokens.columns(), tokens.errors()), (expected.columns(), expected.errors()));
        assert_eq!(
            (got, tokens.warnings()),
            (want, expected.warnings()),
            "{level:?} on {:?}",
            tokens.source()
        );
        let (words, want) = (tokens.iter().map(|it| tokens.word(it)), expected.words());
        assert!(words.eq(want.clone()) && tokens.words().eq(want), "{:?}", tokens.source());
    }
}

struct Trickle<'a, I>(&'a [u8], I);

impl<I: Iterator<Item = usize>> Read for Trickle<'_, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.next().unwrap_or(1).clamp(1, buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

/// A reader, however it cuts its bytes, and single lines give what a slice gives.
pub fn drivers_agree(lexer: Lexer, source: &[u8], read_sizes: &[usize]) {
    let mut seen = Seen::default();
    let mut reader = lexer.reader(Trickle(source, read_sizes.iter().copied().cycle()));
    while let Some(batch) = reader.next_batch().unwrap() {
        seen.add(batch);
    }
    let text = String::from_utf8_lossy(source);
    assert_eq!(seen, Seen::of(&lexer.lex_bytes(source)), "reader on {text:?}");

    let (mut seen, mut lines) = (Seen::default(), lexer.lines());
    for line in text.split_inclusive('\n').chain([""]) {
        seen.add(lines.push(line));
    }
    assert_eq!(seen, Seen::of(&lexer.lex(&text)), "lines on {text:?}");
}

/// Recovery equals strict lexing up to the first error, and then gives a whole, balanced stream.
pub fn recovery_is_sound(lexer: Lexer, source: &[u8]) {
    let (strict, recovered) =
        (lexer.recover(false).lex_bytes(source), lexer.recover(true).lex_bytes(source));
    let text = recovered.source();
    assert_eq!(strict.errors().first(), recovered.errors().first(), "{text:?}");
    // A bracket that is never closed is at fault from where it opens.
    let is_unclosed = strict.errors().iter().any(Error::is_incomplete);
    let fault =
        recovered.errors().iter().map(|error| error.span.start).min().filter(|_| is_unclosed);
    let agreed = strict.iter().take_while(|token| {
        fault.is_none_or(|at| token.span().end <= at && !token.kind.name().starts_with("NL"))
    });
    assert!(agreed.clone().eq(recovered.iter().take(agreed.count())), "{text:?}");

    let mut depth = 0_usize;
    for token in &recovered {
        depth += usize::from(token.kind == Kind::INDENT);
        depth =
            depth.checked_sub(usize::from(token.kind == Kind::DEDENT)).expect("a DEDENT too many");
    }
    assert_eq!(depth, 0, "{text:?}");
    assert_eq!(recovered.iter().next_back().map(|token| token.kind), Some(Kind::ENDMARKER));
    let has_error_token = recovered.iter().any(|token| token.kind == Kind::ERRORTOKEN);
    assert!(!has_error_token || !recovered.errors().is_empty(), "{text:?}");
    spans_are_sound(lexer.recover(true), source);
}

/// Both kinds of untokenize give source that lexes back to the same kinds and texts.
/// Returns `false` for a faulty source, of which nothing is promised.
pub fn untokenize_round_trips(lexer: Lexer, source: &str) -> bool {
    let lexer = lexer.input(Input::File);
    let pairs = |tokens: &Tokens| -> Vec<(Kind, String)> {
        tokens.iter().map(|token| (token.kind.generic(), tokens.text(token).to_owned())).collect()
    };
    let tokens = lexer.lex(source);
    if !tokens.errors().is_empty() {
        return false;
    }
    let placed =
        tokens.located().map(|it| (it.token.kind, tokens.text(it.token), it.start..it.end));
    for written in [pylex::untokenize(placed), pylex::untokenize_pairs(pairs(&tokens))] {
        assert_eq!(pairs(&lexer.lex(&written)), pairs(&tokens), "{source:?} became {written:?}");
    }
    true
}

/// Giving tokens their own text changes nothing.
pub fn replacing_is_faithful(lexer: Lexer, source: &[u8]) {
    let tokens = lexer.recover(true).lex_bytes(source);
    let is_text =
        |token: &pylex::Token| token.kind != Kind::ENCODING && !tokens.text(*token).contains('\0');
    let own = tokens.iter().enumerate().filter(|it| is_text(&it.1));
    let texts = own.map(|(index, token)| (index, tokens.text(token)));
    assert_eq!(tokens.replace_in_bytes(texts).as_deref(), Ok(source));
}
