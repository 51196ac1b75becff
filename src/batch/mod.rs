//! Lexing many files: find them with [`Walk`], read them with a [`Loader`], and spread the work
//! over threads with [`run_in_order`].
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

mod feed;
mod load;
mod ordered;
mod walk;

pub use load::{FileError, Loader};
pub use ordered::{Outbox, run_in_order};
pub use walk::Walk;
