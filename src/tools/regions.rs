//! Divides a source into names, strings, comments, docstrings and code, for a search.

use std::fmt;
use std::iter::Peekable;
use std::ops::Range;
use std::str::FromStr;

use super::cursor::Cursor;
use super::docstrings::{Docstring, docstrings};
use crate::language::options::{UnknownName, spelled_by_name};
use crate::language::token::{Kind, Token};
use crate::tokens::Tokens;

/// What a piece of a source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Identifiers and keywords
    Name,
    /// Literals that are no docstrings, and the text of f-strings and t-strings
    String,
    Comment,
    Docstring,
    /// All that is no string, comment or docstring
    Code,
}

impl Class {
    pub const ALL: &[Class] =
        &[Class::Name, Class::String, Class::Comment, Class::Docstring, Class::Code];

    pub const fn name(self) -> &'static str {
        ["name", "string", "comment", "docstring", "code"][self as usize]
    }
}

spelled_by_name!(Class);

#[derive(Clone)]
pub(crate) struct Region {
    pub span: Range<usize>,
    /// A stretch of code has no edges of its own. It may start in the middle of a token.
    pub is_code: bool,
}

/// Gives the regions of some classes, or with none the whole text.
/// Offsets must not go down from call to call.
pub(crate) struct Regions<'a> {
    tokens: &'a Tokens<'a>,
    wanted: &'a [Class],
    cursor: Cursor<'a>,
    docstrings: Option<Peekable<Box<dyn Iterator<Item = Docstring> + 'a>>>,
    last: Region,
}

impl<'a> Regions<'a> {
    pub fn new(tokens: &'a Tokens, wanted: &'a [Class]) -> Self {
        let tells_strings_apart =
            wanted.contains(&Class::String) != wanted.contains(&Class::Docstring);
        let docstrings = tells_strings_apart
            .then(|| Box::new(docstrings(tokens)) as Box<dyn Iterator<Item = _>>);
        let (cursor, last) = (Cursor::new(tokens), Region { span: 0..0, is_code: false });
        Self { tokens, wanted, cursor, docstrings: docstrings.map(Iterator::peekable), last }
    }

    /// The first that ends after the start of `span`, unless it starts after the end.
    pub fn first_in(&mut self, span: Range<usize>) -> Option<Region> {
        let mut at = span.start;
        if self.wanted.is_empty() {
            return Some(Region { span: at..self.tokens.source().len(), is_code: true });
        }
        while self.last.span.end <= at {
            let token = self.cursor.token_from(at)?;
            let index = self.cursor.index();
            let class = self.class_of(index, token);
            let wants_code = self.wanted.contains(&Class::Code);
            if wants_code && (token.span().start > at || matches!(class, Class::Name | Class::Code))
            {
                self.last = Region { span: at..self.end_of_code(index), is_code: true };
            } else if self.wanted.contains(&class) {
                self.last = Region { span: self.whole_literal(index, token), is_code: false };
            } else {
                at = self.tokens.end_with_brace(index, token);
                if at > span.end {
                    return None;
                }
            }
        }
        (self.last.span.start <= span.end).then(|| self.last.clone())
    }

    fn class_of(&mut self, index: usize, token: Token) -> Class {
        let class = plain_class(self.tokens, token);
        let Some(docstrings) = self.docstrings.as_mut().filter(|_| token.kind == Kind::STRING)
        else {
            return class;
        };
        while docstrings.next_if(|it| it.tokens.end <= index).is_some() {}
        let is_docstring = docstrings.peek().is_some_and(|it| it.tokens.start <= index);
        if is_docstring { Class::Docstring } else { class }
    }

    fn end_of_code(&self, index: usize) -> usize {
        let is_text =
            |token: &Token| !matches!(plain_class(self.tokens, *token), Class::Name | Class::Code);
        let text = self.tokens.iter().skip(index).find(is_text);
        text.map_or(self.tokens.source().len(), |token| token.span().start)
    }

    /// The pieces of a template between two fields are one region.
    fn whole_literal(&self, index: usize, token: Token) -> Range<usize> {
        let is_piece = |index| self.tokens.get(index).is_some_and(|it| is_template_piece(it.kind));
        let ends = |index| self.tokens.get(index).is_some_and(|it| it.kind.is_template_end());
        let starts = |index| self.tokens.get(index).is_some_and(|it| it.kind.is_template_start());
        let joins_next = |&index: &usize| {
            is_piece(index) && is_piece(index + 1) && !ends(index) && !starts(index + 1)
        };
        let first = index - (0..index).rev().take_while(joins_next).count();
        let last = index + (index..).take_while(joins_next).count();
        let [first, last_token] =
            [first, last].map(|index| self.tokens.get(index).unwrap_or(token));
        first.span().start..self.tokens.end_with_brace(last, last_token)
    }
}

fn is_template_piece(kind: Kind) -> bool {
    kind.is_template_start() || kind.is_template_end() || kind.is_template_middle()
}

#[inline]
fn plain_class(tokens: &Tokens, token: Token) -> Class {
    match token.kind {
        Kind::NAME => Class::Name,
        Kind::COMMENT => Class::Comment,
        Kind::STRING => Class::String,
        // A faulty token counts as what it was meant to be.
        Kind::ERRORTOKEN => {
            match tokens.text(token).trim_start_matches(char::is_alphabetic).chars().next() {
                Some('#') => Class::Comment,
                Some('\'' | '"') => Class::String,
                _ => Class::Code,
            }
        }
        kind if is_template_piece(kind) => Class::String,
        _ => Class::Code,
    }
}
