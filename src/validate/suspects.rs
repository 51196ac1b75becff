//! Picks out the few nodes that could be at fault, with those around them that give their context.
//!
//! The tests here are cheap and err on one side. They only spare the real checks their work.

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
const NAMING: &[NodeKind] = &[Name, Attribute, Keyword, MatchAs, MatchStar, MatchMapping];

const fn with(mut table: [bool; 256], mut kinds: &[NodeKind]) -> [bool; 256] {
    while let [kind, rest @ ..] = kinds {
        (table[*kind as usize], kinds) = (true, rest);
    }
    table
}

pub(super) static IS_FRAMING: [bool; 256] = with([false; _], FRAMING);
static MATTERS: [bool; 256] = with(IS_FRAMING, CHECKED);
static MATTERS_WITH_NAMES: [bool; 256] = with(MATTERS, NAMING);

/// A set of names that may also hold others. It tells no two apart that NFKC or mangling could join.
#[derive(Clone, Copy, Default)]
pub(super) struct Sketch(u128);

impl Sketch {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);

    /// `name` is ASCII.
    #[inline]
    pub fn of(name: &[u8]) -> Self {
        let ([first, .., last] | [first @ last]) = *name else { return Self::ALL };
        let hash = (name.len() * 31 + usize::from(first)) * 13 + usize::from(last);
        if name.starts_with(b"__") { Self::ALL } else { Self(1 << (hash % 128)) }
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
    pub fn find(&self) -> Vec<u32> {
        let has_names = self.wanted.meets(Sketch::ALL);
        let matters = if has_names { &MATTERS_WITH_NAMES } else { &MATTERS };
        let (mut suspects, mut picked) = (Vec::<u32>::new(), [0; 256]);
        for (base, chunk) in (0..).step_by(picked.len()).zip(self.tree.records.chunks(picked.len()))
        {
            // Picking them out first takes no branch for each record.
            let mut count = 0;
            for (offset, record) in chunk.iter().enumerate() {
                picked[count % picked.len()] = offset as u8;
                count += usize::from(matters[usize::from(record.tag)]);
            }
            let mut kept = 0;
            for at in 0..count {
                picked[kept % picked.len()] = picked[at];
                kept += usize::from(!self.is_plain(base + usize::from(picked[at])));
            }
            for index in picked[..kept].iter().map(|&offset| base + usize::from(offset)) {
                let record = &self.tree.records[index];
                let holds_one = suspects.last().is_some_and(|&it| it + record.size > index as u32);
                let is_needed = IS_FRAMING[usize::from(record.tag)] & (has_names | holds_one);
                if is_needed || self.is_suspect(index, record) {
                    suspects.push(index as u32);
                }
            }
        }
        suspects
    }

    /// Most are calls and the like that one look can clear. That takes no branch either.
    #[inline]
    fn is_plain(&self, index: usize) -> bool {
        let (record, last_child) =
            (&self.tree.records[index], &self.tree.records[index.saturating_sub(1)]);
        let has_no_keywords = !(last_child.is(Keyword) | last_child.is(Starred));
        let is_trailer = record.is(Subscript) | (record.is(Call) & has_no_keywords);
        let is_loaded =
            (record.is(Tuple) | record.is(List)) & (record.detail != ExprContext::Store as u16);
        is_loaded | (is_trailer & self.starts_with_name(record))
    }

    /// If not, it may be a literal, or start with one.
    #[inline]
    fn starts_with_name(&self, record: &Record) -> bool {
        self.tree.significant.is(record.first as usize, Kind::NAME)
    }

    #[inline]
    fn is_suspect(&self, index: usize, record: &Record) -> bool {
        let codes = &self.tree.significant.codes;
        match NodeKind::ALL[usize::from(record.tag)] {
            Call => !self.starts_with_name(record) || self.may_repeat(index, Keyword),
            Compare => self.may_identify_literal(index),
            Tuple | List => children_backwards(&self.tree.records, index)
                .any(|it| self.tree.records[it].is(Starred)),
            Assert => codes[record.first as usize + 1] == Kind::LPAR as u8,
            Arguments => self.may_repeat(index, Arg),
            AnnAssign => false,
            Comprehension => codes[record.first as usize] == code_of(Word::Async),
            Name | Attribute => self.wanted.meets(self.sketch(record.end - 1)),
            Keyword => self.wanted.meets(self.sketch(record.first)),
            FunctionDef | AsyncFunctionDef => {
                let before_name = usize::from(record.is(AsyncFunctionDef));
                codes[record.first as usize + before_name + 2] == Kind::LSQB as u8
            }
            _ => true,
        }
    }

    /// Whether two children of that kind may start with the same name.
    #[inline]
    fn may_repeat(&self, parent: usize, kind: NodeKind) -> bool {
        let (records, mut seen) = (&self.tree.records, Sketch::EMPTY);
        children_backwards(records, parent).filter(|&it| records[it].is(kind)).any(|child| {
            let sketch = self.sketch(records[child].first);
            let before = seen;
            seen = seen.with(sketch);
            before.meets(sketch)
        })
    }

    #[inline]
    fn may_identify_literal(&self, compare: usize) -> bool {
        let (records, codes) = (&self.tree.records, &self.tree.significant.codes);
        let right = &records[compare - 1];
        let at = compare - 1 - right.size as usize;
        let (left, symbol) = (&records[at - 1], Symbol(records[at].detail as u8));
        let is_identity = symbol == CmpOperator::Is.into() || symbol == CmpOperator::IsNot.into();
        let is_plain = |it: &Record| {
            [Kind::NAME as u8, code_of(Word::None)].contains(&codes[it.first as usize])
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
