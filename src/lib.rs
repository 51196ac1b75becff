//! A fast Python lexer and parser that gives exactly CPython's tokens and trees.
//!
//! ```
//! use pylex::Kind;
//!
//! let tokens = pylex::tokenize("total = price * 2  # doubled\n")?;
//! for located in tokens.located() {
//!     let token = located.token;
//!     println!("{}:{} {} {:?}", located.start.row, located.start.column, token.kind, tokens.text(token));
//! }
//! assert_eq!(tokens.iter().filter(|token| token.kind == Kind::NAME).count(), 2);
//!
//! let error = pylex::tokenize("print('hi)\n").unwrap_err();
//! assert_eq!(error.kind.to_string(), "unterminated string literal (detected at line 1)");
//! assert_eq!((error.line, error.offset), (1, 7));
//! # Ok::<(), pylex::Error>(())
//! ```
//!
//! [`tokenize`] is the short way in. A [`Lexer`] sets the mode, the Python version and recovery,
//! and takes text, bytes, a reader or single lines. All of them give [`Tokens`].
//!
//! With the default feature `parser`, `parse` and `Parser` give a `Tree`, whose nodes are in `ast`.

// The folders are the layers. Each imports only from those above it.
mod hardware;

mod language;

mod source;

mod tokens;

mod lexer;

#[cfg(feature = "parser")]
mod tree;

#[cfg(feature = "parser")]
mod parser;

#[cfg(feature = "parser")]
mod validate;

#[cfg(feature = "parser")]
mod check;

mod tools;

#[cfg(feature = "batch")]
pub mod batch;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use hardware::memory::OutOfMemory;
pub use hardware::vector::Level;
pub use language::error::{
    Error, ErrorClass, ErrorKind, MAX_ERRORS, MAX_LAMBDA_DEPTH, MAX_SOURCE_LEN, Warning,
    WarningKind,
};
pub use language::keyword::{Keyword, Word};
pub use language::literal::{Literal, NumberForm};
pub use language::options::{Input, Mode, Target, UnknownName, UnusedOption};
pub use language::token::{Kind, Position, Token};
pub use lexer::drivers::{Lexer, Lines, Reader, tokenize};
pub use source::encoding::{Encoding, detect_encoding};
pub use tokens::located::Located;
pub use tokens::words::Words;
pub use tokens::{Iter, Tokens};
pub use tools::{EditError, LineCounts, Strip, StripOptions, untokenize, untokenize_pairs};

#[cfg(feature = "parser")]
pub use {
    check::{Checker, Stage},
    language::compile_error::{CompileError, Construct, Enclosure},
    language::grammar_error::{GrammarError, LiteralError, Mistake},
    parser::{ParseResult, Parser, Start, parse},
    tools::{Definition, Imported, Outline},
    tree::Tree,
    tree::node::Node,
};

/// The kinds of node, under the names of Python's `ast` module, and what their fields hold.
#[cfg(feature = "parser")]
pub mod ast {
    pub use num_bigint::BigUint;

    pub use crate::tree::dump::Dump;
    pub use crate::tree::fields::{FieldItems, FieldValue};
    pub use crate::tree::literal::Value;
    pub use crate::tree::node::Location;
    pub use crate::tree::schema::symbols::*;
    pub use crate::tree::schema::{Field, NodeKind, Symbol};
    pub use crate::tree::views::*;
}

/// Runs the Rust examples of the README and the manual.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/parser.md")]
struct Manual;
