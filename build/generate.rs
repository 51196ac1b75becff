//! Writes the grammar out as Rust source.

use std::collections::BTreeSet;

use crate::grammar::{Grammar, Operator, Token};

/// The `Kind` enum, with its names, its numbers on each target and the operator table.
pub fn kinds(grammar: &Grammar) -> String {
    // Retired tokens go last, so that a discriminant is the newest target's number.
    let newest = 1 << (grammar.targets.len() - 1);
    let mut tokens: Vec<&Token> = grammar.tokens.iter().collect();
    tokens.sort_by_key(|token| token.targets & newest == 0);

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

/// The keyword table, and for each first byte a bit set of the lengths that keywords have.
pub fn keywords(grammar: &Grammar) -> String {
    let mut table = phf_codegen::Map::new();
    let mut lengths = [0_u32; 256];
    for keyword in &grammar.keywords {
        let status = if keyword.soft { "Soft" } else { "Hard" };
        let entry = format!(
            "Entry {{ status: Keyword::{status}, begins_statement: {}, targets: Targets({}) }}",
            keyword.begins_statement, keyword.targets
        );
        table.entry(keyword.word.as_str(), entry);
        lengths[usize::from(keyword.word.as_bytes()[0])] |= 1 << keyword.word.len();
    }
    format!(
        "static KEYWORDS: phf::Map<&str, Entry> = {};
        static LENGTHS_BY_FIRST_BYTE: [u32; 256] = {lengths:?};",
        table.build()
    )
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
