//! With recovery, a faulty line costs an error or two and leaves the other lines alone.

use pylex::{Kind, Lexer, Located, MAX_ERRORS, Tokens};

/// Sources in which `@` stands for one statement.
const HOSTS: [&str; 3] = [
    "import os\n@\nname = f'{os.sep!r}'  # it's fine\nprint(name, [\n    1,\n])\n",
    "class A:\n    def f(self):\n        a = 1\n        @\n        return (a,\n  2)\n\nb = 'c'\n",
    "if a:\n    b\n    @\nelse:\n    '''d\n    '''\n",
];

fn other_rows<'a>(tokens: &'a Tokens, row: usize) -> Vec<impl PartialEq + std::fmt::Debug + 'a> {
    let plain = |Located { token, start, end }| (token.kind, tokens.text(token), start, end);
    tokens.located().filter(|it| it.start.row != row).map(plain).collect()
}

fn assert_confined(lines: &[&str]) {
    for (line, host) in lines.iter().flat_map(|line| HOSTS.map(|host| (line, host))) {
        let row = 1 + host.lines().position(|it| it.contains('@')).unwrap();
        let (whole, damaged) = (host.replace('@', "pass"), host.replace('@', line));
        let tokens = Lexer::new().recover(true).lex(&damaged);
        let errors = tokens.errors();
        assert!((1..=2).contains(&errors.len()), "{damaged}{errors:#?}");
        assert!(errors.iter().all(|error| error.line == row), "{damaged}{errors:#?}");
        assert_eq!(errors[0], pylex::tokenize(&damaged).unwrap_err(), "{damaged}");
        let undamaged = pylex::tokenize(&whole).unwrap();
        let (got, want) = (other_rows(&tokens, row), other_rows(&undamaged, row));
        got.iter().zip(&want).for_each(|(got, want)| assert_eq!(got, want, "\n{damaged}"));
        assert_eq!(got.len(), want.len(), "{damaged}");
    }
}

#[test]
fn python_2_lines() {
    assert_confined(&["os.chmod(p, 0777)", "n = 10L", "n = 0xFFL", "s = ur'x'", "s = `x`"]);
}

#[test]
fn ipython_lines() {
    assert_confined(&["!echo don't", "len?", "len??", "!ls $HOME", "%cd C:\\Users"]);
}

#[test]
fn unclosed_brackets() {
    assert_confined(&["f(", "x = [1, 2", "x = {1: (2,", "f(a[0]  # c"]);
}

#[test]
fn unclosed_fields() {
    assert_confined(&["x = f'{a'", "x = f'{a:>4'"]);
}

/// A field may span lines, so CPython's first error comes later, and the tokens before it stand.
#[test]
fn a_field_left_open_runs_to_the_first_error_and_no_further() {
    let tokens = Lexer::new().recover(true).lex("x = f'{a\ny = 1\nif y:\n    z\nw = 2\n");
    assert_eq!(tokens.errors()[0].line, 3);
    let last_line: Vec<_> =
        tokens.located().filter(|it| it.start.row == 5).map(|it| it.token.kind).collect();
    assert_eq!(last_line, [Kind::DEDENT, Kind::NAME, Kind::EQUAL, Kind::NUMBER, Kind::NEWLINE]);
}

#[test]
fn stray_and_wrong_closers() {
    assert_confined(&["f())", "]", "f(a]", "f(a[0)", "f(a])"]);
}

#[test]
fn broken_strings_and_characters() {
    assert_confined(&["x = 'a", "x = f'a", "f('a)", "x = f'}'", "x = “a”", "a\u{a0}= 1", "a\0"]);
}

#[test]
fn faulty_text_becomes_an_error_token() {
    for (source, want) in [
        ("a = 0777 + 1\n", &["0777"][..]),
        ("a = `b`\n", &["`", "`"]),
        ("a = 'b c\nd\n", &["'b c"]),
        ("a)\n", &[")"]),
        ("x = 1 + \\", &["\\"]),
        ("x = 1 + \\\n", &["\\"]),
        ("x = (1 + \\", &["\\"]),
    ] {
        let tokens = Lexer::new().recover(true).lex(source);
        let faulty = tokens.iter().filter(|token| token.kind == Kind::ERRORTOKEN);
        assert_eq!(faulty.map(|token| tokens.text(token)).collect::<Vec<_>>(), want);
    }
}

#[test]
fn every_fault_is_reported() {
    let tokens = Lexer::new().recover(true).lex("a = 0777\nif a:\n    b = 'c\n  d\ne = $\nf(\n");
    let lines: Vec<_> = tokens.errors().iter().map(|error| error.line).collect();
    assert_eq!(lines, [1, 3, 4, 5, 6]);
    assert_eq!(tokens.iter().next_back().unwrap().kind, Kind::ENDMARKER);
}

#[test]
fn the_innermost_unclosed_bracket_comes_first_and_each_comes_once() {
    let tokens = Lexer::new().recover(true).lex("a(\nb[\nc{\nd\n");
    assert_eq!(Vec::from_iter(tokens.errors().iter().map(|error| error.line)), [3, 1, 2]);
    assert_eq!(tokens.iter().filter(|token| token.kind == Kind::NEWLINE).count(), 4);
}

#[test]
fn findings_past_the_cap_are_counted() {
    let source = "$ 1if\n".repeat(MAX_ERRORS + 7);
    let tokens = Lexer::new().recover(true).lex(&source);
    assert_eq!((tokens.errors().len(), tokens.omitted_errors()), (MAX_ERRORS, 7));
    assert_eq!((tokens.warnings().len(), tokens.omitted_warnings()), (MAX_ERRORS, 7));
    assert_eq!(tokens.iter().filter(|it| it.kind == Kind::ERRORTOKEN).count(), MAX_ERRORS + 7);
}

#[test]
fn each_line_that_is_indented_too_deeply_is_an_error() {
    let blocks: String = (0..100).map(|level| " ".repeat(level) + "if 1:\n").collect();
    let source = blocks + &(" ".repeat(100) + "pass\n").repeat(4);
    // A tab anywhere sends all lines down the slower path.
    for tail in ["", "x\t= 1\n"] {
        let source = source.clone() + tail;
        let tokens = Lexer::new().recover(true).lex(&source);
        assert!(tokens.errors().iter().map(|error| error.line).eq(101..=104));
    }
}
