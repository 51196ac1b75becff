//! Writes the grammar out as Rust source.

use std::collections::BTreeSet;

use super::read::{Grammar, Keyword, Operator, Token};

/// The `Kind` enum, with its names, its numbers on each target and the operator table.
pub fn kinds(grammar: &Grammar) -> String {
    let tokens = grammar.kinds();
    let operator = |token: &Token| grammar.operators.iter().find(|op| op.token == token.name);
    let each = |item: &dyn Fn(&Token) -> String| -> String {
        tokens.iter().map(|token| item(token) + ",\n").collect()
    };
    let variants = each(&|token| match operator(token) {
        Some(Operator { spelling, .. }) => format!("/// `` {spelling} ``\n{}", token.name),
        None => format!("/// Python's `token.{0}`.\n{0}", token.name),
    });
    let rows = each(&|token| {
        let (name, is_operator) = (&token.name, operator(token).is_some());
        let numbers: Vec<_> =
            (0..grammar.targets.len()).map(|target| number(grammar, token, target)).collect();
        format!("KindInfo {{ name: {name:?}, is_operator: {is_operator}, numbers: {numbers:?} }}")
    });
    let all = each(&|token| format!("Kind::{}", token.name));

    let mut operators = phf_codegen::Map::new();
    for Operator { token, spelling, targets } in &grammar.operators {
        operators.entry(spelling.as_str(), format!("(Kind::{token}, Targets({targets}))"));
    }
    format!(
        "/// What a token is, under CPython's name for it. Operators have their exact kind.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Kind {{ {variants} }}
        const KINDS: [Kind; {count}] = [{all}];
        static KIND_INFO: [KindInfo; {count}] = [{rows}];
        static OPERATORS: phf::Map<&str, (Kind, Targets)> = {operators};",
        count = tokens.len(),
        operators = operators.build(),
    )
}

fn number(grammar: &Grammar, token: &Token, target: usize) -> Option<usize> {
    let mut present = grammar.tokens.iter().filter(|other| other.targets >> target & 1 == 1);
    present.position(|other| other.name == token.name)
}

/// The `Word` enum, with its phf table and the multiplier of the shortcut through that.
pub fn keywords(grammar: &Grammar) -> String {
    let mut table = phf_codegen::Map::new();
    let (mut variants, mut all, mut rows) = (String::new(), String::new(), String::new());
    for keyword @ Keyword { word, soft, begins_statement, targets } in &grammar.keywords {
        let (variant, status) = (keyword.variant(), if *soft { "Soft" } else { "Hard" });
        table.entry(word.as_str(), format!("Word::{variant}"));
        variants += &format!("/// `{word}`\n{variant},\n");
        all += &format!("Word::{variant},");
        rows += &format!(
            "WordInfo {{ spelling: {word:?}, status: Keyword::{status},
            begins_statement: {begins_statement}, targets: Targets({targets}) }},\n"
        );
    }
    let pack =
        |it: &Keyword| it.word.bytes().rfold(0, |packed, byte| packed << 8 | u64::from(byte));
    let packed = Vec::from_iter(grammar.keywords.iter().map(pack));
    format!(
        "/// A hard or a soft keyword.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Word {{ {variants} }}
        const WORDS: [Word; {count}] = [{all}];
        static WORD_INFO: [WordInfo; {count}] = [{rows}];
        static KEYWORDS: phf::Map<&str, Word> = {table};
        const PACKED_SPELLINGS: [u64; {count}] = {packed:?};
        const MULTIPLIER: u64 = {multiplier};",
        count = packed.len(),
        table = table.build(),
        multiplier = separating_multiplier(&packed),
    )
}

/// The first of a fixed series by which all the products differ in their top byte.
fn separating_multiplier(keys: &[u64]) -> u64 {
    let separates = |multiplier: &u64| {
        BTreeSet::from_iter(keys.iter().map(|key| key.wrapping_mul(*multiplier) >> 56)).len()
            == keys.len()
    };
    let mut series = (1_u64..).map(|index| index.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    series.find(separates).expect("the series is endless")
}

/// What the block scan must know of operators: those of one byte, and how longer ones begin.
pub fn operator_bytes(grammar: &Grammar) -> String {
    let singles: String = (grammar.operators.iter())
        .filter(|op| op.spelling.len() == 1 && op.targets == grammar.all_targets())
        .map(|op| format!("({}, Kind::{}),", op.spelling.as_bytes()[0], op.token))
        .collect();
    let bytes_at = |index: usize| -> Vec<u8> {
        let longer = grammar.operators.iter().filter(|op| op.spelling.len() > 1);
        longer
            .map(|op| op.spelling.as_bytes()[index])
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    };
    format!(
        "const ONE_BYTE_OPERATORS: &[(u8, Kind)] = &[{singles}];
        const LONG_OPERATOR_FIRSTS: &[u8] = &{:?};
        const LONG_OPERATOR_SECONDS: &[u8] = &{:?};",
        bytes_at(0),
        bytes_at(1)
    )
}

/// The hand-written Logos enum with the operator rules filled in. A derive cannot `include!`.
pub fn rules(grammar: &Grammar, template: &str) -> String {
    let (mut common, mut versioned) = (String::new(), String::new());
    for Operator { token, spelling, targets } in &grammar.operators {
        if *targets == grammar.all_targets() {
            common += &format!("#[token({spelling:?}, |_| Kind::{token})]\n");
        } else {
            versioned += &format!("#[token({spelling:?})]\n");
        }
    }
    template.replace("#[operators]", &common).replace("#[versioned_operators]", &versioned)
}
