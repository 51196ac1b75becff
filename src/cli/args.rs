//! The command line and its help.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Subcommand, ValueEnum};

use super::grep::GrepArgs;
use super::options::{Files, Format, Lexing, Version, one_of};
use crate::{Kind, Stage, Start, Target};

/// A fast Python lexer and parser that gives exactly CPython's tokens, trees and errors.
#[derive(clap::Parser)]
#[command(
    name = "pylex",
    bin_name = "pylex",
    version,
    after_help = "\
Examples:
  pylex tokens app.py                 Print the tokens of a file
  pylex tokens --kind COMMENT src     List all comments under src
  pylex check .                       Find the files of a project that do not compile
  pylex ast app.py                    Print the syntax tree of a file
  pylex outline src                   List imports, classes and functions
  pylex grep -w --in name reactor .   Search names, but not strings or comments
  pylex stats .                       Count its code, comment and docstring lines
  pylex strip --docstrings app.py     Print a file without comments and docstrings

Exit status: 0 if all is well, 1 if a file has an error, 2 for a usage or I/O error."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Print tokens, as `python -m tokenize` does or as JSON Lines
    #[command(after_help = "\
With no path, reads standard input.

Examples:
  pylex tokens -e app.py
  pylex tokens --kind COMMENT,STRING src
  pylex tokens --format jsonl --recover . > tokens.jsonl")]
    Tokens(TokensArgs),
    /// Report errors and warnings
    #[command(after_help = "\
By default a file passes just if Python would compile it.

Examples:
  pylex check .
  pylex check --stage tokens src
  pylex check --recover --format concise old_script.py
  pylex check --python 3.12 --python 3.15 --format github .")]
    Check(CheckArgs),
    /// Print the syntax tree of a file, as `python -m ast` does
    #[command(after_help = "\
Examples:
  pylex ast -a app.py
  echo 'a + 1' | pylex ast -m eval --python 3.12")]
    Ast(AstArgs),
    /// List the imports, classes and functions of files
    #[command(after_help = "\
Examples:
  pylex outline app.py
  pylex outline --format jsonl --recover src")]
    Outline(OutlineArgs),
    /// Search inside names, strings, comments, docstrings or code, with ripgrep's flags
    #[command(after_help = "\
Examples:
  pylex grep -w --in name reactor src
  pylex grep -i --in comment,docstring 'todo|fixme' .

Exit status: 0 if anything matches, 1 if nothing does, 2 for a usage or I/O error.")]
    Grep(GrepArgs),
    /// Count files, tokens, and lines of code, comment, docstring and blank
    #[command(after_help = "\
Examples:
  pylex stats .
  pylex stats --depth 1 src
  pylex stats --per-file --format jsonl src")]
    Stats(StatsArgs),
    /// Print a file without its comments, or write a copy of a tree without them
    #[command(after_help = "\
The shebang, the encoding cookie, a `# /// script` block and the line ends are kept.

Examples:
  pylex strip --docstrings app.py > bare.py
  pylex strip --compact --out bare src")]
    Strip(StripArgs),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(pylex completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct TokensArgs {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", default_value = "-", hide_default_value = true)]
    pub paths: Vec<PathBuf>,
    /// Name each operator (PLUS, LPAR) rather than calling all OP
    #[arg(short, long)]
    pub exact: bool,
    /// Print only tokens of these kinds, such as COMMENT, OP or LPAR
    #[arg(short, long, value_name = "KIND", value_delimiter = ',')]
    pub kind: Vec<Kind>,
    /// How to print
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// With --mode parser, give TYPE_COMMENT and TYPE_IGNORE tokens
    #[arg(long)]
    pub type_comments: bool,
    #[command(flatten)]
    pub version: Version,
    #[command(flatten)]
    pub lexing: Lexing,
    #[command(flatten)]
    pub files: Files,
}

#[derive(Args)]
pub(super) struct CheckArgs {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// tokens: lexical errors alone; parse: as `ast.parse`; compile: as `compile()`
    /// [default: compile, or tokens with --mode tokenize]
    #[arg(long, value_parser = one_of(Stage::ALL, Stage::name))]
    pub stage: Option<Stage>,
    /// How to print
    #[arg(long, value_enum, default_value_t)]
    pub format: CheckFormat,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,
    /// The Python version to match; give it several times to check for each
    #[arg(long, value_name = "3.X", value_delimiter = ',', default_values_t = [Target::DEFAULT])]
    #[arg(value_parser = one_of(Target::ALL, Target::name))]
    pub python: Vec<Target>,
    #[command(flatten)]
    pub lexing: Lexing,
    #[command(flatten)]
    pub files: Files,
}

#[derive(Args)]
pub(super) struct AstArgs {
    /// A file, or - for standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub path: PathBuf,
    /// What kind of code the source is
    #[arg(short, long, default_value_t, value_parser = one_of(Start::ALL, Start::name))]
    pub mode: Start,
    /// Treat `# type:` comments as any others
    #[arg(long)]
    pub no_type_comments: bool,
    /// Print the lines and columns of nodes
    #[arg(short = 'a', long)]
    pub include_attributes: bool,
    /// The spaces for each level
    #[arg(short, long, value_name = "N", default_value_t = 3, allow_negative_numbers = true)]
    pub indent: i32,
    /// Print empty lists too
    #[arg(long)]
    pub show_empty: bool,
    /// Go on after an error, with an Error node for each faulty statement
    #[arg(long)]
    pub recover: bool,
    #[command(flatten)]
    pub version: Version,
}

#[derive(Args)]
pub(super) struct OutlineArgs {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// How to print; jsonl adds decorators, docstrings and spans
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Outline what parses of a faulty file
    #[arg(long)]
    pub recover: bool,
    #[command(flatten)]
    pub version: Version,
    #[command(flatten)]
    pub files: Files,
}

#[derive(Args)]
pub(super) struct StatsArgs {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Give a row for each file
    #[arg(long)]
    pub per_file: bool,
    /// Give a row for each path, and for each folder down to N levels below it
    #[arg(long, value_name = "N", conflicts_with = "per_file")]
    pub depth: Option<usize>,
    /// How to print
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub version: Version,
    #[command(flatten)]
    pub files: Files,
}

#[derive(Args)]
pub(super) struct StripArgs {
    /// A file, or - for standard input; with --out, files and folders
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Write the files into this folder, replacing any of the same name
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Remove docstrings too; like -OO, this breaks code that reads __doc__
    #[arg(short, long)]
    pub docstrings: bool,
    /// Drop the lines that stripping empties, rather than keep line numbers
    #[arg(long)]
    pub compact: bool,
    #[command(flatten)]
    pub version: Version,
    #[command(flatten)]
    pub files: Files,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum CheckFormat {
    /// With the faulty lines, underlined
    #[default]
    Text,
    /// One line each: path:line:col: message
    Concise,
    /// One JSON record for each file that has findings
    Jsonl,
    /// Annotations for GitHub Actions
    Github,
}
