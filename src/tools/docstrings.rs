//! Finds the statements that `ast.get_docstring` takes for docstrings, without a parser.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::hardware::vector::{BLOCK, Bits, any_of, load_padded};
use crate::language::token::Kind;
use crate::tokens::Tokens;

/// A docstring with any parentheses around it.
pub(super) struct Docstring {
    /// Indices of tokens.
    pub tokens: Range<usize>,
    pub owner: Owner,
    /// The index of the statement that follows after a `;`.
    pub next_on_line: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Module,
    Block,
    /// `def f(): "doc"`
    OneLiner,
}

/// The kinds of some tokens, with ENDMARKER past the last.
#[derive(Clone, Copy)]
pub(super) struct Kinds<'a>(pub &'a [u8]);

impl Kinds<'_> {
    pub fn at(self, index: usize) -> Kind {
        self.0.get(index).map_or(Kind::ENDMARKER, |&code| Kind::from_code(code))
    }

    /// The first index from `index` on whose kind is not `skipped`.
    pub fn skip(self, mut index: usize, skipped: &[Kind]) -> usize {
        while skipped.contains(&self.at(index)) {
            index += 1;
        }
        index
    }

    /// The first index from `index` on that is past all line ends and trivia.
    pub fn next_statement(self, mut index: usize) -> usize {
        while self.is_spacing(index) {
            index += 1;
        }
        index
    }

    fn is_spacing(self, index: usize) -> bool {
        TRIVIA.contains(&self.at(index)) || self.at(index) == Kind::NEWLINE
    }
}

/// What may lie between two tokens of a statement.
const TRIVIA: &[Kind] =
    &[Kind::ENCODING, Kind::COMMENT, Kind::NL, Kind::TYPE_COMMENT, Kind::TYPE_IGNORE];

pub(super) fn docstrings(tokens: &Tokens) -> impl Iterator<Item = Docstring> {
    let kinds = Kinds(tokens.columns().0);
    // Few tokens could open a body with a string, so masks find those first.
    let openers = (0..kinds.0.len()).step_by(BLOCK).flat_map(move |base| {
        let mask = dispatch!(Level::new(), simd => {
            let opens_body = any_of(load_padded(simd, kinds.0, base), [Kind::INDENT as u8, Kind::COLON as u8]);
            opens_body & any_of(load_padded(simd, kinds.0, base + 1), [Kind::STRING as u8, Kind::LPAR as u8])
        });
        Bits(mask).map(move |index| base + index)
    });
    let of_module = string_statement(tokens, kinds.next_statement(0), Owner::Module);
    of_module.into_iter().chain(openers.filter_map(|opener| body_docstring(tokens, opener)))
}

/// The docstring right after the INDENT or the colon at `opener`.
fn body_docstring(tokens: &Tokens, opener: usize) -> Option<Docstring> {
    let kinds = Kinds(tokens.columns().0);
    let is_block = kinds.at(opener) == Kind::INDENT;
    let docstring = string_statement(
        tokens,
        opener + 1,
        if is_block { Owner::Block } else { Owner::OneLiner },
    )?;

    let colon =
        if is_block { (0..opener).rfind(|&index| !kinds.is_spacing(index))? } else { opener };
    let previous_end = memchr::memrchr2(Kind::NEWLINE as u8, Kind::SEMI as u8, &kinds.0[..colon]);
    let line_start = kinds.next_statement(previous_end.map_or(0, |end| end + 1));
    let header = kinds.skip(line_start, &[Kind::INDENT, Kind::DEDENT]);
    let word = |index| tokens.get(index).map_or("", |token| tokens.text(token));
    let defines = matches!(word(header + usize::from(word(header) == "async")), "def" | "class");
    (defines && (is_block || header_colon(tokens, header) == Some(colon))).then_some(docstring)
}

/// The first colon outside brackets that is no lambda's.
fn header_colon(tokens: &Tokens, header: usize) -> Option<usize> {
    let (mut depth, mut lambdas) = (0, 0);
    let found = tokens.iter().skip(header).position(|token| {
        depth += isize::from(token.kind.is_opener()) - isize::from(token.kind.is_closer());
        if depth <= 0 {
            lambdas += isize::from(tokens.text(token) == "lambda")
                - isize::from(token.kind == Kind::COLON);
        }
        lambdas < 0
    });
    found.map(|offset| header + offset)
}

/// The statement at `start`, if it is nothing but text literals, perhaps in parentheses.
pub(super) fn string_statement(tokens: &Tokens, start: usize, owner: Owner) -> Option<Docstring> {
    let kinds = Kinds(tokens.columns().0);
    let (mut next, mut end) = (start, start);
    let mut run_of = |kind| {
        let mut count = 0;
        while kinds.at(next) == kind {
            (count, end, next) = (count + 1, next + 1, kinds.skip(next + 1, TRIVIA));
        }
        count
    };
    let (opened, strings, closed) = (run_of(Kind::LPAR), run_of(Kind::STRING), run_of(Kind::RPAR));
    if strings == 0 || opened != closed || !matches!(kinds.at(next), Kind::NEWLINE | Kind::SEMI) {
        return None;
    }
    let mut literals =
        tokens.iter().take(end).skip(start).filter(|token| token.kind == Kind::STRING);
    let is_bytes = literals.any(|token| {
        tokens
            .text(token)
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .any(|letter| letter | 0x20 == b'b')
    });
    let goes_on = kinds.at(next) == Kind::SEMI
        && !matches!(kinds.at(kinds.skip(next + 1, TRIVIA)), Kind::NEWLINE | Kind::ENDMARKER);
    (!is_bytes).then(|| Docstring {
        tokens: start..end,
        owner,
        next_on_line: goes_on.then_some(next + 1),
    })
}
