//! Makes text safe to print.

use crate::Target;
use crate::language::repr::push_escape;
use crate::language::unicode::is_printable;

/// `text` with escapes for the characters that could disturb a terminal.
pub(super) fn printable(text: &str) -> String {
    let mut shown = Vec::with_capacity(text.len());
    for character in text.chars() {
        match is_printable(character, Target::default()) {
            true => shown.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            false => push_escape(character.into(), &mut shown),
        }
    }
    String::from_utf8_lossy(&shown).into_owned()
}
