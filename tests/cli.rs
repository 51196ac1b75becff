//! What each subcommand prints, end to end.

#![cfg(feature = "cli")]

#[path = "support/command.rs"]
mod command;
#[path = "support/recorded.rs"]
mod recorded;

use serde_json::{Value, json};

use command::{Outcome, Project};
use recorded::{expected, text};

fn pipe(args: &str, input: &str) -> Outcome {
    Project::with(&[]).pipe(args, input)
}

#[test]
fn tokens_prints_what_the_tokenize_module_prints() {
    for (target, want) in recorded::expected("listings") {
        let source = text(&want["source"]);
        let args: Vec<_> = want["args"].as_array().unwrap().iter().map(text).collect();
        let args = format!("tokens --python {target} {}", args.join(" "));
        let got = Project::with(&[("a.py", source)]).pipe(&args, source);
        assert_eq!(got.stdout, text(&want["stdout"]), "{args} on {source:?}");
        assert_eq!(got.status, want["status"], "{args} on {source:?}");
    }
}

#[test]
fn a_record_has_spans_keywords_and_the_encoding() {
    let project = Project::with(&[]);
    project.write("a.py", b"# coding: latin-1\n\xE9 if match)\n");
    let outcome = project.run("tokens --format jsonl --kind NAME a.py");
    let name = |text: &str, start: usize, end: usize, keyword: Option<&str>| {
        json!({
            "type": "NAME", "text": text, "start": [2, start], "end": [2, end],
            "span": [18 + start, 18 + end], "keyword": keyword,
        })
    };
    let want = json!({
        "path": "a.py",
        "encoding": "iso-8859-1",
        "tokens": [name("é", 0, 1, None), name("if", 2, 4, Some("hard")), name("match", 5, 10, Some("soft"))],
        "errors": [{"class": "SyntaxError", "message": "unmatched ')'", "line": 2, "offset": 11, "end_line": 2, "end_offset": 11}],
        "warnings": [],
    });
    assert_eq!((outcome.status, outcome.records()), (1, vec![want]));
}

#[test]
fn options_choose_the_tokens() {
    for (args, source, status, want) in [
        ("", "a+1 #c\n", 0, "ENCODING NAME OP NUMBER COMMENT NEWLINE ENDMARKER"),
        ("-e --mode parser", "a+1 #c\n", 0, "NAME PLUS NUMBER NEWLINE ENDMARKER"),
        ("--kind comment,OP -e", "a+(1) #c\n", 0, "PLUS LPAR RPAR COMMENT"),
        ("--kind LPAR", "a+(1)\n", 0, "OP"),
        ("", "a 012\n", 1, "ENCODING NAME"),
        ("--mode tokenize", "012\n", 0, "ENCODING NUMBER NEWLINE ENDMARKER"),
        ("--recover", "012\n", 1, "ENCODING ERRORTOKEN NEWLINE ENDMARKER"),
        ("--python 3.13 -k NAME,TSTRING_START", "t''\n", 0, "NAME"),
        ("-k NAME,TSTRING_START", "t''\n", 0, "TSTRING_START"),
        ("--mode parser --type-comments -k TYPE_COMMENT", "a # type: b\n", 0, "TYPE_COMMENT"),
    ] {
        let outcome = pipe(&format!("tokens --format jsonl {args} -"), source);
        let tokens = outcome.records()[0]["tokens"].take();
        let kinds: Vec<_> = tokens.as_array().unwrap().iter().map(|it| text(&it["type"])).collect();
        assert_eq!((outcome.status, &*kinds.join(" ")), (status, want), "{args}");
    }
}

#[test]
fn tokens_of_many_files_name_their_file() {
    let project = Project::with(&[("a.py", "x # one\n"), ("b.py", "'\n"), ("c.py", "\n# two\n")]);
    let outcome = project.run("tokens --kind COMMENT a.py b.py c.py");
    let words: Vec<_> = outcome.stdout.split_whitespace().collect();
    assert_eq!(words.join(" "), "a.py:1,2-1,7: COMMENT '# one' c.py:2,0-2,5: COMMENT '# two'");
    assert!(outcome.status == 1 && outcome.stderr.starts_with("b.py:1:1: "), "{outcome:?}");
}

#[test]
fn check_shows_the_line_a_caret_and_the_opener() {
    let want = "\
<stdin>:2:9: error: closing parenthesis ']' does not match opening parenthesis '(' on line 1
  1 | x = (1,
    |     - opened here
  2 |     '名前']
    |           ^

";
    let outcome = pipe("check -", "x = (1,\n    '名前']\n");
    assert_eq!(outcome.parts(), (1, want, "Checked 1 file: 1 error.\n"));
}

#[test]
fn check_in_one_line_each() {
    let (closer, number) = ("<stdin>:1:2: error: unmatched ')'\n", "invalid decimal literal\n");
    for (args, source, status, want) in [
        ("--stage tokens", "x = = 1\n", 0, String::new()),
        ("", "a)\n1_\n", 1, closer.into()),
        ("--recover", "a)\n1_\n", 1, format!("{closer}<stdin>:2:2: error: {number}")),
        ("", "1if a else b\n", 0, format!("<stdin>:1:1: warning: {number}")),
    ] {
        let outcome = pipe(&format!("check --format concise {args} -"), source);
        assert_eq!(outcome.parts(), (status, &*want, ""), "{source:?}");
    }
}

#[test]
fn ast_prints_what_the_ast_module_prints() {
    let (project, mut skipped) = (Project::with(&[]), 0);
    for (target, want) in expected("dumps") {
        let (options, source) = (text(&want["options"]), text(&want["source"]));
        let outcome = project.pipe(&format!("ast --python {target} {options}"), source);
        match text(&want["text"]) {
            "" => skipped += 1,
            printed => assert_eq!(outcome.parts(), (0, printed, ""), "{target} {options}"),
        }
    }
    assert_eq!(skipped, 2, "only 3.12 and 3.13 lack an option");
}

#[test]
fn ast_prints_only_the_error_of_a_faulty_file() {
    let outcome = Project::with(&[("a.py", "x = 1\ny = = 2\n")]).run("ast a.py");
    assert_eq!(outcome.parts(), (1, "", "a.py:2:5: error: invalid syntax\n"));
}

#[test]
fn each_stage_checks_more() {
    let project =
        Project::with(&[("a.py", "x = = 1\n"), ("b.py", "  x\n"), ("c.py", "x = 0777\n")]);
    project.write("d.py", "type A[T = int] = T\n");
    project.write("e.py", "return\n");
    let lines = |options: &str| {
        let records = project.run(&format!("check --format jsonl {options} .")).records();
        Vec::from_iter(
            records
                .iter()
                .map(|it| format!("{} {}", it["errors"][0]["class"], it["errors"][0]["offset"])),
        )
    };
    assert_eq!(["--stage tokens", "--mode tokenize", ""].map(|it| lines(it).len()), [1, 0, 4]);
    assert_eq!(
        lines("--stage parse"),
        [r#""SyntaxError" 5"#, r#""IndentationError" 2"#, r#""SyntaxError" 5"#]
    );
    assert_eq!(lines("--stage parse --python 3.12").len(), 4);
    assert_eq!(project.run("check --stage parse --mode tokenize .").status, 2);
}

#[test]
fn check_as_records() {
    let project =
        Project::with(&[("a.py", "x\n"), ("b.py", "1if a else b\nif a:\n\tb\n        c\n")]);
    let outcome = project.run("check --format jsonl .");
    assert_eq!((outcome.status, &*outcome.paths()), (1, "b.py"));
    let record = &outcome.records()[0];
    assert_eq!(record["errors"][0]["class"], "TabError");
    assert_eq!(record["warnings"][0]["class"], "SyntaxWarning");
}

#[test]
fn a_diagnostic_on_a_huge_line_is_short() {
    let half = "a".repeat(5_000_000);
    let outcome = pipe("check -", &format!("'{half}' $ '{half}'\n"));
    assert!(outcome.stdout.len() < 500, "{} bytes", outcome.stdout.len());
    assert!(
        outcome.stdout.starts_with("<stdin>:1:5000004: ") && outcome.stdout.contains("a' $ 'a")
    );
}

#[test]
fn diagnostics_hold_no_raw_control_characters() {
    for source in ["'\x1B[2J\x07\u{9b}\u{202e}\x7F' $\r\n", "a\x1Bb\n", "a\0\n", "(\x0C'\x08',\r]"]
    {
        for args in ["check -", "check --recover -", "tokens --recover", "stats -", "strip -"] {
            let Outcome { status, stdout, stderr } = pipe(args, source);
            let is_raw = |it: char| it != '\n' && (it.is_control() || it == '\u{202e}');
            let shown = stdout + &stderr;
            assert!(status == 1 && !shown.contains(is_raw), "{args}: {shown:?}");
        }
    }
}

#[test]
fn colour_honours_the_environment() {
    for (args, variables, is_coloured) in [
        ("", &[][..], false),
        ("", &["CLICOLOR_FORCE"], true),
        ("", &["CLICOLOR_FORCE", "NO_COLOR"], false),
        ("--color always", &["NO_COLOR"], true),
        ("--color never", &["CLICOLOR_FORCE"], false),
    ] {
        let project = Project::with(&[]);
        let mut command = project.command(&format!("check {args} -"));
        let outcome = Outcome::of(command.envs(variables.iter().map(|name| (name, "1"))), "$\n");
        assert_eq!(outcome.stdout.contains('\x1B'), is_coloured, "{args} {variables:?}");
    }
}

#[test]
fn stats_in_total_and_per_file() {
    let project = Project::with(&[("a.py", "'''a\nb\n'''\n# c\n\n\nx\n"), ("b.py", "0777\n# c\n")]);
    let keys = ["files", "tokens", "lines", "code", "comment", "docstring", "blank"];
    let (a, b, total) = ([1, 10, 7, 1, 1, 3, 2], [1, 6, 2, 1, 1, 0, 0], [2, 16, 9, 2, 2, 3, 2]);
    for (args, want) in [("", vec![total]), ("--per-file", vec![a, b])] {
        let outcome = project.run(&format!("stats --format jsonl {args} ."));
        let counts = |record: &Value| keys.map(|key| record[key].as_u64().unwrap());
        assert_eq!(outcome.records().iter().map(counts).collect::<Vec<_>>(), want);
        assert!(outcome.status == 1 && outcome.stderr.contains("b.py:1:1: "), "{outcome:?}");
    }
    let table = project.run("stats --per-file a.py b.py").stdout;
    let rows = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
    let header = keys.join(" ") + " comment_bytes docstring_bytes path";
    let want = [
        &header,
        "1 10 7 1 1 3 2 3 10 a.py",
        "1 6 2 1 1 0 0 3 0 b.py",
        "2 16 9 2 2 3 2 6 10 total",
    ];
    assert_eq!(rows.collect::<Vec<_>>(), want);
}

#[test]
fn stats_for_each_folder_down_to_a_depth() {
    let names = ["top.py", "p/a.py", "p/q/b.py", "p/q/r/c.py", "p/s/d.py"];
    let project = Project::with(&names.map(|name| (name, "x\n")));
    for (args, paths, files) in [
        ("0 p", "p", &[4][..]),
        ("1 p top.py", "p p/q p/s top.py", &[4, 2, 1, 1]),
        ("2 .", ". p p/q p/s", &[5, 4, 2, 1]),
        ("9 p/q", "p/q p/q/r", &[2, 1]),
    ] {
        let outcome = project.run(&format!("stats --format jsonl --depth {args}"));
        let counts =
            Vec::from_iter(outcome.records().iter().map(|it| it["files"].as_i64().unwrap()));
        assert_eq!((&*outcome.paths(), &*counts), (paths, files), "{args}");
    }
}

#[test]
fn strip_keeps_the_shebang_the_encoding_and_the_line_ends() {
    let project = Project::with(&[]);
    let head = &b"#!/bin/python\r\n# coding: latin-1\r\n"[..];
    project.write("a.py", [head, b"'d\xE9'\r\nx = '\xE9'  # \xE9\r\n"].concat());
    for (args, want) in [
        ("strip a.py", &b"'d\xE9'\r\nx = '\xE9'\r\n"[..]),
        ("strip --docstrings a.py", b"\r\nx = '\xE9'\r\n"),
    ] {
        let output = project.command(args).output().unwrap();
        assert_eq!((output.status.code(), output.stdout), (Some(0), [head, want].concat()));
    }
}

#[test]
fn strip_prints_nothing_of_a_faulty_file() {
    let outcome = pipe("strip -", "a # c\nb)\n");
    assert_eq!(outcome.parts(), (1, "", "<stdin>:2:2: error: unmatched ')'\n"));
}

#[test]
fn help_version_and_completions() {
    for (args, want) in [
        ("--version", concat!("pylex ", env!("CARGO_PKG_VERSION"))),
        ("--help", "Examples:"),
        ("tokens --help", "Examples:"),
        ("check --help", "would compile it"),
        ("completions bash", "--docstrings"),
        ("completions zsh", "#compdef pylex"),
        ("completions fish", "complete -c pylex"),
    ] {
        let outcome = pipe(args, "");
        assert!(outcome.status == 0 && outcome.stdout.contains(want), "{args}: {outcome:?}");
    }
}

#[test]
fn a_usage_error_names_its_cause() {
    for (args, want) in [
        ("", "Usage"),
        ("check", "PATH"),
        ("tokens --python 3.11", "3.12"),
        ("tokens --kind WORD", "COMMENT"),
        ("tokens --type-comments", "mode parser"),
        ("check -j0 .", "--threads"),
        ("check --exclude {a .", "{a"),
    ] {
        let outcome = pipe(args, "");
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{args}");
        assert!(outcome.stderr.contains(want), "{args}: {outcome:?}");
    }
}

#[test]
fn the_pre_commit_hook_runs_check() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/.pre-commit-hooks.yaml");
    let hooks = std::fs::read_to_string(path).expect(path);
    let args = hooks.lines().find_map(|line| line.trim().strip_prefix("entry: pylex ")).unwrap();
    let project = Project::with(&[("good.py", "x\n"), ("bad.py", "'\n")]);
    let status = |name| project.run(&format!("{args} {name}")).status;
    assert_eq!((status("good.py"), status("bad.py")), (0, 1));
    project.write("-x.py", "'\n");
    assert_eq!((status("--python 3.12 good.py -x.py"), status("-- -x.py")), (1, 1));
}

#[test]
fn findings_past_the_cap_are_counted() {
    // The longer one is lexed as it streams by.
    for padding in [0, 500] {
        let source = format!("$ #{}\n", "c".repeat(padding)).repeat(3000);
        let text = pipe("check --recover --format concise -", &source).stdout;
        assert_eq!(text.lines().count(), pylex::MAX_ERRORS + 1);
        assert!(text.ends_with("<stdin>: 2000 more errors are not shown\n"));
        let record = &pipe("check --recover --format jsonl -", &source).records()[0];
        assert_eq!(
            (record["errors"].as_array().unwrap().len(), &record["omitted_errors"]),
            (1000, &json!(2000))
        );
    }
}

#[test]
fn a_finding_names_its_targets_if_there_are_several() {
    let source = "type A[T = int] = t''\nreturn\n";
    let want = "\
<stdin>:1:8: error: invalid syntax. Maybe you meant '==' or ':=' instead of '='? [Python 3.12]
<stdin>:2:1: error: 'return' outside function [Python 3.14, 3.15]
";
    let targets = "--python 3.15 --python 3.12 --python 3.14 --python 3.12";
    assert_eq!(pipe(&format!("check --format concise {targets} -"), source).parts(), (1, want, ""));
    let records = pipe(&format!("check --format jsonl {targets} -"), source).records();
    assert_eq!(records[0]["errors"][1]["targets"], json!(["3.14", "3.15"]));
}

#[test]
fn annotations_for_github() {
    let project =
        Project::with(&[("a,b.py", "f(a\n  b)\n"), ("c.py", "1 is '%'\n"), ("d.py", "del 1\n")]);
    let want = "\
::error title=SyntaxError,file=a%2Cb.py,line=1,endLine=2::./a,b.py:1:3: invalid syntax. Perhaps you forgot a comma?
::warning title=SyntaxWarning,file=c.py,line=1,col=1,endColumn=1::./c.py:1:1: \"is\" with 'int' literal. Did you mean \"==\"?
::error title=SyntaxError,file=d.py,line=1,col=5,endColumn=6::./d.py:1:5: cannot delete literal
";
    assert_eq!(project.run("check --format github .").stdout.replace('\\', "/"), want);
}

#[test]
fn carets_underline_the_whole_range() {
    let want = "\
<stdin>:1:6: error: invalid syntax. Perhaps you forgot a comma?
  1 | x = [a + 1
    |      ^^^^^
  3 |      b, c]
    |      ^

";
    assert_eq!(pipe("check -", "x = [a + 1\n\n     b, c]\n").stdout, want);
}

#[test]
fn outline_lists_what_parses() {
    let source = "import a.b as c\nclass D:\n @e(1)\n async def f(s):\n  'G.'\n  print 1\n  from .. import h\n";
    let rows = "\
<stdin>:1: import a.b as c
<stdin>:2: class D
<stdin>:4: async def D.f
<stdin>:7: from .. import h  # in D.f
";
    let [strict, recovered] = ["", "--recover"].map(|it| pipe(&format!("outline {it} -"), source));
    assert_eq!((strict.status, &*strict.stdout, &*recovered.stdout), (1, "", rows));
    assert!(strict.stderr.contains("Missing parentheses") && strict.stderr == recovered.stderr);

    let record = &pipe("outline --recover --format jsonl -", source).records()[0];
    let want = json!({
        "kind": "async def", "name": "f", "qualified_name": "D.f", "decorators": ["e(1)"],
        "docstring": "G.", "line": 4, "end_line": 7, "span": [33, source.len() - 1], "parent": "D",
    });
    assert_eq!((&record["definitions"][1], &record["errors"][0]["line"]), (&want, &json!(6)));
}
