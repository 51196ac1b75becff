//! The kinds of node and their fields, generated from `Grammar/Python.asdl`.

use std::fmt;
use std::str::FromStr;

use crate::language::options::{Target, Targets, UnknownName};

pub(crate) struct KindInfo {
    name: &'static str,
    group: &'static str,
    is_located: bool,
    targets: Targets,
    pub fields: &'static [FieldInfo],
}

pub(crate) struct FieldInfo {
    pub field: Field,
    pub is_list: bool,
    pub is_number: bool,
    pub targets: Targets,
}

/// An operator or a context, such as `Add` or `Load`. The typed views give an enum instead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(pub(crate) u8);

include!(concat!(env!("OUT_DIR"), "/schema.rs"));

impl NodeKind {
    /// Every kind of every target. `NodeKind::ALL[kind as usize]` is `kind`.
    pub const ALL: &'static [NodeKind] = &KINDS;

    /// The name of the class, such as `If` or `match_case`.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// The name of the class's base in the schema, such as `stmt`, `expr` or `pattern`.
    pub fn group(self) -> &'static str {
        self.info().group
    }

    /// Whether Python gives such a node `lineno` and the other positions.
    pub fn is_located(self) -> bool {
        self.info().is_located
    }

    /// Whether `target` has the class.
    pub fn is_in(self, target: Target) -> bool {
        self.info().targets.contains(target)
    }

    /// Its `_fields` on `target`.
    pub fn fields(self, target: Target) -> impl Iterator<Item = Field> + Clone {
        self.info().fields.iter().filter(move |it| it.targets.contains(target)).map(|it| it.field)
    }

    #[inline]
    pub(crate) fn info(self) -> &'static KindInfo {
        &KIND_INFO[self as usize]
    }
}

/// Case counts, since `Expr` and `expr` differ in Python.
impl FromStr for NodeKind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = Self::ALL.iter().find(|kind| kind.name() == name).copied();
        found.ok_or_else(|| UnknownName::new(name, Self::ALL.iter().map(|kind| kind.name())))
    }
}

impl Field {
    /// The name in Python, such as `decorator_list`.
    pub fn name(self) -> &'static str {
        FIELD_NAMES[self as usize]
    }
}

impl Symbol {
    /// Each of them, in the order of [`Self::index`].
    pub fn all() -> impl Iterator<Item = Symbol> {
        (0..SYMBOL_NAMES.len() as u8).map(Symbol)
    }

    /// A number for keeping a table of symbols.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The name of the class in Python.
    pub fn name(self) -> &'static str {
        SYMBOL_NAMES[usize::from(self.0)]
    }
}

macro_rules! shown_by_name {
    ($($trait:ident for $type:ty),*) => {$(
        impl fmt::$trait for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.name())
            }
        }
    )*};
}

shown_by_name!(Display for NodeKind, Display for Field, Display for Symbol, Debug for Symbol);
