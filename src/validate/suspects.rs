//! Picks out the few nodes that could be at fault, with those around them that give their context.
//!
//! The tests here are cheap and err on one side. They only spare the real checks their work.

use super::flow::MAX_BLOCKS;
use crate::hardware::memory::OutOfMemory;
use crate::hardware::vector::{BLOCK, Bits};
use crate::language::keyword::Word;
use crate::language::token::Kind;
use crate::tree::Tree;
use crate::tree::record::{Record, children_backwards};
use crate::tree::schema::symbols::{CmpOperator, ExprContext};
use crate::tree::schema::{Field, NodeKind, NodeKind::*, Symbol};
use crate::tree::significant::code_of;

/// Those whose children are in another context than they are.
#[rustfmt::skip]
const FRAMING: &[NodeKind] = &[
    FunctionDef, AsyncFunctionDef, ClassDef, Lambda, ListComp, SetComp, DictComp, GeneratorExp,
    Comprehension, For, AsyncFor, While, With, AsyncWith, Try, TryStar, ExceptHandler, TypeAlias,
    AnnAssign, Arguments, TypeVar, TypeVarTuple, ParamSpec,
];
#[rustfmt::skip]
const CHECKED: &[NodeKind] = &[
    Return, Break, Continue, Yield, YieldFrom, Await, Import, ImportFrom, Global, Nonlocal,
    NamedExpr, Starred, Tuple, List, Call, Match, Assert, Compare, Subscript,
];
/// Those that matter only if names do.
const NAMING: &[NodeKind] = &[Name, MatchAs, MatchStar, MatchMapping];
/// Those that matter only if a name may be `__debug__`.
const NAMING_DEBUG: &[NodeKind] = &[Attribute, Keyword];

const fn with(mut table: [bool; 256], mut kinds: &[NodeKind]) -> [bool; 256] {
    while let [kind, rest @ ..] = kinds {
        (table[*kind as usize], kinds) = (true, rest);
    }
    table
}

pub(super) static IS_FRAMING: [bool; 256] = with([false; _], FRAMING);
static MATTERS: [bool; 256] = with(IS_FRAMING, CHECKED);
static MATTERS_WITH_NAMES: [bool; 256] = with(MATTERS, NAMING);
static MATTERS_WITH_DEBUG: [bool; 256] = with(MATTERS_WITH_NAMES, NAMING_DEBUG);

static MAY_END_KEYWORDS: [bool; 256] = with([false; _], &[Keyword, Starred]);

/// Signs that a node is harmless. What starts with no name may start with a literal.
const STARTS_WITH_NAME: u8 = 1;
const NO_PARENTHESIS_NEXT: u8 = 2;
const NO_KEYWORDS: u8 = 4;
const NO_TARGET: u8 = 8;

/// The signs that clear a node of each kind, if it has them all.
static CLEARED_BY: [u8; 256] = {
    let mut signs = [u8::MAX; _];
    signs[Call as usize] = STARTS_WITH_NAME | NO_KEYWORDS;
    signs[Subscript as usize] = STARTS_WITH_NAME;
    signs[Assert as usize] = NO_PARENTHESIS_NEXT;
    (signs[Tuple as usize], signs[List as usize]) = (NO_TARGET, NO_TARGET);
    signs
};

/// A set of names that may also hold others. It tells no two apart that NFKC or mangling could join.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sketch(u128);

impl Sketch {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);

    /// `name` is ASCII.
    #[inline]
    pub fn of(name: &[u8]) -> Self {
        let ([first, .., last] | [first @ last]) = *name else { return Self::ALL };
        let len = if first == b'_' { 0 } else { name.len() };
        Self(1 << (((len * 31 + usize::from(first)) * 13 + usize::from(last)) % 128))
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

pub(super) struct Suspects<'t> {
    pub tree: &'t Tree<'t>,
    /// The names that have to be resolved.
    pub wanted: Sketch,
}

impl Suspects<'_> {
    /// Their indices, in order.
    pub fn find(&self) -> Result<Vec<u32>, OutOfMemory> {
        let matters = match self.wanted {
            Sketch::EMPTY => &MATTERS,
            Sketch::ALL => &MATTERS_WITH_DEBUG,
            _ => &MATTERS_WITH_NAMES,
        };
        let mut suspects = Vec::<u32>::with_capacity(2 * BLOCK);
        for (base, block) in (0..).step_by(BLOCK).zip(self.tree.records.chunks(BLOCK)) {
            let flags = block.iter().rev().map(|it| matters[usize::from(it.tag)]);
            let mut picked = flags.fold(0, |mask, flag| mask << 1 | u64::from(flag));
            picked = sift(picked, |at| !self.is_plain(base + at));
            if self.wanted != Sketch::EMPTY {
                picked = sift(picked, |at| self.may_be_wanted(base + at));
            }
            suspects.try_reserve(BLOCK)?;
            for index in Bits(picked).map(|at| base + at) {
                let record = &self.tree.records[index];
                // Even a handler can be at fault by its name: `except A as __debug__`.
                let is_function = record.is(FunctionDef) | record.is(AsyncFunctionDef);
                if is_function && self.wanted != Sketch::ALL {
                    self.clear_plain_body(index, &mut suspects);
                }
                let holds_one = suspects.last().is_some_and(|&it| it + record.size > index as u32);
                if IS_FRAMING[usize::from(record.tag)] & holds_one || self.is_suspect(index, record)
                {
                    suspects.push(index as u32);
                }
            }
        }
        Ok(suspects)
    }

    /// Most are calls and the like that one look can clear. That takes no branch either.
    #[inline]
    fn is_plain(&self, index: usize) -> bool {
        let (records, codes) = (&self.tree.records, &self.tree.significant.codes);
        let (record, last_child) = (&records[index], &records[index.saturating_sub(1)]);
        let signs = u8::from(codes[record.first as usize] == Kind::NAME as u8) * STARTS_WITH_NAME
            + u8::from(codes[record.first as usize + 1] != Kind::LPAR as u8) * NO_PARENTHESIS_NEXT
            + u8::from(!MAY_END_KEYWORDS[usize::from(last_child.tag)]) * NO_KEYWORDS
            + u8::from(record.detail != ExprContext::Store as u16) * NO_TARGET;
        CLEARED_BY[usize::from(record.tag)] & !signs == 0
    }

    #[inline]
    fn may_be_wanted(&self, index: usize) -> bool {
        let record = &self.tree.records[index];
        !record.is(Name) | self.wanted.meets(self.sketch(record.first))
    }

    /// Most functions hold no suspects but returns and a few blocks, which are harmless there.
    #[inline]
    fn clear_plain_body(&self, function: usize, suspects: &mut Vec<u32>) {
        let size = self.tree.records[function].size;
        let (mut count, mut blocks) = (0, 0);
        for &index in suspects.iter().rev().take_while(|&&it| it + size > function as u32) {
            blocks += self.most_blocks(index as usize).unwrap_or(MAX_BLOCKS);
            if blocks >= MAX_BLOCKS - 1 {
                return;
            }
            count += 1;
        }
        suspects.truncate(suspects.len() - count);
    }

    /// How many blocks a statement in a function can open, if it has no other way to be at fault.
    #[inline]
    fn most_blocks(&self, index: usize) -> Option<usize> {
        let Tree { records, significant, .. } = self.tree;
        match records[index].kind()? {
            Return => Some(0),
            For | While => Some(1),
            With => Some(
                children_backwards(records, index).filter(|&it| records[it].is(Withitem)).count(),
            ),
            Try => (records[index - 1].field != Field::Finalbody).then_some(1),
            ExceptHandler => {
                (!significant.is(records[index].first as usize + 1, Kind::COLON)).then_some(2)
            }
            _ => None,
        }
    }

    #[inline]
    fn is_suspect(&self, index: usize, record: &Record) -> bool {
        let codes = &self.tree.significant.codes;
        match NodeKind::ALL[usize::from(record.tag)] {
            Call => self.may_call_literal(index) || self.may_repeat(index, Keyword, Sketch::EMPTY),
            Compare => self.may_identify_literal(index),
            Tuple | List => children_backwards(&self.tree.records, index)
                .any(|it| self.tree.records[it].is(Starred)),
            Arguments => self.may_repeat(index, Arg, self.wanted),
            AnnAssign => false,
            Starred => !matches!(record.field, Field::Args | Field::Elts),
            Comprehension => codes[record.first as usize] == code_of(Word::Async),
            Lambda | ListComp | SetComp | DictComp | GeneratorExp => {
                !self.tree.tokens.dialect.nests_in_class_type_scope()
            }
            Import | ImportFrom => self.wanted != Sketch::EMPTY || self.is_special_import(record),
            FunctionDef => self.is_generic_or_wanted(record.first + 1),
            AsyncFunctionDef => self.is_generic_or_wanted(record.first + 2),
            ClassDef => {
                self.is_generic_or_wanted(record.first + 1)
                    || self.may_repeat(index, Keyword, Sketch::EMPTY)
            }
            _ => true,
        }
    }

    /// Whether it may be lazy, of `*` or from `__future__`.
    #[inline]
    fn is_special_import(&self, record: &Record) -> bool {
        let Tree { tokens, significant, .. } = self.tree;
        let first = record.first as usize;
        significant.codes[first] == code_of(Word::Lazy)
            || significant.is(record.end as usize - 1, Kind::STAR)
            || significant.text(tokens, first + 1) == "__future__"
            || tokens.dialect.takes_relative_future()
    }

    /// Of the definition whose name is that token.
    #[inline]
    fn is_generic_or_wanted(&self, name: u32) -> bool {
        self.tree.significant.is(name as usize + 1, Kind::LSQB)
            || self.wanted != Sketch::EMPTY && self.wanted.meets(self.sketch(name))
    }

    /// Whether a child of that kind may start with the same name as another, or with one of `seen`.
    #[inline]
    fn may_repeat(&self, parent: usize, kind: NodeKind, mut seen: Sketch) -> bool {
        let records = &self.tree.records;
        children_backwards(records, parent).filter(|&it| records[it].is(kind)).any(|child| {
            let sketch = self.sketch(records[child].first);
            let before = seen;
            seen = seen.with(sketch);
            before.meets(sketch)
        })
    }

    #[inline]
    fn may_call_literal(&self, call: usize) -> bool {
        let records = &self.tree.records;
        !self.tree.significant.is(records[call].first as usize, Kind::NAME)
            && children_backwards(records, call).last().is_none_or(|it| !records[it].is(Attribute))
    }

    #[inline]
    fn may_identify_literal(&self, compare: usize) -> bool {
        let (records, codes) = (&self.tree.records, &self.tree.significant.codes);
        let right = &records[compare - 1];
        let at = compare - 1 - right.size as usize;
        let (left, symbol) = (&records[at - 1], Symbol(records[at].detail as u8));
        let is_identity = symbol == CmpOperator::Is.into() || symbol == CmpOperator::IsNot.into();
        let is_plain = |it: &Record| {
            [Kind::NAME as u8, code_of(Word::None), code_of(Word::True), code_of(Word::False)]
                .contains(&codes[it.first as usize])
        };
        left.field != Field::Left || is_identity & !(is_plain(left) & is_plain(right))
    }

    #[inline]
    fn sketch(&self, token: u32) -> Sketch {
        let Tree { tokens, significant, .. } = self.tree;
        let name = &tokens.source().as_bytes()[significant.span(tokens, token as usize)];
        if significant.has_non_ascii_names { Sketch::ALL } else { Sketch::of(name) }
    }
}

/// Keeps some of the set bits, with no branch for each.
#[inline]
fn sift(bits: u64, is_kept: impl Fn(usize) -> bool) -> u64 {
    Bits(bits).fold(0, |kept, at| kept | u64::from(is_kept(at)) << at)
}
