//! Runs the `console` examples of the README and the manual. Rustdoc runs their Rust examples, and
//! python/tests their Python ones.
#![cfg(all(feature = "cli", unix))]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[test]
fn console_examples_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let binaries = Path::new(env!("CARGO_BIN_EXE_pylex")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]) {
        for block in fs::read_to_string(&page).unwrap().split("```console\n$ ").skip(1) {
            let (command, shown) = block.split("```").next().unwrap().split_once('\n').unwrap();
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("{command} 2>&1")]).env("PATH", &path).env("NO_COLOR", "1");
            let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            assert_eq!(printed, shown, "{command} in {page:?}");
            count += 1;
        }
    }
    assert!(count > 0);
}
