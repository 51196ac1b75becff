//! Notebooks and scripts. scripts/conform/notebooks.py holds the recorded cells to a live IPython.
#![cfg(feature = "cli")]

#[path = "support/command.rs"]
mod command;

use command::Project;
use pylex::Checker;
use pylex::batch::{Code, python_cells};
use serde_json::{Value, json};

fn notebook(sources: &[&str]) -> String {
    let code = sources.iter().map(|source| {
        json!({"cell_type": "code", "source": Vec::from_iter(source.split_inclusive('\n')), "outputs": [{"text": "$"}]})
    });
    let cells = [json!({"cell_type": "markdown", "source": "It's"})].into_iter().chain(code);
    json!({"cells": Value::from_iter(cells), "metadata": {}, "nbformat": 4}).to_string()
}

#[test]
fn cells_get_the_verdict_of_ipython_and_keep_their_lines() {
    for line in include_str!("data/cells.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let source = case["source"].as_str().unwrap();
        let cells = python_cells(notebook(&[source]).as_bytes()).unwrap().unwrap();
        let is_valid = |cell| Code::Cell(cell).check(Checker::default()).errors().is_empty();
        assert_eq!(cells.first().map(is_valid), case["valid"].as_bool(), "{source:?}");
        assert!(cells.iter().all(|it| it.source.len() == it.typed.len()));
        assert!(cells.iter().all(|it| it.source.split('\n').count() == source.split('\n').count()));
    }
}

#[test]
fn findings_name_the_cell_and_the_file_counts_once() {
    let text = notebook(&["!ls\nimport a", "%%bash\n$a", "%time b\nreturn  # c"]);
    let project = Project::with(&[("n.ipynb", &text)]);
    let finding = "n.ipynb:cell 4:2:1: error: 'return' outside function\n";
    assert_eq!(project.run("check --format concise n.ipynb").parts(), (1, finding, ""));
    assert_eq!(project.run("check .").stderr, "Checked 1 file: 1 error.\n");
    assert_eq!(project.run("check --stage tokens .").status, 0);
    assert_eq!(Project::with(&[("N.IPYNB", &text)]).run("check N.IPYNB").status, 1);
    assert_eq!(project.run("check --format jsonl .").records()[0]["cell"], 4);
    assert!(
        project
            .run("check --format github .")
            .stdout
            .contains(",file=n.ipynb::./n.ipynb:cell 4:2:1")
    );
    assert_eq!(project.run("outline n.ipynb").stdout, "n.ipynb:cell 2:2: import a\n");
    assert!(
        project.run("tokens -k COMMENT n.ipynb").stdout.starts_with("n.ipynb:cell 4:2,8-2,11:")
    );
    let rows = project.run("stats --per-file --format jsonl .").records();
    assert_eq!((rows.len(), &rows[0]["files"], &rows[0]["code"]), (1, &json!(1), &json!(4)));
    for command in ["strip", "ast"] {
        let message = format!("pylex: n.ipynb: `pylex {command}` does not take notebooks\n");
        assert_eq!(project.run(&format!("{command} n.ipynb")).parts(), (2, "", &*message));
    }
}

#[test]
fn other_languages_are_passed_over_and_format_3_is_read() {
    let cells = json!([{"cell_type": "code", "source": "x <- `a`"}]);
    let sql = json!([{"cell_type": "code", "source": "$", "metadata": {"vscode": {"languageId": "sql"}}}]);
    for (json, want) in [
        (json!({"cells": cells, "metadata": {"kernelspec": {"language": "R"}}}), None),
        (json!({"cells": cells, "metadata": {"language_info": {"name": "R"}}}), None),
        (json!({"cells": cells, "metadata": {"kernelspec": {"language": "Python"}}}), Some(1)),
        (json!({"cells": cells, "metadata": {"kernelspec": {"name": "ir"}}}), None),
        (json!({"cells": cells, "metadata": {"kernelspec": 1, "language": {}}}), Some(1)),
        (json!({"cells": sql}), Some(0)),
        (json!({"worksheets": [{"cells": [{"cell_type": "code", "input": ["x"]}]}]}), Some(1)),
    ] {
        let cells = python_cells(format!("\u{FEFF}{json}").as_bytes()).unwrap();
        assert_eq!(cells.map(|cells| cells.len()), want, "{json}");
    }
}

#[test]
fn what_nbformat_reads_is_read() {
    for json in [
        r#"{"worksheets": [{"cells": [{"cell_type": "code", "input": ["'\"NaN'", "y"]}]}]}"#,
        r#"{"cells": [{"cell_type": "code", "source": "'\"NaN'\ny", "outputs": [NaN, -Infinity]}]}"#,
    ] {
        assert_eq!(python_cells(json.as_bytes()).unwrap().unwrap()[0].source, "'\"NaN'\ny");
    }
}

#[test]
fn a_malformed_notebook_is_named_with_its_cause() {
    let deep = format!(r#"{{"cells": [{{"cell_type": "code", "source": {}"#, "[".repeat(100_000));
    for (text, cause) in [
        ("", "EOF while parsing a value at line 1 column 0"),
        ("{\n<<<<<<< HEAD", "key must be a string at line 2 column 1"),
        ("{}", "missing field `cells`"),
        (r#"{"cells": [{"cell_type": "code", "source": 1}]}"#, "cell 1: its source is not"),
        (r#"{"cells": [{"cell_type": "code"}]}"#, "cell 1: missing field `source`"),
        (&deep, "EOF while parsing a list"),
    ] {
        let outcome = Project::with(&[("n.ipynb", text), ("z.py", "$")]).run("check .");
        assert!(
            outcome.stderr.contains(&format!("n.ipynb: malformed notebook: {cause}")),
            "{outcome:?}"
        );
        assert!(outcome.status == 2 && outcome.stdout.contains("z.py:1:1"));
    }
}

#[test]
fn a_file_with_no_extension_is_python_by_its_shebang() {
    let python = "/usr/bin/python| /opt/bin/python3.13t -u|/usr/bin/env python3\r|/usr/bin/env pypy3\
        |/usr/bin/env -S python3 -X utf8|/bin/env -Spython|/usr/bin/env -S -u A B=1 python\
        |/usr/bin/env -S uv run --script|/usr/bin/env -S uv -q run|/usr/bin/env -S poetry run python";
    let others = "/bin/sh|/usr/bin/env bash|/opt/python/bin/perl|/usr/bin/python3-config\
        |/usr/bin/env -S uv run bash|/bin/uv run -q sh|/bin/sh python|/usr/bin/env|";
    for (commands, want) in [(python, "a.py tool"), (others, "a.py")] {
        for command in commands.split('|') {
            let text = format!("#!{command}\nx = 1\n");
            let project = Project::with(&[("a.py", ""), ("tool", &text), ("tool.txt", &text)]);
            assert_eq!(project.run("stats --per-file --format jsonl .").paths(), want, "{command}");
        }
    }
}
