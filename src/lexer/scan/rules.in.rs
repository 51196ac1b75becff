// The DFA's rules. build.rs puts the operators of Grammar/Tokens in place of the two bare
// attributes at the end, and rules.rs includes the result.

/// What the longest match at an offset is. Malformed numbers have rules of their own, or the DFA
/// would fall back and read `1_` as `1` and `_`.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(subpattern digits = r"[0-9](_?[0-9])*")]
#[logos(subpattern fraction = r"(?&digits)?\.(?&digits)")]
#[logos(subpattern mantissa = r"(?&digits)\.?|(?&fraction)")]
#[logos(subpattern exponent = r"[eE][+-]?(?&digits)")]
#[logos(subpattern hex = r"0[xX](_?[0-9a-fA-F])*")]
#[logos(subpattern octal = r"0[oO](_?[0-7])*")]
#[logos(subpattern binary = r"0[bB](_?[01])*")]
pub(super) enum Rule {
    /// Spaces, tabs and form feeds.
    #[regex(r"[ \t\x0C]+")]
    Blank,
    #[regex(r"\n|\r\n?")]
    LineEnd,
    /// A backslash that ends its line.
    #[regex(r"\\(\n|\r\n?)")]
    Join,
    #[token("\\")]
    Backslash,
    /// Only the `#`: a vector search finds the end.
    #[token("#")]
    Comment,

    #[regex(r"[A-Za-z_][A-Za-z0-9_]*", priority = 3)]
    Name,
    /// `é`, but also `€`: which characters are letters depends on the target.
    #[regex(b"[A-Za-z_\x80-\xFF][A-Za-z0-9_\x80-\xFF]*", priority = 2)]
    NonAsciiName,

    /// `0`, `1_000`, `1.`, `.5e-3`, `012j`, `0xFF`
    #[regex(r"0(_?0)*|[1-9](_?[0-9])*", |_| NumberForm::Decimal, priority = 9)]
    #[regex(r"(?&digits)\.|(?&fraction)|(?&mantissa)(?&exponent)", |_| NumberForm::Decimal)]
    #[regex(r"(?&mantissa)(?&exponent)?[jJ]", |_| NumberForm::Imaginary)]
    #[regex(r"0[xX](_?[0-9a-fA-F])+", |_| NumberForm::Hexadecimal, priority = 9)]
    #[regex(r"0[oO](_?[0-7])+", |_| NumberForm::Octal, priority = 9)]
    #[regex(r"0[bB](_?[01])+", |_| NumberForm::Binary, priority = 9)]
    Number(NumberForm),
    /// `012`
    #[regex(r"(?&digits)", priority = 2)]
    LeadingZeros,
    /// `1_`, `1e+`, `0x`
    #[regex(r"((?&digits)|(?&fraction)|(?&mantissa)(?&exponent))_", |_| NumberForm::Decimal)]
    #[regex(r"(?&mantissa)[eE][+-]", |_| NumberForm::Decimal)]
    #[regex(r"(?&hex)_?", |_| NumberForm::Hexadecimal, priority = 3)]
    #[regex(r"(?&octal)_?", |_| NumberForm::Octal, priority = 3)]
    #[regex(r"(?&binary)_?", |_| NumberForm::Binary, priority = 3)]
    UnfinishedNumber(NumberForm),
    /// `0o18`, `0b2`
    #[regex(r"(?&octal)_?[89]", |_| NumberForm::Octal)]
    #[regex(r"(?&binary)_?[2-9]", |_| NumberForm::Binary)]
    BadDigit(NumberForm),

    /// The prefix and the first quote: a vector search finds the end.
    #[regex(r#"([rRuUbB]|[bB][rR]|[rR][bB])?["']"#, priority = 9)]
    String,
    #[regex(r#"([fF][rR]?|[rR][fF])["']"#, priority = 9)]
    FString,
    #[regex(r#"([tT][rR]?|[rR][tT])["']"#, priority = 9)]
    TString,
    /// `ub"`, `rr"`
    #[regex(r#"[bBrRuUfFtT]{2,5}["']"#, priority = 3)]
    OddPrefix,

    #[operators]
    Operator(Kind),
    /// An operator that some targets lack.
    #[versioned_operators]
    VersionedOperator,
    /// A byte that begins no token, such as `$` or a control character.
    #[regex(b"[\x00-\x7F]", priority = 0)]
    Stray,
}
