//! Lexing many files at once.
//!
//! ```
//! for file in pylex::Lexer::new().lex_paths(["examples"])? {
//!     let (origin, tokens) = file?;
//!     println!("{origin}: {} tokens", tokens.len());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To do more on the threads than lex, find the files with [`Walk`], read them with a [`Loader`],
//! and spread the work with [`in_order`], or with [`run_in_order`] if it borrows.
//!
//! ```
//! use pylex::batch::{Loader, Walk, run_in_order};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("a.py"), "x = 1\n")?;
//!
//! let mut total = 0;
//! run_in_order(
//!     Walk::default().files([folder.path().into()])?,
//!     None,
//!     |loader: &mut Loader, file, outbox| {
//!         let bytes = file.and_then(|path| loader.load(&path));
//!         outbox.send(bytes.map(|bytes| pylex::Lexer::new().lex_bytes(bytes).len()), 0);
//!     },
//!     |count| count.map(|count| total += count),
//! )?;
//! assert_eq!(total, 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod code;
mod feed;
mod files;
mod globs;
mod ignore_files;
mod ipython;
mod load;
mod notebook;
mod ordered;
mod pasted;
mod pull;
mod scripts;
mod walk;

#[cfg(feature = "cli")]
pub(crate) use code::cell_suffix;
pub use code::{Code, Origin, Sources};
pub use files::{Found, FromFile};
pub use load::{FileError, Loader};
#[cfg(feature = "cli")]
pub(crate) use load::{check_refusal, reason};
pub use notebook::{Cell, is_notebook, python_cells};
pub use ordered::{Outbox, run_in_order};
pub use pull::{InOrder, in_order};
pub use walk::Walk;
