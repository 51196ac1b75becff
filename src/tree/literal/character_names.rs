//! The characters that `\N{...}` names, in the Unicode version of each target.

use crate::language::options::{Target, Targets};
use crate::language::unicode::is_printable;

/// Sorted. Each has the targets that know it.
static ALIASES: &[(&str, char, u8)] = include!("aliases.txt");

pub(super) fn character(name: &str, target: Target) -> Option<char> {
    let upper = name.to_ascii_uppercase();
    if let Ok(index) = ALIASES.binary_search_by_key(&upper.as_str(), |alias| alias.0) {
        let (_, character, targets) = ALIASES[index];
        return Targets(targets).contains(target).then_some(character);
    }
    // The library also takes other spacings, and overflows on a leading hyphen.
    let found = unicode_names2::character(Some(&upper).filter(|it| !it.starts_with('-'))?)?;
    let is_exact = unicode_names2::name(found)?.to_string() == upper;
    // Each character that a later Unicode has added is printable.
    let is_newer =
        !is_printable(found, target) && Target::ALL.iter().any(|&it| is_printable(found, it));
    (is_exact && !is_newer).then_some(found)
}
