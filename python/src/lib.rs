//! `pylex._native`: the engine as the Python package sees it. `pylex/_native.pyi` has its types.

// Each module imports only from the groups above its own.
mod capi;
mod errors;
mod options;
mod run;
mod source;

mod arrow;
mod bulk;
mod dropin;

mod trees;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrow::{
        Column, Scan, column_check, column_line_counts, column_outline, column_strip, column_tokens,
    };
    #[pymodule_export]
    use crate::bulk::{PathIterator, Token, Tokens, check, lex, strip};
    #[pymodule_export]
    use crate::dropin::{TokenIterator, generate_tokens, tokenize};
    #[pymodule_export]
    use crate::options::{CheckOptions, Files, Options, ParseOptions};
    #[pymodule_export]
    use crate::trees::{Tree, TreeIterator, parse, parse_to_ast};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const DEFAULT_TARGET: &str = pylex::Target::DEFAULT.name();

    /// The names of all token types.
    #[pyfunction]
    fn type_names() -> Vec<&'static str> {
        pylex::Kind::ALL.iter().map(|kind| kind.name()).collect()
    }

    /// Runs the `pylex` command and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| pylex::cli::run(args))
    }
}
