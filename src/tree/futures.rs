//! The imports from `__future__` that open a source.

use std::ops::Range;

use super::Tree;
use super::literal::is_name;
use super::record::{Record, children_backwards};
use super::schema::Field;
use super::significant::code_of;
use super::views::ImportFrom;
use crate::language::compile_error::CompileError;
use crate::language::keyword::Word;

const FEATURES: [&str; 10] = [
    "absolute_import",
    "annotations",
    "barry_as_FLUFL",
    "division",
    "generator_stop",
    "generators",
    "nested_scopes",
    "print_function",
    "unicode_literals",
    "with_statement",
];

/// Whether the `from` import that `records` end in is of `__future__`, with or without dots.
pub(crate) fn names_future<'t>(records: &[Record], text: impl Fn(usize) -> &'t str) -> bool {
    let mut children = children_backwards(records, records.len() - 1).map(|it| &records[it]);
    let module = children.find(|it| it.field == Field::Module).map(Record::tokens);
    module.is_some_and(|it| it.len() == 1 && is_name(text(it.start), "__future__"))
}

impl ImportFrom<'_> {
    pub(crate) fn is_from_future(self) -> bool {
        let Tree { tokens, significant, records, .. } = self.tree;
        names_future(&records[..=self.index], |token| significant.text(tokens, token))
            && (self.level() == 0 || tokens.dialect.takes_relative_future())
    }
}

impl Tree<'_> {
    /// Only a docstring may come before them.
    pub(crate) fn opening_futures(&self) -> impl Iterator<Item = ImportFrom<'_>> {
        let statements = self.may_open_with_future().then(|| self.root().children());
        let mut body = statements
            .into_iter()
            .flatten()
            .filter(|it| it.field() == Some(Field::Body))
            .peekable();
        let first = body.next_if(|first| first.cast::<ImportFrom>().is_none());
        let mut imports = body
            .map_while(|it| it.cast::<ImportFrom>().filter(|it| it.is_from_future()))
            .peekable();
        let counts = imports.peek().is_some() && first.is_none_or(|it| it.as_docstring().is_some());
        imports.take_while(move |_| counts)
    }

    /// Spares most sources the listing of their statements.
    fn may_open_with_future(&self) -> bool {
        let first_from = memchr::memchr(code_of(Word::From), &self.significant.codes);
        first_from.is_some_and(|from| {
            let module = self.significant.text(&self.tokens, from + 1);
            module.starts_with('.') || is_name(module, "__future__")
        })
    }

    pub(crate) fn unknown_feature(&self) -> Option<(Range<usize>, CompileError)> {
        let mut names = self.opening_futures().flat_map(ImportFrom::names);
        let alias = names.find(|alias| !FEATURES.contains(&&*alias.name()))?;
        let span = alias.span();

        Some(match alias.name() {
            name if name == "braces" => (span, CompileError::Braces),
            name => (span, CompileError::UnknownFeature(name.into())),
        })
    }
}
