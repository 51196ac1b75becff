//! Generates the lexer's tables, the tree's types and the parser from the files in `Grammar`.

#[path = "build/mod.rs"]
mod generators;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use generators::tokens;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let write = |name: &str, code: String| fs::write(out.join(name), code);

    let tokens = read("Grammar/Tokens", tokens::read::parse)?;
    let template = read("src/lexer/scan/rules.in.rs", |text| Ok(text.to_owned()))?;
    write("kinds.rs", tokens::write::kinds(&tokens))?;
    write("keywords.rs", tokens::write::keywords(&tokens))?;
    write("operator_bytes.rs", tokens::write::operator_bytes(&tokens))?;
    write("rules.rs", tokens::write::rules(&tokens, &template))?;

    #[cfg(feature = "parser")]
    {
        use generators::{rules, schema};
        let schema = read("Grammar/Python.asdl", |text| schema::read::parse(text, &tokens))?;
        write("schema.rs", schema::write::tables(&schema))?;
        write("views.rs", schema::write::views(&schema))?;
        let (parser, mistakes) =
            read("Grammar/python.gram", |it| rules::compile(it, &tokens, &schema))?;
        write("parser.rs", parser)?;
        write("mistakes.rs", mistakes)?;
    }
    Ok(())
}

/// `parse` fails with a line and what is wrong there.
fn read<T>(
    path: &str,
    parse: impl FnOnce(&str) -> Result<T, (usize, String)>,
) -> Result<T, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={path}");
    Ok(parse(&fs::read_to_string(path)?)
        .map_err(|(line, cause)| format!("{path}:{line}: {cause}"))?)
}
