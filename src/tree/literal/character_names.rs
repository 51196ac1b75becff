//! The characters that `\N{...}` names, in the Unicode version of each target.

use crate::language::dialect::Dialect;
use crate::language::options::{Target, Targets};
use crate::language::unicode::is_printable;

/// Sorted. Each has the targets that know it.
static ALIASES: &[(&str, char, u8)] = include!("aliases.txt");

/// No name is longer.
const MAX_LEN: usize = 128;

pub(super) fn character(name: &str, target: Target) -> Option<char> {
    let upper = (name.len() <= MAX_LEN).then(|| name.to_ascii_uppercase())?;
    if let Ok(index) = ALIASES.binary_search_by_key(&upper.as_str(), |alias| alias.0) {
        let (_, character, targets) = ALIASES[index];
        return Targets(targets).contains(target).then_some(character);
    }
    let is_lenient = Dialect { target, ..Dialect::default() }.takes_all_ruled_names();
    if let Some(digits) = upper.strip_prefix("TANGUT IDEOGRAPH-") {
        let code =
            u32::from_str_radix(digits, 16).ok().filter(|code| format!("{code:X}") == digits);
        let code = code.filter(|code| matches!(code, 0x17000..=0x187FF | 0x18D00..=0x18D7F));
        return code.and_then(char::from_u32).filter(|&it| is_lenient && is_printable(it, target));
    }
    let is_ruled =
        upper.starts_with("HANGUL SYLLABLE ") || upper.starts_with("CJK UNIFIED IDEOGRAPH-");
    let upper = match upper.strip_prefix("CJK UNIFIED IDEOGRAPH-0") {
        _ if is_ruled && !is_lenient && upper != name => return None,
        Some(digits) if !is_lenient && digits.len() == 4 => {
            format!("CJK UNIFIED IDEOGRAPH-{digits}")
        }
        _ => upper,
    };
    // The library also takes other spacings, and overflows on a leading hyphen.
    let found = unicode_names2::character(Some(&upper).filter(|it| !it.starts_with('-'))?)?;
    let is_exact = unicode_names2::name(found)?.to_string() == upper;
    // Each character that a later Unicode has added is printable.
    let is_newer =
        !is_printable(found, target) && Target::ALL.iter().any(|&it| is_printable(found, it));
    (is_exact && !is_newer).then_some(found)
}
