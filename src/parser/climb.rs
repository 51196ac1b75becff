//! Operators by precedence climbing. Open operations wait on a stack, so no chain of them recurses.

use super::machine::{Deferred, Failed, Machine, Mark, Parsed, Saved};
use crate::tree::record::Leaf;
use crate::tree::schema::{Field, NodeKind, Symbol};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fixity {
    Boolean,
    Comparing,
    Left,
    Right,
    Prefix,
}

#[derive(Clone, Copy)]
pub(super) struct Operator {
    /// From 1 for the loosest. 0 is for a token that is no operator.
    pub level: u8,
    pub fixity: Fixity,
    pub symbol: Symbol,
}

/// By the code of the first token.
pub(super) struct Operators {
    prefixes: [Operator; 256],
    infixes: [Operator; 256],
    /// Whether a token begins one of `pairs`, and whether it is also an operator by itself.
    begins_pair: [Option<bool>; 256],
    pairs: &'static [([u8; 2], Operator)],
}

impl Operators {
    pub const fn new(
        prefixes: &[(u8, Operator)],
        infixes: &[(u8, Operator)],
        pairs: &'static [([u8; 2], Operator)],
    ) -> Self {
        const fn table(entries: &[(u8, Operator)]) -> [Operator; 256] {
            let none = Operator { level: 0, fixity: Fixity::Prefix, symbol: Symbol(0) };
            let (mut table, mut index) = ([none; _], 0);
            while index < entries.len() {
                table[entries[index].0 as usize] = entries[index].1;
                index += 1;
            }
            table
        }
        let mut all = Self {
            prefixes: table(prefixes),
            infixes: table(infixes),
            begins_pair: [None; _],
            pairs,
        };
        let mut index = 0;
        while index < pairs.len() {
            let first = pairs[index].0[0] as usize;
            all.begins_pair[first] = Some(all.infixes[first].level > 0);
            all.infixes[first].level = pairs[index].1.level;
            index += 1;
        }
        all
    }
}

impl Fixity {
    /// The node, and the fields of the left operand, the operator and the right operand.
    #[inline]
    fn shape(self) -> (NodeKind, [Field; 3]) {
        use Field::*;
        match self {
            Fixity::Boolean => (NodeKind::BoolOp, [Values, Op, Values]),
            Fixity::Comparing => (NodeKind::Compare, [Left, Ops, Comparators]),
            Fixity::Left | Fixity::Right => (NodeKind::BinOp, [Left, Op, Right]),
            Fixity::Prefix => (NodeKind::UnaryOp, [Operand, Op, Operand]),
        }
    }
}

impl Machine<'_> {
    /// Parses operands with the operators of `level` and the tighter ones. Most have none.
    #[inline(always)]
    pub fn operation(
        &mut self,
        operators: &Operators,
        level: u8,
        operand: impl Fn(&mut Machine, Mark) -> Parsed,
    ) -> Parsed {
        let start = self.mark();
        if operators.prefixes[usize::from(self.next)].level > 0 {
            return self.climb(operators, level, operand, None);
        }
        operand(self, start)?;
        if operators.infixes[usize::from(self.next)].level < level {
            return Ok(());
        }
        self.climb(operators, level, operand, Some(start))
    }

    /// `left` is the start of the first operand, if that has been parsed.
    #[inline(never)]
    fn climb(
        &mut self,
        operators: &Operators,
        level: u8,
        operand: impl Fn(&mut Machine, Mark) -> Parsed,
        mut left: Option<Mark>,
    ) -> Parsed {
        let (base, mut loosest, mut before) = (self.deferred.len(), level, None);
        loop {
            if let Some(start) = left {
                let next_level = operators.infixes[usize::from(self.next)].level;
                if next_level < level {
                    return self.end_deferred(self.deferred.len() - base);
                }
                let Some((operator, len)) = self.next_infix(operators) else {
                    return self.end_deferred(self.deferred.len() - base);
                };
                loosest = self.open_infix(operator, start, base, &mut before)?;
                self.go_to(self.at + len);
            }
            while let prefix = operators.prefixes[usize::from(self.next)]
                && prefix.level >= loosest
            {
                let start = self.mark();
                self.advance();
                loosest = self.open(prefix, start, prefix.level)?;
            }
            left = Some(self.mark());
            if operand(self, self.mark()).is_err() {
                // To explain a failure, all before the last operator counts as an operation.
                self.go_back(before.filter(|_| self.diagnosis.is_under_way).ok_or(Failed)?)?;
                return self.end_deferred(self.deferred.len() - base);
            }
        }
    }

    /// The operator at the cursor, and its number of tokens.
    #[inline]
    fn next_infix(&mut self, operators: &Operators) -> Option<(Operator, usize)> {
        if let Some(stands_alone) = operators.begins_pair[usize::from(self.next)] {
            let tokens = [self.next, self.after_next()];
            if let Some(pair) = operators.pairs.iter().find(|pair| pair.0 == tokens) {
                return Some((pair.1, 2));
            } else if !stands_alone {
                self.reach = self.reach.max(self.at + 1);
                return None;
            }
        }
        Some((operators.infixes[usize::from(self.next)], 1))
    }

    /// Ends the operations above `base` that bind tighter, and opens or lengthens that of
    /// `operator`. Returns the loosest level that its right operand may hold.
    #[inline]
    fn open_infix(
        &mut self,
        operator: Operator,
        mut start: Mark,
        base: usize,
        before: &mut Option<Saved>,
    ) -> Result<u8, Failed> {
        let Operator { level, fixity, symbol } = operator;
        let (kind, [left, sign, right]) = fixity.shape();
        while let Some(open) = self.deferred[base..].last().copied().filter(|it| it.level > level) {
            // `a < b < c` and `a or b or c` are one node each.
            if kind != NodeKind::BinOp && (open.kind, open.level) == (kind, level + 1) {
                *before = self.diagnosis.is_under_way.then(|| self.save());
                self.label_last(right);
                if fixity == Fixity::Comparing {
                    self.add_leaf(Leaf::Symbol, symbol.0.into())?;
                    self.label_last(sign);
                }
                return Ok(open.level);
            }
            start = self.end_innermost()?;
        }
        *before = self.diagnosis.is_under_way.then(|| self.save());
        self.label_last(left);
        self.open(operator, start, if fixity == Fixity::Right { level - 1 } else { level + 1 })
    }

    #[inline]
    fn open(&mut self, operator: Operator, start: Mark, level: u8) -> Result<u8, Failed> {
        let (kind, [_, sign, field]) = operator.fixity.shape();
        self.add_leaf(Leaf::Symbol, operator.symbol.0.into())?;
        self.label_last(sign);
        self.push_deferred(Deferred { start, kind, field, level }).map(|()| level)
    }
}
