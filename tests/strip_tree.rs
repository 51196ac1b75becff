//! `pylex strip --out`
#![cfg(feature = "cli")]

#[path = "support/command.rs"]
mod command;

use std::fs;

use command::Project;

fn project() -> Project {
    let script = "#!/usr/bin/python\n# c\ny\n";
    Project::with(&[("src/a.py", "x  # c\n"), ("src/sub/a.py", "# c\n"), ("src/tool", script)])
}

#[test]
fn a_tree_is_copied_but_for_its_faulty_files() {
    let project = project();
    project.write("src/bad.py", "$");
    project.write("src/n.ipynb", "{}");
    let read = |name| fs::read_to_string(project.path(name)).unwrap();
    for _ in 0..2 {
        assert_eq!(project.run("strip --compact --out out src").status, 1);
        let copies = ["out/a.py", "out/sub/a.py", "out/tool"].map(read);
        assert_eq!(copies, ["x\n", "", "#!/usr/bin/python\ny\n"]);
        assert_eq!(fs::read_dir(project.path("out")).unwrap().count(), 3);
    }
    let mode = |name| fs::metadata(project.path(name)).unwrap().permissions();
    assert_eq!(mode("out/tool"), mode("src/tool"));
    assert_eq!(project.run("strip --out two src/sub src/a.py").parts(), (0, "", ""));
    assert_eq!(["two/sub/a.py", "two/a.py"].map(read), ["\n", "x\n"]);
}

#[test]
fn no_input_is_written_over() {
    let project = project();
    let mut runs =
        vec!["src src", "src/sub/.. src", "src/sub src", "src src/a.py", "src/new/.. src"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("src", project.path("link")).unwrap();
        runs.push("link src");
    }
    for args in runs {
        let outcome = project.run(&format!("strip --out {args}"));
        assert!(outcome.status == 2 && outcome.stderr.contains("write over the input"), "{args}");
    }
    assert_eq!(fs::read_to_string(project.path("src/a.py")).unwrap(), "x  # c\n");
    assert!(
        project.run("strip --out out src/a.py src/sub/a.py").stderr.contains("would be one file")
    );
    assert!(project.run("strip --out out src src/sub/a.py").stderr.contains("named twice"));
    assert!(project.run("strip src").stderr.contains("give --out DIR"));
}

#[test]
fn a_failed_write_leaves_nothing_and_spares_the_rest() {
    let project = project();
    project.write("out/a.py/in_the_way", "");
    let outcome = project.run("strip --out out src");
    assert!(outcome.status == 2 && outcome.stderr.contains("cannot write out"), "{outcome:?}");
    assert_eq!(fs::read_dir(project.path("out")).unwrap().count(), 3);
}
