//! What CPython warns of while it parses, beyond what its tokenizer does.

use crate::language::error::WarningKind;
use crate::tokens::findings::Doubts;
use crate::tree::Tree;
use crate::tree::literal::doubtful_escapes;
use crate::tree::views::ImportFrom;

pub(super) fn of(tree: &Tree) -> Doubts {
    let mut doubts = doubtful_escapes(&tree.tokens, &tree.significant);
    if tree.tokens.dialect.has_lazy_imports() {
        let misread = tree.all::<ImportFrom>().filter(|&import| seems_lazy(import));
        let dots = |import: ImportFrom| ".".repeat(import.level() as usize);
        doubts.extend(misread.map(|it| (it.span(), WarningKind::LazyAfterDots(dots(it)))));
    }
    doubts
}

/// `from . lazy import a` imports from a module of that name.
fn seems_lazy(import: ImportFrom) -> bool {
    let is_apart = |before: &str| !before.is_empty() && !before.ends_with('.');
    import.level() > 0
        && import.module().is_some_and(|module| module == "lazy")
        && import.text().split("lazy").next().is_some_and(is_apart)
}
