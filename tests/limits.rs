//! Huge tokens on a small stack, and the limit on a source's size.

use std::thread;

use pylex::{Kind, Lexer};

const TOKEN_LEN: usize = 10_000_000;

/// Each row is the text before the token, its start, its repeated part, its end, the text after it,
/// and its kind.
fn assert_one_token(rows: &[([&'static str; 5], Kind)]) {
    for &([before, start, unit, end, after], kind) in rows {
        let body = unit.repeat(TOKEN_LEN / unit.len());
        let source = [before, start, &body, end, after].concat();
        let span = before.len()..source.len() - after.len();
        let lex = move || {
            let tokens = Lexer::new().lex(&source);
            assert_eq!(tokens.errors(), []);
            tokens.iter().max_by_key(|token| token.span().len()).unwrap()
        };
        // The name shows which row it was if the stack overflows.
        let name = format!("{before}{start}{unit}...");
        let thread = thread::Builder::new().name(name.clone()).stack_size(256 << 10);
        let token = thread.spawn(lex).unwrap().join().unwrap();
        assert_eq!((token.kind, token.span()), (kind, span), "{name:?}");
    }
}

#[test]
fn huge_names() {
    let rows = [(["", "", "a", "", "\n"], Kind::NAME), (["", "", "aé名", "", "\n"], Kind::NAME)];
    assert_one_token(&rows);
}

#[test]
fn huge_numbers() {
    let rows = [
        ["", "", "1", "", "\n"],
        ["", "", "1_", "1", "\n"],
        ["", "0x", "_f", "", "\n"],
        ["", "1.", "0_", "0e1j", "\n"],
    ];
    assert_one_token(&rows.map(|row| (row, Kind::NUMBER)));
}

#[test]
fn huge_strings() {
    let rows = [
        ["", "'", "a", "'", "\n"],
        ["", "b'", "\\'\\\\", "'", "\n"],
        ["", "'''", "one '' line\n", "'''", "\n"],
    ];
    assert_one_token(&rows.map(|row| (row, Kind::STRING)));
}

#[test]
fn huge_template_text() {
    let rows = [
        (["f'", "", "a\\t", "", "'\n"], Kind::FSTRING_MIDDLE),
        (["f'{a:", "", "x", "", "}'\n"], Kind::FSTRING_MIDDLE),
        (["t'''", "", "one line\n", "", "'''\n"], Kind::TSTRING_MIDDLE),
    ];
    assert_one_token(&rows);
}

#[test]
fn huge_comments_and_indents() {
    let rows = [
        (["", "#", "é ", "", "\n"], Kind::COMMENT),
        (["if a:\n", "", " \t", "", "b\n"], Kind::INDENT),
    ];
    assert_one_token(&rows);
}

#[test]
fn huge_gaps_between_tokens() {
    for unit in [" ", " \t\x0C", "        \\\n"] {
        let source = format!("a{}b\n", unit.repeat(TOKEN_LEN / unit.len()));
        let lex =
            move || Vec::from_iter(pylex::tokenize(&source).unwrap().iter().map(|it| it.kind));
        let kinds =
            thread::Builder::new().stack_size(256 << 10).spawn(lex).unwrap().join().unwrap();
        assert_eq!(kinds, [Kind::NAME, Kind::NAME, Kind::NEWLINE, Kind::ENDMARKER], "{unit:?}");
    }
}

/// Other systems may write the zeros out.
#[cfg(all(unix, feature = "batch"))]
#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(pylex::MAX_SOURCE_LEN as u64 + 1).unwrap();
    let error = pylex::batch::Loader::default().load(file.path()).map(<[u8]>::len).unwrap_err();
    assert_eq!(error.cause.kind(), std::io::ErrorKind::FileTooLarge);
    assert!(error.to_string().contains(&pylex::MAX_SOURCE_LEN.to_string()), "{error}");
}
