//! Composes the Hangul syllables that EUC-KR spells letter by letter, which WHATWG does not do.

/// The first byte of every letter.
pub(super) const ROW: u8 = 0xA4;
/// The second byte of the blank letter, which opens a spelling and stands for a missing final.
pub(super) const FILLER: u8 = 0xD4;
/// The filler, an initial, a vowel and a final, at two bytes each.
pub(super) const SPELLED_LEN: usize = 8;

// Each list is in the order of Unicode's syllable block.
const INITIALS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
const VOWELS: &str = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ";
const FINALS: &str = "\u{3164}ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";

/// The syllable that `sequence` spells, if it spells one.
pub(super) fn compose(sequence: &[u8]) -> Option<char> {
    let &[ROW, FILLER, ROW, initial, ROW, vowel, ROW, last] = sequence else { return None };
    let open_syllable = rank(INITIALS, initial)? * 21 + rank(VOWELS, vowel)?;
    char::from_u32(u32::from('가') + open_syllable * 28 + rank(FINALS, last)?)
}

/// The place among `letters` of the one whose second byte is `byte`.
fn rank(letters: &str, byte: u8) -> Option<u32> {
    let code = u32::from('ㄱ') + u32::from(byte.checked_sub(0xA1)?);
    letters.chars().zip(0..).find_map(|(letter, rank)| (u32::from(letter) == code).then_some(rank))
}

/// All that [`compose`] takes, and more.
pub(super) fn spellings() -> impl Iterator<Item = Vec<u8>> {
    let letters = || 0xA1..=FILLER;
    let open = letters().flat_map(move |initial| letters().map(move |vowel| (initial, vowel)));
    open.flat_map(move |(initial, vowel)| {
        letters().map(move |last| vec![ROW, FILLER, ROW, initial, ROW, vowel, ROW, last])
    })
}
