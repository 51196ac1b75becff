//! What the rules run on: a cursor in the tokens, and the array of the tree so far.
//!
//! Ending a node is a push, wrapping a left operand costs nothing, and going back is a truncation.
//! Nothing here is `inline(always)`, which would triple the stack that a debug build takes.

use std::ops::Range;

use smallvec::SmallVec;

use crate::hardware::memory::OutOfMemory;
use crate::language::error::{Error, ErrorKind};
use crate::language::options::Targets;
use crate::tokens::Tokens;
use crate::tree::record::{Leaf, Record};
use crate::tree::schema::{Field, NodeKind};
use crate::tree::significant::Significant;

/// A rule does not match. The machine knows where.
pub(super) struct Failed;

pub(super) type Parsed = Result<(), Failed>;
pub(super) type Rule = fn(&mut Machine, Mark) -> Parsed;

/// A place in the tokens and in the tree.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub token: u32,
    pub record: u32,
}

/// A node that is to be ended once its last child is there.
#[derive(Clone, Copy)]
pub(super) struct Deferred {
    pub start: Mark,
    pub kind: NodeKind,
    /// Of that child.
    pub field: Field,
    /// For an operator, the loosest level that its operand may hold.
    pub level: u8,
}

/// One that is open.
pub(super) struct Template {
    pub is_raw: bool,
    pub is_t_string: bool,
}

/// All that going back restores.
#[derive(Clone, Copy)]
pub(super) struct Saved {
    pub mark: Mark,
    pub leaves: u32,
    deferred: u32,
    depth: u16,
    templates: u8,
    is_quiet: bool,
    digressions: u8,
}

/// What is known of why the parse has failed.
#[derive(Default)]
pub(super) struct Diagnosis {
    /// How many twins are under way, and where the rules themselves got stuck.
    pub depth: usize,
    pub stuck: usize,
    pub is_under_way: bool,
    /// A token and the brackets around it, so that a long line is not counted anew for each item.
    pub last_depth: (usize, i64),
    /// The tokens to blame for the mistake that is being matched, and the node that it is about.
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub subject: Option<Record>,
    pub is_open_ended: bool,
    /// Once it is known, the tokens at fault and why.
    pub cause: Option<(Range<usize>, ErrorKind)>,
    /// Set once a failure has ended the parse.
    pub has_stopped: bool,
    /// Each with the furthest token that it took to find it.
    pub errors: Vec<(Error, usize)>,
    pub omitted: usize,
}

pub(super) struct Machine<'a> {
    pub tokens: &'a Tokens<'a>,
    /// It ends in two tokens that no rule takes, so that looking ahead needs no test.
    pub significant: Significant,
    /// The index of the next token, and its code.
    pub at: usize,
    pub next: u8,
    pub records: Vec<Record>,
    pub leaves: usize,
    pub deferred: Vec<Deferred>,
    /// How many defaults of lambdas the cursor is in.
    pub depth: usize,
    pub templates: SmallVec<[Template; 8]>,
    /// No string that ends before this offset has an escape left to check.
    pub plain_until: usize,
    /// The tokens of the `# type: ignore` comments, which follow the others.
    pub type_ignores: Range<usize>,
    pub prefers_diamond: bool,
    /// The furthest token that any try has got to.
    pub reach: usize,
    /// Set while a mistake is being matched, during which no other is looked for.
    pub is_quiet: bool,
    pub digressions: u8,
    pub diagnosis: Diagnosis,
}

impl<'a> Machine<'a> {
    pub fn new(
        tokens: &'a Tokens<'a>,
        significant: Significant,
        type_ignores: Range<usize>,
    ) -> Result<Self, OutOfMemory> {
        let mut records = Vec::new();
        records.try_reserve_exact(significant.codes.len())?;
        Ok(Self {
            tokens,
            at: 0,
            next: significant.codes[0],
            significant,
            records,
            leaves: 0,
            deferred: Vec::new(),
            depth: 0,
            templates: SmallVec::new(),
            plain_until: 0,
            type_ignores,
            prefers_diamond: false,
            reach: 0,
            is_quiet: false,
            digressions: 0,
            diagnosis: Diagnosis::default(),
        })
    }

    #[inline]
    pub fn after_next(&self) -> u8 {
        self.significant.codes[self.at + 1]
    }

    #[inline]
    pub fn advance(&mut self) {
        self.go_to(self.at + 1);
    }

    #[inline]
    pub fn go_to(&mut self, token: usize) {
        (self.at, self.next) = (token, self.significant.codes[token]);
    }

    #[inline]
    pub fn is_for(&self, targets: Targets) -> bool {
        targets.contains(self.tokens.target())
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { token: self.at as u32, record: self.records.len() as u32 }
    }

    #[inline]
    pub fn text(&self, token: usize) -> &'a str {
        self.significant.text(self.tokens, token)
    }

    /// The root of what was made last.
    #[inline]
    pub fn last(&mut self) -> &mut Record {
        self.records.last_mut().expect("the grammar makes a thing before it refers to it")
    }

    #[inline]
    pub fn end_node(&mut self, start: Mark, kind: NodeKind) -> Parsed {
        let size = self.records.len() as u32 + 1 - start.record;
        self.push(Record::new(kind as u8, start.token as usize..self.at, size))
    }

    #[inline]
    pub fn end_text(&mut self, start: Mark, field: Field) -> Parsed {
        self.leaves += 1;
        self.push(Record {
            field,
            ..Record::new(Leaf::Text as u8, start.token as usize..self.at, 1)
        })
    }

    #[inline]
    pub fn add_leaf(&mut self, leaf: Leaf, detail: u16) -> Parsed {
        self.leaves += 1;
        self.push(Record { detail, ..Record::new(leaf as u8, self.at..self.at, 1) })
    }

    /// No call comes between the test and the write, or the record would be built on the stack.
    #[inline]
    pub fn push(&mut self, record: Record) -> Parsed {
        while self.records.len() == self.records.capacity() {
            self.grow()?;
        }
        self.records.push(record);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) -> Parsed {
        let room = (self.records.len() / 2 + 8).min(u32::MAX as usize - 1 - self.records.len());
        let has_grown = room > 0 && self.records.try_reserve_exact(room).is_ok();
        if has_grown { Ok(()) } else { self.stop(self.at..self.at + 1, ErrorKind::OutOfMemory) }
    }

    #[inline]
    pub fn label_last(&mut self, field: Field) {
        self.last().field = field;
    }

    #[inline]
    pub fn label_all(&mut self, start: Mark, field: Field) {
        self.for_each_since(start, |record| record.field = field);
    }

    pub fn rename(&mut self, start: Mark, old: Field, new: Field) {
        self.for_each_since(start, |it| it.field = if it.field == old { new } else { it.field });
    }

    #[inline]
    fn for_each_since(&mut self, start: Mark, mut change: impl FnMut(&mut Record)) {
        let mut end = self.records.len();
        while end > start.record as usize {
            change(&mut self.records[end - 1]);
            end -= self.records[end - 1].size as usize;
        }
    }

    /// Puts off ending a node until the rule has made its last child.
    #[inline]
    pub fn defer(&mut self, start: Mark, kind: NodeKind, field: Field) -> Parsed {
        self.push_deferred(Deferred { start, kind, field, level: 0 })
    }

    #[inline]
    pub fn push_deferred(&mut self, deferred: Deferred) -> Parsed {
        if self.deferred.try_reserve(1).is_err() {
            return self.stop(self.at..self.at + 1, ErrorKind::OutOfMemory);
        }
        self.deferred.push(deferred);
        Ok(())
    }

    #[inline]
    pub fn end_deferred(&mut self, count: usize) -> Parsed {
        (0..count).try_for_each(|_| self.end_innermost().map(drop))
    }

    /// Ends the node that was deferred last, and returns its start.
    #[inline]
    pub fn end_innermost(&mut self) -> Result<Mark, Failed> {
        let Deferred { start, kind, field, .. } = self.deferred.pop().expect("a node is deferred");
        self.label_last(field);
        self.end_node(start, kind).map(|()| start)
    }

    /// Returns whether `rule` matches. If not, the machine is as it was before.
    #[inline]
    pub fn attempt(&mut self, rule: impl FnOnce(&mut Self) -> Parsed) -> bool {
        let saved = self.save();
        rule(self).is_ok() || {
            _ = self.go_back(saved);
            false
        }
    }

    #[inline]
    pub fn save(&self) -> Saved {
        let (leaves, deferred) = (self.leaves as u32, self.deferred.len() as u32);
        let (depth, templates) = (self.depth as u16, self.templates.len() as u8);
        let Self { is_quiet, digressions, .. } = *self;
        Saved { mark: self.mark(), leaves, deferred, depth, templates, is_quiet, digressions }
    }

    /// Fails if the cause of the failure is known, so that nothing else is to be tried.
    pub fn go_back(&mut self, saved: Saved) -> Parsed {
        self.reach = self.reach.max(self.at);
        self.go_to(saved.mark.token as usize);
        self.records.truncate(saved.mark.record as usize);
        self.leaves = saved.leaves as usize;
        self.close_all_since(saved);
        if self.diagnosis.cause.is_some() { Err(Failed) } else { Ok(()) }
    }

    pub fn close_all_since(&mut self, saved: Saved) {
        self.deferred.truncate(saved.deferred as usize);
        self.templates.truncate(saved.templates.into());
        self.depth = saved.depth.into();
        (self.is_quiet, self.digressions) = (saved.is_quiet, saved.digressions);
    }
}
