//! The `pylex` command. It is public only so that the binary and the Python package can call it.

mod args;
mod ast;
mod check;
mod counting;
mod diagnostic;
mod excerpt;
mod finding;
mod grep;
mod input;
mod job;
mod json;
mod mirror;
mod numbers;
mod options;
mod outline;
mod printable;
mod session;
mod stats;
mod strip;
mod tally;
mod tokens;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::{CommandFactory, Parser};

use self::args::{Cli, Command};
use self::printable::printable;
use self::tally::Status;

/// Runs a command line, whose first item is the program's name, and returns the exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Cli::try_parse_from(args.into_iter().map(shield_file_name)) {
        Ok(cli) => execute(cli.command),
        Err(usage) => {
            let status = if usage.use_stderr() { Status::Trouble } else { Status::Clean };
            session::unless_closed(usage.print()).map(|()| status)
        }
    };
    let status = match outcome {
        Ok(status) => status,
        Err(error) => {
            _ = writeln!(io::stderr(), "pylex: {}", printable(&error.to_string()));
            Status::Trouble
        }
    };
    status as u8
}

/// A hook or a shell glob passes a file named `-x.py` as it is, and no option looks like that.
fn shield_file_name(arg: OsString) -> OsString {
    let path = Path::new(&arg);
    let is_file =
        arg.as_encoded_bytes().starts_with(b"-") && path.extension().is_some() && path.is_file();
    if is_file { Path::new(".").join(path).into() } else { arg }
}

fn execute(command: Command) -> io::Result<Status> {
    match command {
        Command::Tokens(args) => tokens::run(args),
        Command::Check(args) => check::run(args),
        Command::Ast(args) => ast::run(&args),
        Command::Outline(args) => outline::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Strip(args) => strip::run(args),
        Command::Grep(args) => grep::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "pylex", &mut script);
            session::print(&script).map(|()| Status::Clean)
        }
    }
}
