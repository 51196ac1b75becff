//! `pylex grep`. scripts/conform/tools.py holds its classes to a live CPython.
#![cfg(feature = "cli")]

#[path = "support/command.rs"]
mod command;

use command::{Outcome, Project};
use serde_json::json;

const SOURCE: &str = "'a1'\na2 = f'a3{{{a4!r}a5' + 'a6'  # a7\ndef f():\n    '''\n    a8'''\n";

#[test]
fn each_class_has_its_own_matches() {
    let project = Project::with(&[("a.py", SOURCE)]);
    for (args, want) in [
        (r"a\d", "a1 a2 a3 a4 a5 a6 a7 a8"),
        (r"a\d --in name", "a2 a4"),
        (r"a\d --in string", "a3 a5 a6"),
        (r"a\d --in docstring", "a1 a8"),
        (r"a\d --in comment,docstring --in string", "a1 a3 a5 a6 a7 a8"),
        (r"\S+ --in code", "a2 = {a4!r} + def f():"),
        (r"a.* --in name", "a2 a4"),
        (r"^a\d$ --in name", "a2 a4"),
        (r"^\w+ --in code", "a2 def"),
        (r"^f.*$ --in string", "f'a3{{"),
        (r"A2 -i", "a2"),
        (r"f(): -F", "f():"),
        (r"f|a -w --in name", "f"),
    ] {
        let outcome = project.run(&format!("grep -o {args} a.py"));
        assert_eq!(outcome.stdout.replace('\n', " ").trim_end(), want, "{args}");
    }
}

#[test]
fn output_and_status_are_those_of_ripgrep() {
    let project =
        Project::with(&[("a.py", "x\n1\n2\n3\nx = x\n"), ("b.py", "# x\nx"), ("c.py", "")]);
    for (args, want) in [
        ("a.py", "x\nx = x\n"),
        ("-n a.py b.py", "a.py:1:x\na.py:5:x = x\nb.py:2:x\n"),
        ("-l a.py b.py c.py", "a.py\nb.py\n"),
        ("-c a.py b.py c.py", "a.py:2\nb.py:1\n"),
        ("-c a.py", "2\n"),
        ("-l -co a.py", "3\n"),
        ("-o -A1 a.py", "x\n1\n--\nx\nx\n"),
        ("-q a.py missing.py", ""),
        ("-n -C1 -I a.py b.py", "1:x\n2-1\n--\n4-3\n5:x = x\n--\n1-# x\n2:x\n"),
        ("--heading c.py a.py b.py", "a.py\nx\nx = x\n\nb.py\nx\n"),
        (
            "-Hn --color always b.py",
            "\x1B[0m\x1B[35mb.py\x1B[0m:\x1B[0m\x1B[32m2\x1B[0m:\x1B[0m\x1B[1m\x1B[31mx\x1B[0m\n",
        ),
    ] {
        let outcome = project.run(&format!("grep x --in name {args}"));
        assert_eq!((outcome.status, &*outcome.stdout), (0, want), "{args}");
    }
    assert_eq!(project.run("grep x --in string .").parts(), (1, "", ""));
    assert_eq!(project.run("grep x a.py missing.py").status, 2);
    for (pattern, cause) in [("(", "unclosed group"), (r"a\nb", "a match cannot span lines")] {
        let outcome = project.run(&format!("grep {pattern} ."));
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{outcome:?}");
    }
}

#[test]
fn files_are_searched_as_the_compiler_reads_them() {
    let cell = json!({"cell_type": "code", "source": "!é\né"});
    let project = Project::with(&[("bom.py", "\u{FEFF}é\r\n"), ("cr.py", "# é\ré # \x1B\r")]);
    project.write("faulty.py", "print 'é\n(0777 é");
    project.write("latin.py", b"# coding: latin-1\n\xE9\n");
    project.write("n.ipynb", json!({"cells": [cell]}).to_string());
    let want = "./bom.py:1:é\n./cr.py:2:é # \\x1b\n./faulty.py:2:(0777 é\n./latin.py:2:é\n./n.ipynb:cell 1:2:é\n";
    let Outcome { status, stdout, stderr } = project.run("grep -n ^é$ --in name .");
    assert_eq!((status, &*stdout.replace(".\\", "./"), &*stderr), (0, want, ""));
    assert_eq!(project.run("grep -I --in code !é n.ipynb").stdout, "!é\n");
    project.write("bad.py", b"'\xFF'");
    assert_eq!(project.run("grep '.' bad.py").stdout, "'\u{FFFD}'\n");
    assert_eq!(project.run("grep -c --in code ^ latin.py").stdout, "1\n");
    let matches = json!([{"text": "é", "start": [2, 0], "end": [2, 1], "span": [18, 19]}]);
    let record = json!({"path": "latin.py", "line": 2, "text": "é", "matches": matches});
    assert_eq!(project.run("grep é --format jsonl latin.py").records(), [record]);
}

#[test]
fn one_long_line_takes_linear_time() {
    let project = Project::with(&[(
        "a.py",
        &format!("{}f'{}'", "a,'a',".repeat(50_000), "{{".repeat(50_000)),
    )]);
    for args in
        ["a.* --in name", "a.* --in code", "[{] --in string", "x* --in name", "a.*z|a --in name"]
    {
        assert_eq!(project.run(&format!("grep -c {args} a.py")).stdout, "1\n");
    }
}
