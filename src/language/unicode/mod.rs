//! The character properties that CPython consults, in the Unicode version of each target.
//!
//! No library offers several versions at once, so the table is recorded from the interpreters.

use crate::language::options::Target;

/// Runs of code points: the first of each, and one octal digit of flags for each target, with the
/// oldest target in the lowest digit.
const RUNS: &[(u32, u16)] = include!("table.txt");

const STARTS_NAME: u16 = 1;
const CONTINUES_NAME: u16 = 2;
const PRINTABLE: u16 = 4;

/// For each page of 64 code points in the first plane, the run that holds its first one.
static PAGES: [u16; 1024] = {
    let mut pages = [0; 1024];
    let (mut page, mut run) = (0, 0);
    while page < pages.len() {
        while RUNS[run + 1].0 <= page as u32 * 64 {
            run += 1;
        }
        pages[page] = run as u16;
        page += 1;
    }
    pages
};

fn has(character: char, flag: u16, target: Target) -> bool {
    let code = u32::from(character);
    let begun = |&(first, _): &(u32, u16)| first <= code;
    let runs_begun = match PAGES.get(code as usize / 64).map(|&run| usize::from(run)) {
        Some(run) => run + RUNS[run..].iter().take_while(|run| begun(run)).count(),
        None => RUNS.partition_point(begun),
    };
    RUNS[runs_begun - 1].1 >> (3 * target as u16) & flag != 0
}

/// As `str.isprintable()`.
pub(crate) fn is_printable(character: char, target: Target) -> bool {
    has(character, PRINTABLE, target)
}

/// The first character that keeps `name` from being an identifier, with its offset.
pub(crate) fn first_invalid_in_name(name: &str, target: Target) -> Option<(usize, char)> {
    name.char_indices().find(|&(offset, character)| {
        let flag = if offset == 0 { STARTS_NAME } else { CONTINUES_NAME };
        !character.is_ascii() && !has(character, flag, target)
    })
}
