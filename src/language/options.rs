//! The choices that a caller makes: whose tokens, which version, what kind of input.

use std::fmt;
use std::str::FromStr;

/// Which of CPython's three tokenizer surfaces to match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The tokens of the `tokenize` module with the errors of `compile()`.
    #[default]
    Full,
    /// What the parser is fed: `Full` without ENCODING, COMMENT and NL.
    Parser,
    /// The tokens and the laxer errors of the `tokenize` module: `012` and `(]` pass.
    Tokenize,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Mode; 3] = [Mode::Full, Mode::Parser, Mode::Tokenize];

    /// The name that [`FromStr`] accepts, such as `full`.
    pub const fn name(self) -> &'static str {
        ["full", "parser", "tokenize"][self as usize]
    }
}

/// The CPython version to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Target {
    /// Python 3.12.
    Py312,
    /// Python 3.13.
    Py313,
    /// Python 3.14.
    Py314,
    /// Python 3.15.
    Py315,
}

impl Default for Target {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Target {
    /// The target unless another is set.
    pub const DEFAULT: Target = Target::Py314;

    /// Every target, oldest first.
    pub const ALL: &'static [Target] =
        &[Target::Py312, Target::Py313, Target::Py314, Target::Py315];

    /// The name that [`FromStr`] accepts, such as `3.14`.
    pub const fn name(self) -> &'static str {
        ["3.12", "3.13", "3.14", "3.15"][self as usize]
    }
}

/// A set of targets, as the generated tables hold it.
#[derive(Clone, Copy)]
pub(crate) struct Targets(pub(crate) u8);

impl Targets {
    #[inline]
    pub(crate) const fn contains(self, target: Target) -> bool {
        self.0 >> target as u8 & 1 == 1
    }
}

/// What the source is, like the `mode` argument of `compile()`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Input {
    /// A module. A missing final line end is implied.
    #[default]
    File,
    /// The argument of `eval()`. No final line end is implied.
    Expression,
    /// Lines typed at a prompt. An empty line closes the open blocks and gives NEWLINE.
    Interactive,
    /// A cell of a notebook. It is a module whose statements are compiled one by one, and may `await`.
    Cell,
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["file", "expression", "interactive", "cell"][*self as usize])
    }
}

/// An option that the others leave without effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UnusedOption {
    /// Only [`Mode::Parser`] has type comments.
    #[error("type comments need the mode parser")]
    TypeComments,
    /// [`Mode::Tokenize`] lets faults pass that no parser could.
    #[error("the mode tokenize has only the stage tokens")]
    Stage,
}

/// A name that is not that of a [`Mode`], a [`Target`] or a [`Kind`](crate::Kind).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name:?} is not one of {}", expected.join(", "))]
pub struct UnknownName {
    name: String,
    expected: Vec<&'static str>,
}

/// Gives a type with `ALL` and `name()` its `Display` and `FromStr`.
macro_rules! spelled_by_name {
    ($type:ty) => {
        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl FromStr for $type {
            type Err = UnknownName;

            fn from_str(name: &str) -> Result<Self, UnknownName> {
                let found = Self::ALL.iter().find(|value| value.name().eq_ignore_ascii_case(name));
                found
                    .copied()
                    .ok_or_else(|| UnknownName::new(name, Self::ALL.iter().map(|v| v.name())))
            }
        }
    };
}
pub(crate) use spelled_by_name;

spelled_by_name!(Mode);
spelled_by_name!(Target);

impl UnknownName {
    pub(crate) fn new(name: &str, expected: impl Iterator<Item = &'static str>) -> Self {
        Self { name: name.into(), expected: expected.collect() }
    }
}
