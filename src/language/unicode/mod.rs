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

/// Bit `n` of entry `byte` is set if `byte`, followed by one whose low six bits are `n`, begins only
/// characters that can start a name on every target. Entries for other than first bytes are all set.
static SURE_LETTERS: [u64; 256] = {
    let mut table = [u64::MAX; 256];
    let (mut pair, mut run) = (0xC0 * 64, 0);
    while pair < 256 * 64 {
        // Two bytes are one character, or the start of 64 in three bytes. Longer ones are not sure.
        let (first, count) =
            if pair < 0xE0 * 64 { (pair & 0x7FF, 1) } else { ((pair & 0x3FF) << 6, 64) };
        if RUNS[run].0 > first {
            run = 0;
        }
        while RUNS[run + 1].0 <= first {
            run += 1;
        }
        let is_sure =
            RUNS[run].1 & ON_EVERY_TARGET == ON_EVERY_TARGET && RUNS[run + 1].0 >= first + count;
        if !is_sure || pair >= 0xF0 * 64 {
            table[pair as usize / 64] &= !(1 << (pair % 64));
        }
        pair += 1;
    }
    table
};
const ON_EVERY_TARGET: u16 =
    (STARTS_NAME | CONTINUES_NAME) * (((1 << (3 * Target::ALL.len())) - 1) / 7);

/// A shortcut through [`first_invalid_in_name`] that decodes nothing. It knows most letters.
#[inline(always)]
pub(crate) fn is_surely_name(name: &[u8]) -> bool {
    let is_sure = |pair: &[u8]| SURE_LETTERS[usize::from(pair[0])] >> (pair[1] % 64);
    name.windows(2).fold(1, |all, pair| all & is_sure(pair)) == 1
}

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
#[cold]
pub(crate) fn first_invalid_in_name(name: &str, target: Target) -> Option<(usize, char)> {
    name.char_indices().find(|&(offset, character)| {
        let flag = if offset == 0 { STARTS_NAME } else { CONTINUES_NAME };
        !character.is_ascii() && !has(character, flag, target)
    })
}

#[test]
fn the_shortcut_passes_only_letters() {
    let is_sure = |it: &char| !it.is_ascii() && is_surely_name(it.to_string().as_bytes());
    let sure = Vec::from_iter((char::MIN..=char::MAX).filter(is_sure));
    assert!("éπжあ中한".chars().filter(|it| sure.contains(it)).count() >= 5);
    for &target in Target::ALL {
        let is_letter =
            |&it: &char| has(it, STARTS_NAME, target) && has(it, CONTINUES_NAME, target);
        assert!(sure.iter().all(is_letter));
    }
}
