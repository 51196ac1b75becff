//! What the parser is not fed.

use crate::language::token::Kind;
use crate::tokens::columns::Columns;

/// Removes COMMENT and NL from the tokens from `from` on.
pub(super) fn drop_trivia(tokens: &mut Columns, from: usize) {
    let (kinds, starts, ends) = tokens.slices_mut();
    let mut kept = from;
    for index in from..kinds.len() {
        let kind = kinds[index];
        (kinds[kept], starts[kept], ends[kept]) = (kind, starts[index], ends[index]);
        kept += usize::from((kind != Kind::COMMENT as u8) & (kind != Kind::NL as u8));
    }
    tokens.truncate(kept);
}
