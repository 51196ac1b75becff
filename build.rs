//! Generates the token kinds, the DFA's operator rules and the look-up tables from `Grammar/Tokens`.

#[path = "build/tokens/mod.rs"]
mod tokens;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

const TOKENS: &str = "Grammar/Tokens";
const RULES: &str = "src/lexer/scan/rules.in.rs";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={TOKENS}");
    println!("cargo::rerun-if-changed={RULES}");
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let grammar = tokens::read::parse(&fs::read_to_string(TOKENS)?)
        .map_err(|(line, cause)| format!("{TOKENS}:{line}: {cause}"))?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    fs::write(out.join("kinds.rs"), tokens::write::kinds(&grammar))?;
    fs::write(out.join("keywords.rs"), tokens::write::keywords(&grammar))?;
    fs::write(out.join("operator_bytes.rs"), tokens::write::operator_bytes(&grammar))?;
    fs::write(out.join("rules.rs"), tokens::write::rules(&grammar, &fs::read_to_string(RULES)?))?;
    Ok(())
}
