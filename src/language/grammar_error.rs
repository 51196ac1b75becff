//! The errors that the parser explains. Their messages stand beside the rules of the grammar.

include!(concat!(env!("OUT_DIR"), "/mistakes.rs"));

/// A mistake, with the message that CPython has for it on the target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct GrammarError {
    /// Which it is.
    pub mistake: Mistake,
    message: String,
}

impl GrammarError {
    /// `fill` gives the text for each `<name>` in the message.
    pub(crate) fn new(
        mistake: Mistake,
        wording: usize,
        fill: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let mut parts = MESSAGES[mistake as usize][wording].split('<');
        let mut message = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let filled = part.split_once('>').and_then(|(name, rest)| Some(fill(name)? + rest));
            message += &filled.unwrap_or_else(|| format!("<{part}"));
        }
        Self { mistake, message }
    }
}

/// What is wrong with a literal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages show what the fields mean")]
pub enum LiteralError {
    /// `b"é"`
    #[error("bytes can only contain ASCII literal characters")]
    NonAsciiBytes,
    /// `b"a" "b"`
    #[error("cannot mix bytes and nonbytes literals")]
    MixedBytes,
    /// `b"\x4"`
    #[error("(value error) invalid \\x escape at position {0}")]
    BytesEscape(usize),
    /// `"C:\Users"`
    #[error(
        "(unicode error) 'unicodeescape' codec can't decode bytes in position {first}-{last}: {reason}"
    )]
    #[non_exhaustive]
    Escape { first: usize, last: usize, reason: &'static str },
    /// A decimal integer of over 4,300 digits.
    #[error(
        "Exceeds the limit (4300 digits) for integer string conversion: value has {0} digits; use \
         sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for huge \
         integer literals to avoid decimal conversion limits."
    )]
    TooManyDigits(usize),
}
