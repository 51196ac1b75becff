//! What is built on tokens, and the smaller ways in. scripts/conform/tools.py compares counts and
//! stripping with a live CPython.

#[path = "support/recorded.rs"]
mod recorded;

use std::io::BufRead;

use pylex::{Kind, Lexer, LineCounts, Located, Mode, Strip, Tokens};

/// Each row is a source and its lines of code, comment, docstring and blank.
fn assert_counts(rows: &[(&str, [usize; 4])]) {
    for (source, want) in rows {
        for mode in Mode::ALL {
            let LineCounts { code, comment, docstring, blank, .. } =
                Lexer::new().mode(mode).lex(source).line_counts();
            assert_eq!(&[code, comment, docstring, blank], want, "{source:?} {mode}");
        }
    }
}

#[test]
fn line_counts() {
    assert_counts(&[
        ("", [0, 0, 0, 0]),
        ("x  # c\n# c\n \t\n\x0C\n  ", [1, 1, 0, 3]),
        ("x\r# c\r\n\r", [1, 1, 0, 1]),
        ("x = '''\n# no comment\n\n'''\n", [4, 0, 0, 0]),
        ("x = [\n  # c\n\n]\n", [2, 1, 0, 1]),
        ("'''a\n\n# b\n'''\n'second'\n", [1, 0, 4, 0]),
        ("async def f():\n  # c\n  ('a'\n   'b')\n", [1, 1, 2, 0]),
        ("class C: '''a\nb'''\n", [1, 0, 1, 0]),
        ("'''a\nb'''; x\n", [1, 0, 1, 0]),
        ("def f():\n  b'a'\ndef g():\n  f'a'\ndef h():\n  'a'.b\nif x:\n  'a'\n", [8, 0, 0, 0]),
    ]);
}

#[test]
fn line_counts_after_a_backslash() {
    assert_counts(&[
        ("x \\\n\n", [1, 0, 0, 1]),
        ("x \\\n# c\n", [1, 1, 0, 0]),
        ("def f(): \\\n  'a'\n", [1, 0, 1, 0]),
        ("'a' \\\n; x\n", [1, 0, 1, 0]),
    ]);
}

fn assert_stripped(what: Strip, rows: &[(&str, &str)]) {
    for (source, want) in rows {
        for mode in Mode::ALL {
            let tokens = Lexer::new().mode(mode).type_comments(true).lex(source);
            assert_eq!(&tokens.stripped(what), want, "{source:?} {mode}");
        }
    }
}

#[test]
fn strip_comments() {
    assert_stripped(
        Strip::Comments,
        &[
            ("x = '#'  # c\r\n  # d\r\n'doc'", "x = '#'\r\n\r\n'doc'"),
            ("#!/bin/python\n# coding: utf-8\n# c\n", "#!/bin/python\n# coding: utf-8\n\n"),
            ("x\n#!no\n# coding: latin-1\n", "x\n\n\n"),
            ("f'''{a # c\n}# text'''\n", "f'''{a \n}# text'''\n"),
        ],
    );
}

#[test]
fn strip_docstrings() {
    assert_stripped(
        Strip::CommentsAndDocstrings,
        &[
            ("'''a\nb'''\nx\n", "\n\nx\n"),
            ("def f():\n  'a'  # c\n  return 'b'\n", "def f():\n\n  return 'b'\n"),
            ("class C:\n  ('a'\n   'b')\nx\n", "class C:\n  pass\n\nx\n"),
            ("def f(): 'a'\n", "def f(): pass\n"),
            ("def f():\n  'a'\n  'b'\n", "def f():\n  pass\n  'b'\n"),
            ("def f():\n  '''a\n'''; x\n", "def f():\n\n  x\n"),
            ("if x:\n  'a'\n", "if x:\n  'a'\n"),
        ],
    );
}

#[test]
fn a_lambda_in_a_return_annotation_does_not_end_the_header() {
    let rows = [("def f() -> lambda: 1: 'doc'\n", "def f() -> lambda: 1: pass\n")];
    assert_stripped(Strip::CommentsAndDocstrings, &rows);
}

/// The error count, and each name with its row and the number of blocks around it.
fn shape(tokens: &Tokens) -> (usize, Vec<(String, usize, usize)>) {
    let (mut names, mut depth) = (Vec::new(), 0);
    for Located { token, start, .. } in tokens.located() {
        match (token.kind, tokens.text(token)) {
            (Kind::INDENT, _) => depth += 1,
            (Kind::DEDENT, _) => depth -= 1,
            (Kind::NAME, name) if name != "pass" => names.push((name.into(), start.row, depth)),
            _ => {}
        }
    }
    (tokens.errors().len(), names)
}

#[test]
fn stripping_leaves_each_name_on_its_row_and_in_its_block() {
    for (name, source) in recorded::cases().iter().filter(|case| case.0.starts_with("tools.")) {
        let tokens = Lexer::new().lex_bytes(source);
        for what in [Strip::Comments, Strip::CommentsAndDocstrings] {
            let stripped = tokens.stripped_bytes(source, what);
            assert_eq!(
                shape(&Lexer::new().lex_bytes(&stripped)),
                shape(&tokens),
                "{name} {what:?}"
            );
        }
    }
}

fn pairs<'a>(tokens: &'a Tokens) -> Vec<(Kind, &'a str)> {
    let in_text = tokens.iter().filter(|token| token.kind != Kind::ENCODING);
    in_text.map(|token| (token.kind, tokens.text(token))).collect()
}

#[test]
fn untokenize_round_trips_every_valid_case() {
    let (mut valid, mut broken, mut faulty) = (Vec::new(), Vec::new(), 0);
    for (name, source) in recorded::cases() {
        let tokens = Lexer::new().lex_bytes(&source);
        if !tokens.errors().is_empty() {
            faulty += 1;
            continue;
        }
        let want = pairs(&tokens);
        let placed =
            tokens.located().map(|it| (it.token.kind, tokens.text(it.token), it.start..it.end));
        let generic = want.iter().map(|&(kind, text)| (kind.generic(), text));
        for written in [pylex::untokenize(placed), pylex::untokenize_pairs(generic)] {
            if pairs(&Lexer::new().lex(&written)) != want {
                broken.push(format!("{name}: {written:?}"));
            }
        }
        valid.push(name);
    }
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(valid.len() > faulty, "{} cases were tried, and {faulty} skipped", valid.len());
    // CPython's own untokenize breaks these two.
    for name in ["reported.braces-after-raw-n", "reported.backslash-indent-flush"] {
        assert!(valid.iter().any(|it| it == name), "{name}");
    }
}

#[test]
fn fstring_spans() {
    for (source, want) in [
        ("'a' + b", &[][..]),
        ("f'' rf'{{é}}' t'{a}'", &["f''", "rf'{{é}}'", "t'{a}'"]),
        ("(f'{f'{a}':{t'{b}'}}')", &["f'{f'{a}':{t'{b}'}}'"]),
        ("f'''a\n{b\n}'''", &["f'''a\n{b\n}'''"]),
        ("f'open\nf'{a}'\n", &["f'{a}'"]),
    ] {
        let tokens = Lexer::new().recover(true).lex(source);
        assert_eq!(tokens.fstring_spans().map(|span| &source[span]).collect::<Vec<_>>(), want);
    }
}

#[test]
fn detect_encoding() {
    for (source, want) in [
        (&b""[..], Ok(("utf-8", false))),
        (b"\xEF\xBB\xBF# coding: UTF_8\n", Ok(("utf-8", true))),
        (b"# -*- coding: Latin-1-unix -*-\n", Ok(("iso-8859-1", false))),
        (b"\n# vim: fileencoding=CP1252\n", Ok(("CP1252", false))),
        (b"x\n# coding: latin-1\n", Ok(("utf-8", false))),
        (b"#\n#\n# coding: latin-1\n", Ok(("utf-8", false))),
        (b"x  # coding: latin-1\n", Ok(("utf-8", false))),
        (b"# coding: nope\n", Err("unknown encoding: nope")),
        (b"\xEF\xBB\xBF# coding: latin-1\n", Err("iso-8859-1 with BOM")),
        (b"\xFF\xFEx\0\n\0", Err("UTF-16")),
    ] {
        match (pylex::detect_encoding(source), want) {
            (Ok(got), Ok(want)) => assert_eq!((got.name(), got.has_bom()), want),
            (Err(got), Err(want)) => assert!(got.to_string().contains(want), "{got}"),
            (got, _) => panic!("{}: {got:?}", source.escape_ascii()),
        }
    }
}

#[test]
fn readline_never_reads_ahead() {
    // Each line, and the tokens that must be out before the next one is asked for.
    let steps: [(&str, &[&str]); 8] = [
        ("if a:\n", &["if", "a", ":", "\n"]),
        ("  b = (1,\n", &["  ", "b", "=", "(", "1", ",", "\n"]),
        ("'''c\n", &[]),
        ("''') + \\\n", &["'''c\n'''", ")", "+"]),
        ("d\n", &["d", "\n"]),
        ("# e\n", &["# e", "\n"]),
        ("f\n", &["", "f", "\n"]),
        ("", &[""]),
    ];
    let source = steps.map(|step| step.0).concat();
    let (mut input, mut lines) = (source.as_bytes(), Lexer::new().lines());
    for (line, want) in steps {
        let batch = lines.next_batch(|buffer| input.read_line(buffer)).unwrap().unwrap();
        assert_eq!(batch.iter().map(|it| batch.text(it)).collect::<Vec<_>>(), want, "{line:?}");
    }
    assert!(lines.next_batch(|_| panic!("read past the end")).unwrap().is_none());
}

#[test]
fn strip_keeps_the_comments_that_a_file_needs() {
    let block = "# /// script\n# dependencies = ['a']\n#\n# ///\n";
    let in_value = "f\"\"\"{f\"{x # c\n=}\"=}\"\"\"\n";
    let shebangs = "#!/usr/bin/env nix-shell\n#!nix-shell -i python\n";
    assert_stripped(
        Strip::Comments,
        &[
            (&format!("# a\n{block}# b\nx\n"), &format!("\n{block}\nx\n")),
            ("# /// script\r\n# a\r\n# ///\r\n", "# /// script\r\n# a\r\n# ///\r\n"),
            ("# /// script\n# never closed\nx\n# ///\n", "\n\nx\n\n"),
            ("x  # /// script\n# a\n# ///\n", "x\n\n\n"),
            (&format!("{shebangs}# a\n"), &format!("{shebangs}\n")),
            (in_value, in_value),
            ("t'''{f'{x # c\n}'}'''\n", "t'''{f'{x # c\n}'}'''\n"),
            ("f'''{d['k'] # c\n=}'''\n", "f'''{d['k'] \n=}'''\n"),
        ],
    );
}

#[test]
fn a_backslash_that_ends_a_comment_joins_nothing() {
    let source = "def f():  # C:\\\n\t\"\"\"a\n\tb\"\"\"; x = 1\n\ty = 2\n";
    assert_stripped(Strip::CommentsAndDocstrings, &[(source, "def f():\n\n\tx = 1\n\ty = 2\n")]);
}

#[test]
fn strip_keeps_the_shift_state_of_iso_2022_jp() {
    let cookie = &b"# coding: iso2022_jp\n"[..];
    for (body, want) in [
        (&b"\x1B$BL>\x1B(B # \x1B$BCm\x1B(B\n"[..], &b"\x1B$BL>\x1B(B\n"[..]),
        (b"# \x1B$BCm\x1B(J\n'\\'\n", b"\x1B(J\n'\\'\n"),
    ] {
        let source = [cookie, body].concat();
        let stripped = Lexer::new().lex_bytes(&source).stripped_bytes(&source, Strip::Comments);
        assert_eq!(stripped, [cookie, want].concat());
    }
}

#[test]
fn compact_stripping_drops_only_the_lines_that_it_empties() {
    let block = "# /// script\n# coding: x\n# ///\n";
    for (source, want) in [
        ("# a\r\n\r\n  # b\rx  # c\n# d", "\r\nx\n"),
        ("\u{FEFF}# a\nx\n", "\u{FEFF}x\n"),
        ("def f():\n  '''a\n\n  '''  # b\n  x\n", "def f():\n  x\n"),
        ("def f():\n  '''a\n  ''' \nx\n", "def f():\n  pass \nx\n"),
        ("def f():\n  '''a\n  '''; x\n", "def f():\n  x\n"),
        ("class A: '''a\n'''; x\n", "class A: x\n"),
        ("x = 1 \\\n# a\ny\n", "x = 1 \\\n\ny\n"),
        ("x = 1 # \\\n# a\ny\n", "x = 1\ny\n"),
        ("f'{x\n# a\n=}'\n", "f'{x\n\n=}'\n"),
        (&format!("# a\n# b\n{block}"), &format!("\n{block}")),
    ] {
        for mode in Mode::ALL {
            let tokens = Lexer::new().mode(mode).lex_bytes(source.as_bytes());
            let got = tokens.stripped(Strip::CommentsAndDocstrings.compact(true));
            assert_eq!(got, want, "{source:?} {mode}");
        }
    }
}

#[test]
fn bytes_of_comments_and_docstrings() {
    let source = "#é\ndef f():  # a\r\n  ('b' # c\n  r'''d\r\n''')\n  '#'\n  f'{x # e\n}'";
    for mode in Mode::ALL {
        let counts = Lexer::new().mode(mode).lex(source).line_counts();
        assert_eq!((counts.comment_bytes, counts.docstring_bytes), (12, 13), "{mode}");
    }
}

#[test]
fn replacing_keeps_doubled_braces_whole() {
    let tokens = pylex::tokenize("f'a{{b}}{x}'").unwrap();
    for (texts, want) in
        [(["A{", "B}"], "f'A{{B}}{x}'"), (["", ""], "f'{x}'"), (["{{", "{y}"], "f'{{{y}{x}'")]
    {
        assert_eq!(tokens.replace([1, 2].into_iter().zip(texts)).unwrap(), want);
    }
}

#[test]
fn replacing_says_what_it_cannot_do() {
    let tokens = Lexer::new().lex_bytes(b"# coding: latin-1\nx = '\xE9'\r\n");
    let replace =
        |index, text| tokens.replace_in_bytes([(index, text)]).map_err(|it| it.to_string());
    assert_eq!(replace(3, "ü").unwrap(), b"# coding: latin-1\n\xFC = '\xE9'\r\n");
    assert_eq!(
        replace(3, "π").unwrap_err(),
        "the encoding iso-8859-1 cannot hold 'π', in the text for token 3"
    );
    assert_eq!(replace(0, "").unwrap_err(), "the ENCODING token cannot be replaced");
    assert_eq!(replace(8, "").unwrap_err(), "there is no token 8");
    let faulty = Lexer::new().lex_bytes(b"# coding: latin-1\n$\xE9");
    assert_eq!(faulty.replace([(1, "")]), Err(pylex::EditError::Partial));
}

#[test]
fn options_and_the_source_can_be_read_back() {
    let lexer = Lexer::new().input(pylex::Input::Cell).max_level(pylex::Level::Dfa);
    assert_eq!((lexer.get_input(), lexer.get_max_level()), (pylex::Input::Cell, pylex::Level::Dfa));
    let outlives_tokens = lexer.lex_bytes(b"x").borrowed_source();
    assert_eq!(outlives_tokens, Some("x"));
    assert_eq!(lexer.lex_bytes(b"# coding: latin-1\n\xE9").borrowed_source(), None);
}
