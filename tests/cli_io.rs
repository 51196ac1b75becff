//! Which files the command reads, and how it bears bad input and output, end to end.

#![cfg(feature = "cli")]

#[path = "support/command.rs"]
mod command;

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::thread;

use command::{Outcome, Project};

const LIST: &str = "stats --per-file --format jsonl";

#[test]
fn folders_yield_python_files_in_order() {
    let project = Project::with(&[(".gitignore", "built/\n"), ("sub/.gitignore", "*_pb.py\n")]);
    for name in "z.py a.pyi b.pyw c.txt .venv/d.py built/e.py sub/f.py sub/g_pb.py".split(' ') {
        project.write(name, "x\n");
    }
    let rows = [
        (".", "a.pyi b.pyw sub/f.py z.py"),
        ("--hidden .", ".venv/d.py a.pyi b.pyw sub/f.py z.py"),
        ("--no-ignore .", ".venv/d.py a.pyi b.pyw built/e.py sub/f.py sub/g_pb.py z.py"),
        ("--exclude sub --exclude *.pyi .", "b.pyw z.py"),
        ("--include *.txt --include f.py .", "c.txt sub/f.py"),
        ("z.py sub - a.pyi", "z.py sub/f.py - a.pyi"),
        ("--exclude *.py c.txt built/e.py", "c.txt built/e.py"),
        (".venv", ".venv/d.py"),
    ];
    for is_repository in [false, true] {
        if is_repository {
            project.write(".git/HEAD", "");
        }
        for (args, want) in rows {
            let outcome = project.run(&format!("{LIST} {args}"));
            assert_eq!((outcome.status, &*outcome.paths()), (0, want), "{args} {is_repository}");
        }
    }
}

#[test]
fn a_repositorys_gitignore_holds_in_its_subfolders() {
    let files = [(".git/HEAD", ""), (".gitignore", "b.py\n"), ("s/a.py", ""), ("s/b.py", "")];
    assert_eq!(Project::with(&files).run(&format!("{LIST} s")).paths(), "s/a.py");
}

#[test]
fn a_folder_beside_the_repository_keeps_its_own_gitignore() {
    let files = [
        ("repo/.git/HEAD", ""),
        ("other/.gitignore", "a.py"),
        ("other/a.py", ""),
        ("other/b.py", ""),
    ];
    assert_eq!(Project::with(&files).run("tokens --format jsonl repo/../other").records().len(), 1);
}

#[test]
fn standard_input_is_read_only_once() {
    let outcome = Project::with(&[]).pipe("stats - -", "x\n");
    assert_eq!(outcome.parts(), (2, "", "pylex: standard input can be read only once\n"));
}

#[test]
fn a_closed_pipe_hides_no_earlier_trouble() {
    let project = Project::with(&[("long.py", &"x\n".repeat(100_000))]);
    let mut child = project.command("tokens missing.py long.py").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn output_is_the_same_for_any_thread_count() {
    let project = Project::with(&[]);
    for index in 0..120 {
        // The large files finish after those that follow them.
        let body = "x = 1\n".repeat(if index % 40 == 0 { 3000 } else { index % 5 });
        project.write(format!("{}/{index}.py", index % 7), body + ["", "$\n", "(\n"][index % 3]);
    }
    for args in ["tokens", "tokens --format jsonl", "check", "stats --per-file"] {
        let serial = project.run(&format!("{args} -j1 ."));
        assert!(serial.status == 1 && serial.stdout.lines().count() >= 120, "{args}");
        for threads in ["", "-j2", "-j9"] {
            assert!(project.run(&format!("{args} {threads} .")) == serial, "{args} {threads}");
        }
    }
}

#[test]
fn a_folder_that_yields_nothing_is_trouble_with_its_cause() {
    let project = Project::with(&[(".git/HEAD", ""), ("venv/.gitignore", "*"), ("docs/a.txt", "")]);
    for name in ["src/a.py", "venv/lib/a.py", "tools/.old/a.py", "pkg/gen/a.py"] {
        project.write(name, "x\n");
    }
    for (args, cause) in [
        ("venv/lib", ".gitignore"),
        ("docs", "no Python files"),
        ("tools", "hidden folder"),
        ("pkg --exclude gen", "glob gen"),
        ("pkg/gen --exclude pkg", "glob pkg"),
        ("pkg --include src/", "no glob to include"),
    ] {
        for command in ["tokens", "check", "stats"] {
            let Outcome { status, stderr, .. } = project.run(&format!("{command} src {args}"));
            assert!(status == 2 && stderr.contains(cause), "{command} {args}: {stderr}");
        }
    }
}

#[test]
fn no_ignore_file_counts_that_is_not_the_projects() {
    let names =
        [".ignore", ".gitignore", "git/ignore", ".config/git/ignore", "repo/.git/info/exclude"];
    let project = Project::with(&names.map(|name| (name, "*.py\n")));
    project.write("repo/src/a.py", "x\n");
    for folder in ["repo", "repo/src"] {
        assert_eq!(project.run(&format!("{LIST} {folder}")).paths(), "repo/src/a.py");
    }
}

#[test]
fn globs_may_be_written_as_paths() {
    let project = Project::with(&[]);
    for name in ["pkg/a.py", "pkg/vendor/b.py", "pkg/web3.py/README.md", "src/c.py"] {
        project.write(name, "x\n");
    }
    let absolute = format!("--exclude {} pkg", project.path("pkg/vendor").display());
    for (args, want) in [
        ("--exclude pkg/vendor pkg", "pkg/a.py"),
        ("--exclude /vendor pkg", "pkg/a.py"),
        ("--exclude ./pkg/vendor/ pkg", "pkg/a.py"),
        ("--exclude src/../pkg/*/b.py pkg", "pkg/a.py"),
        (&absolute, "pkg/a.py"),
        ("--exclude ./src .", "pkg/a.py pkg/vendor/b.py"),
        ("--include *.py pkg", "pkg/a.py pkg/vendor/b.py"),
        ("--include pkg/vendor pkg", "pkg/vendor/b.py"),
        ("--include *.py --include !src/ .", "pkg/a.py pkg/vendor/b.py"),
        ("--include !pkg/ .", "src/c.py"),
    ] {
        assert_eq!(project.run(&format!("{LIST} {args}")).paths(), want, "{args}");
    }
}

#[test]
fn a_closed_pipe_hides_no_later_error() {
    let noisy = "1if a else b\n".repeat(900);
    let project = Project::with(&[("a.py", &noisy), ("b.py", &noisy), ("z.py", "$\n")]);
    for args in ["check", "tokens", "stats", "stats --per-file"] {
        let mut child = project.command(&format!("{args} -j1 .")).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(1), "{args}");
    }
}

#[test]
fn a_codec_that_only_python_has_is_trouble() {
    let project = Project::with(&[("a.py", "# coding: utf-7\nx\n")]);
    assert_one_message(&project, "a.py", 2, &["a.py", "utf-7", "Python can"]);
}

/// Runs over `paths` and then a good file, which must still be reached.
fn assert_one_message(project: &Project, paths: &str, status: i32, words: &[&str]) {
    let outcome = project.pipe(&format!("{LIST} {paths} -"), "x\n");
    assert!(outcome.paths().ends_with('-'), "{outcome:?}");
    assert_eq!((outcome.status, outcome.stderr.lines().count()), (status, 1), "{outcome:?}");
    assert!(words.iter().all(|word| outcome.stderr.contains(word)), "{outcome:?}");
}

#[test]
fn braces_in_a_gitignore_are_no_choice() {
    let project = Project::with(&[(".gitignore", "{a,b}.py\n"), ("a.py", ""), ("{a,b}.py", "")]);
    assert_eq!(project.run("tokens --format jsonl .").paths(), "a.py");
}

#[test]
fn a_missing_file_is_trouble() {
    assert_one_message(&Project::with(&[]), "gone.py", 2, &["gone.py"]);
    assert_eq!(Project::with(&[("bad.py", "$")]).run("check gone.py bad.py").status, 2);
}

#[test]
fn a_binary_file_is_a_lexical_error() {
    for (bytes, cause) in [
        (&b"\x7FELF\x02\x01\x01\0\0\0\n\0\0"[..], "null bytes"),
        (b"\x89PNG\r\n\x1A\n", "0x89"),
        (b"\xFF\xFEx\0\n\0", "UTF-16"),
    ] {
        let project = Project::with(&[]);
        project.write("blob.py", bytes);
        assert_one_message(&project, ".", 1, &["blob.py", cause]);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let project = Project::with(&[("a.py", &"x = 1  # c\n".repeat(50_000))]);
    for args in ["tokens a.py", "tokens --format jsonl a.py a.py", "strip a.py"] {
        let mut child = project.command(args).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{args}");
    }
}

#[test]
fn long_standard_input_gives_what_the_file_gives() {
    let source = format!("é = '''{}\n'''\n", "a".repeat(200)).repeat(12_000) + "(1,\n 2]\n";
    let project = Project::with(&[("a.py", &source)]);
    for args in ["tokens --format jsonl", "check", "stats --format jsonl"] {
        let (piped, named) =
            (project.pipe(&format!("{args} -"), &source), project.run(&format!("{args} a.py")));
        let renamed = piped.stdout.replace("<stdin>", "a.py").replace("\"-\"", "\"a.py\"");
        assert!(piped.status == 1 && renamed == named.stdout, "{args}");
    }
}

#[test]
fn long_standard_input_is_printed_before_it_ends() {
    let project = Project::with(&[]);
    let mut child = project.command("tokens").spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (printed, has_printed) = mpsc::channel();
    let reader = thread::spawn(move || {
        BufReader::new(stdout).lines().inspect(|_| _ = printed.send(())).count()
    });
    let (piece, mut pieces) = (format!("#{}\n", "c".repeat(998)).repeat(100), 0);
    while has_printed.try_recv().is_err() {
        assert!(pieces < 300, "no output after 30 MB");
        stdin.write_all(piece.as_bytes()).unwrap();
        pieces += 1;
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
    assert_eq!(reader.join().unwrap(), pieces * 200 + 1);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn an_unreadable_file_is_trouble() {
        let project = Project::with(&[("secret.py", "x\n")]);
        fs::set_permissions(project.path("secret.py"), Permissions::from_mode(0o000)).unwrap();
        // Root reads it all the same.
        if fs::read(project.path("secret.py")).is_ok() {
            return assert_eq!(project.run("check .").status, 0);
        }
        assert_one_message(&project, ".", 2, &["secret.py", "denied"]);
    }

    #[test]
    fn a_dangling_or_looping_link_is_trouble() {
        for target in ["gone.py", "link.py"] {
            let project = Project::with(&[]);
            symlink(target, project.path("link.py")).unwrap();
            assert_one_message(&project, ".", 2, &["link.py"]);
        }
    }

    #[test]
    fn pipes_devices_and_links_to_folders_are_skipped() {
        let project = Project::with(&[("a.py", "x\n")]);
        assert!(Command::new("mkfifo").arg(project.path("pipe.py")).status().unwrap().success());
        for (target, name) in
            [("/dev/null", "dev.py"), (".", "up"), (".", "up.py"), ("a.py", "b.py")]
        {
            symlink(target, project.path(name)).unwrap();
        }
        let outcome = project.run(&format!("{LIST} ."));
        assert_eq!((outcome.status, &*outcome.paths(), &*outcome.stderr), (0, "a.py b.py", ""));
    }

    #[test]
    fn a_pipe_that_is_named_outright_is_read() {
        let outcome = Project::with(&[]).pipe("strip /dev/stdin", "x # c\n");
        assert_eq!(outcome.parts(), (0, "x\n", ""));
    }

    #[test]
    fn a_file_over_the_size_limit_is_trouble() {
        let project = Project::with(&[]);
        let file = File::create(project.path("huge.py")).unwrap();
        file.set_len(pylex::MAX_SOURCE_LEN as u64 + 1).unwrap();
        assert_one_message(&project, ".", 2, &["huge.py", "limit"]);
    }

    #[test]
    fn control_characters_in_a_path_are_escaped() {
        assert_one_message(&Project::with(&[("a\x1B\n.py", "$")]), ".", 1, &["a\\x1b\\n.py"]);
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::OsStr;
    use std::fs::File;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_path_that_is_not_utf_8_is_read() {
        let project = Project::with(&[]);
        project.write(OsStr::from_bytes(b"caf\xE9.py"), "a)\n");
        assert_one_message(&project, ".", 1, &["caf", "unmatched ')'"]);
    }

    #[test]
    fn a_file_that_does_not_fit_in_memory_is_trouble() {
        let project = Project::with(&[("z.py", "$\n")]);
        File::create(project.path("huge.py")).unwrap().set_len(2 << 30).unwrap();
        let script = format!(
            "ulimit -v 1000000; exec {} check --format concise .",
            env!("CARGO_BIN_EXE_pylex")
        );
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script]).current_dir(project.path("")).output().unwrap();
        assert_eq!(
            (output.status.code(), &*output.stderr),
            (Some(2), &b"pylex: ./huge.py: out of memory\n"[..])
        );
        assert!(output.stdout.starts_with(b"./z.py:1:1: error"));
    }

    #[test]
    fn a_full_disk_is_an_error() {
        let project = Project::with(&[("a.py", "x\n"), ("b.py", "$\n")]);
        for args in ["tokens a.py", "check b.py", "stats a.py", "strip a.py", "completions bash"] {
            let full = File::options().write(true).open("/dev/full").unwrap();
            let outcome = Outcome::of(project.command(args).stdout(full), "");
            assert!(outcome.status == 2 && outcome.stderr.contains("cannot write"), "{outcome:?}");
        }
    }
}
