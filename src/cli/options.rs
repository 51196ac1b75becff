//! The options that several commands share.

use std::num::NonZeroUsize;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::batch::Walk;
use crate::{Lexer, Mode, Parser, Target, UnknownName};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Jsonl,
}

#[derive(Args)]
pub(super) struct Version {
    /// The Python version to match
    #[arg(long, value_name = "3.X", default_value_t)]
    #[arg(value_parser = one_of(Target::ALL, Target::name))]
    pub python: Target,
}

impl Version {
    pub fn lexer(&self) -> Lexer {
        Lexer::new().target(self.python)
    }

    pub fn parser(&self) -> Parser {
        Parser::new().target(self.python)
    }
}

#[derive(Args)]
pub(super) struct Lexing {
    /// full: the tokens of `tokenize` with the compiler's errors; parser: no comments or NL;
    /// tokenize: only the errors that the module raises
    #[arg(long, default_value_t, value_parser = one_of(&Mode::ALL, Mode::name))]
    mode: Mode,
    /// Go on after an error, and report a file's later errors too
    #[arg(long)]
    recover: bool,
}

impl Lexing {
    pub fn lexer(&self) -> Lexer {
        Lexer::new().mode(self.mode).recover(self.recover)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Folders")]
pub(super) struct Files {
    /// Take the files that match, instead of Python files, scripts and notebooks (.gitignore syntax, or a path)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out the files and folders that match (.gitignore syntax, or a path)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Enter hidden folders
    #[arg(long)]
    hidden: bool,
    /// Ignore nothing: skip no hidden folder and no file in .gitignore
    #[arg(long)]
    no_ignore: bool,
    /// The number of threads [default: all cores; at most 4 for each]
    #[arg(short = 'j', long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

impl Files {
    pub fn walk(&self) -> Walk {
        let (include, exclude) = (self.include.clone(), self.exclude.clone());
        Walk { include, exclude, hidden: self.hidden, no_ignore: self.no_ignore, notebooks: true }
    }
}

/// Lets the help and the completions list the values.
pub(super) fn one_of<T>(
    all: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Copy + Send + Sync + FromStr<Err = UnknownName> + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|name| name.parse::<T>())
}
