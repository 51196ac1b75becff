//! Tells a Python script by its shebang.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// As much of a shebang as Linux reads.
const HEAD_LEN: usize = 256;

/// Nothing says that a file which cannot be read is Python.
pub(super) fn is_script(path: &Path) -> bool {
    let mut head = [0; HEAD_LEN];
    let len = File::open(path).and_then(|mut file| file.read(&mut head)).unwrap_or(0);
    let Some(shebang) = head[..len].strip_prefix(b"#!") else { return false };
    String::from_utf8_lossy(shebang).lines().next().is_some_and(runs_python)
}

fn runs_python(command: &str) -> bool {
    let words = Vec::from_iter(command.split_ascii_whitespace());
    let [program, arguments @ ..] = without_env(&words) else { return false };
    // `env -Spython3` needs no blank.
    let program = name(program.strip_prefix("-S").unwrap_or(program));
    match arguments.iter().position(|&word| word == "run").map(|at| &arguments[at + 1..]) {
        _ if is_interpreter(program) => true,
        Some(rest) if rest.iter().any(|word| is_interpreter(name(word))) => true,
        // With no command of their own, these run the file as Python.
        Some(rest) => {
            matches!(program, "uv" | "pipx")
                && rest.first().is_none_or(|it| it.starts_with('-'))
                && rest.last().is_none_or(|it| !matches!(name(it), "bash" | "sh" | "zsh"))
        }
        None => false,
    }
}

fn without_env<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let Some((_, mut words)) = words.split_first().filter(|it| name(it.0) == "env") else {
        return words;
    };
    loop {
        words = match words {
            ["-u" | "-C" | "-P", _, rest @ ..] => rest,
            [word, ..] if word.len() > 2 && word.starts_with("-S") => return words,
            [word, rest @ ..] if word.starts_with('-') || word.contains('=') => rest,
            _ => return words,
        };
    }
}

fn name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe")
}

/// Such as `python`, `python3.13t` or `pypy3`, but not `python3-config`.
fn is_interpreter(name: &str) -> bool {
    let versions = ["python", "pypy", "platform-python"].map(|stem| name.strip_prefix(stem));
    versions.into_iter().flatten().any(|version| {
        let flags = version.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
        flags.len() <= 2 && flags.chars().all(|flag| "dmtuw".contains(flag))
    })
}
