//! Tells keywords from other names, on demand: the lexer itself calls them all NAME.

use std::fmt;
use std::str::FromStr;

use crate::language::options::{Target, Targets, UnknownName, spelled_by_name};

/// The keyword status of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    /// Reserved everywhere, like `def`.
    Hard,
    /// Reserved in some places only, like `match`. Whether this is one is for a parser to say.
    Soft,
}

impl Keyword {
    /// Both of them.
    pub const ALL: [Keyword; 2] = [Keyword::Hard, Keyword::Soft];

    /// `hard` or `soft`.
    pub const fn name(self) -> &'static str {
        ["hard", "soft"][self as usize]
    }
}

spelled_by_name!(Keyword);

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

struct WordInfo {
    spelling: &'static str,
    status: Keyword,
    begins_statement: bool,
    targets: Targets,
}

include!(concat!(env!("OUT_DIR"), "/keywords.rs"));

impl Word {
    /// Every keyword of every target. `Word::ALL[word as usize]` is `word`.
    pub const ALL: &'static [Word] = &WORDS;

    /// The keyword that `name` is on `target`, if any.
    ///
    /// ```
    /// use pylex::{Target, Word};
    ///
    /// assert_eq!(Word::of("lazy", Target::Py315), Some(Word::Lazy));
    /// assert_eq!(Word::of("lazy", Target::Py314), None);
    /// ```
    pub fn of(name: &str, target: Target) -> Option<Word> {
        KEYWORDS.get(name).copied().filter(|&word| word.info().targets.contains(target))
    }

    /// Its spelling, such as `def`.
    #[inline]
    pub fn name(self) -> &'static str {
        self.info().spelling
    }

    /// Whether it is hard or soft.
    #[inline]
    pub fn status(self) -> Keyword {
        self.info().status
    }

    /// Whether no expression holds it, like `def` but unlike `if`.
    pub(crate) fn begins_statement(self) -> bool {
        self.info().begins_statement
    }

    #[inline]
    const fn info(self) -> &'static WordInfo {
        &WORD_INFO[self as usize]
    }
}

/// A shortcut through [`Word::of`] with no branch. Every keyword fits in eight bytes, and one
/// multiplication sends each to a slot of its own.
pub(crate) struct WordTable {
    spellings: [u64; 256],
    /// By whether the spelling matches. The compiler would turn a choice into a branch.
    words: [[Option<Word>; 256]; 2],
}

static TABLES: [WordTable; Target::ALL.len()] = {
    let mut tables = [const { WordTable { spellings: [0; _], words: [[None; _]; _] } }; _];
    let mut index = 0;
    while index < Target::ALL.len() * WORDS.len() {
        let (target, word) = (index / WORDS.len(), WORDS[index % WORDS.len()]);
        let packed = PACKED_SPELLINGS[word as usize];
        if word.info().targets.contains(Target::ALL[target]) {
            tables[target].spellings[slot(packed)] = packed;
            tables[target].words[1][slot(packed)] = Some(word);
        }
        index += 1;
    }
    tables
};

#[inline(always)]
const fn slot(packed: u64) -> usize {
    (packed.wrapping_mul(MULTIPLIER) >> 56) as usize
}

impl WordTable {
    #[inline(always)]
    pub fn of(target: Target) -> &'static Self {
        &TABLES[target as usize]
    }

    /// `bytes` start with a name of `len` bytes.
    #[inline(always)]
    pub fn get(&self, bytes: [u8; 8], len: usize) -> Option<Word> {
        /// What is kept for each length. Of a longer name nothing is, which no keyword equals.
        const KEPT: [u64; 10] = {
            let (mut kept, mut len) = ([0; _], 1);
            while len <= 8 {
                kept[len] = u64::MAX >> (64 - 8 * len);
                len += 1;
            }
            kept
        };
        let packed = u64::from_le_bytes(bytes) & KEPT[len.min(9)];
        let slot = slot(packed);
        self.words[usize::from(self.spellings[slot] == packed)][slot]
    }
}
