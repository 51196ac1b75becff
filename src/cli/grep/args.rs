//! The options of `pylex grep`, named as ripgrep names them.

use std::path::PathBuf;

use clap::{Args, ColorChoice};

use crate::cli::options::{Files, Format, Version, one_of};
use crate::tools::regions::Class;

#[derive(Args)]
#[command(args_override_self = true)]
pub(in crate::cli) struct GrepArgs {
    /// A regular expression, in ripgrep's syntax
    pub pattern: String,
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Where a match must lie; `string` leaves out docstrings, and `code` is all but those two
    /// and comments [default: anywhere]
    #[arg(long = "in", value_name = "KIND", value_delimiter = ',')]
    #[arg(value_parser = one_of(Class::ALL, Class::name))]
    pub classes: Vec<Class>,
    #[command(flatten)]
    pub matching: Matching,
    #[command(flatten)]
    pub version: Version,
    #[command(flatten)]
    pub printing: Printing,
    #[command(flatten)]
    pub files: Files,
}

#[derive(Args)]
pub(in crate::cli) struct Matching {
    /// Match either case
    #[arg(short, long)]
    pub ignore_case: bool,
    /// Match only whole words
    #[arg(short, long)]
    pub word_regexp: bool,
    /// Take the pattern as plain text
    #[arg(short = 'F', long)]
    pub fixed_strings: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(in crate::cli) struct Printing {
    /// Print only the paths of the files that match
    #[arg(short = 'l', long, conflicts_with = "format", overrides_with = "count")]
    pub files_with_matches: bool,
    /// Print only the number of matching lines in each file
    #[arg(short, long, conflicts_with = "format")]
    pub count: bool,
    /// Print nothing
    #[arg(short, long)]
    pub quiet: bool,
    /// Print each match on a line of its own
    #[arg(short, long)]
    pub only_matching: bool,
    /// Print line numbers [default on a terminal]
    #[arg(short = 'n', long, overrides_with = "no_line_number")]
    pub line_number: bool,
    /// Print no line numbers
    #[arg(short = 'N', long)]
    pub no_line_number: bool,
    /// Print paths [default for folders and for several files]
    #[arg(short = 'H', long, overrides_with = "no_filename")]
    pub with_filename: bool,
    /// Print no paths
    #[arg(short = 'I', long)]
    pub no_filename: bool,
    /// Print a path above its lines [default on a terminal]
    #[arg(long, overrides_with = "no_heading")]
    pub heading: bool,
    /// Print a path before each line
    #[arg(long)]
    pub no_heading: bool,
    /// Print N lines after a match
    #[arg(short = 'A', long, value_name = "N")]
    pub after_context: Option<usize>,
    /// Print N lines before a match
    #[arg(short = 'B', long, value_name = "N")]
    pub before_context: Option<usize>,
    /// Print N lines around a match
    #[arg(short = 'C', long, value_name = "N")]
    pub context: Option<usize>,
    /// jsonl gives a record for each matching line
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,
}
