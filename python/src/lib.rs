//! `pylex._native`: the engine as the Python package sees it. `pylex/_native.pyi` has its types.

// Each module imports only from the groups above its own.
mod capi;
mod errors;
mod options;

mod arrow;
mod bulk;
mod dropin;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrow::{Scan, column_line_counts, column_strip, column_tokens};
    #[pymodule_export]
    use crate::bulk::{PathIterator, Token, Tokens, lex, strip};
    #[pymodule_export]
    use crate::dropin::{TokenIterator, generate_tokens, tokenize, tokenize_decoded};
    #[pymodule_export]
    use crate::options::{Files, Options};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `pylex` command and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| pylex::cli::run(args))
    }
}
