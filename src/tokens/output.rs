//! What the stages write to.

use crate::language::error::{Error, Warning};
use crate::tokens::columns::Columns;

#[derive(Clone, Default)]
pub(crate) struct Output {
    pub tokens: Columns,
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
}

impl Output {
    pub fn clear(&mut self) {
        self.tokens.truncate(0);
        self.errors.clear();
        self.warnings.clear();
    }
}
