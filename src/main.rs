//! The `pylex` command.

fn main() -> std::process::ExitCode {
    pylex::cli::run(std::env::args_os()).into()
}
