//! Errors and warnings, in CPython's words.

use std::fmt;
use std::ops::Range;

#[cfg(feature = "parser")]
use super::compile_error::{CompileError, Construct};
#[cfg(feature = "parser")]
use super::grammar_error::{GrammarError, LiteralError, Mistake};
use super::literal::{Literal, NumberForm};

/// The longest source in bytes, since offsets are `u32`. In a stream it bounds a line or a token.
pub const MAX_SOURCE_LEN: usize = 4_000_000_000;

/// The most errors that one [`Tokens`](crate::Tokens) holds, and the most warnings. It counts the rest.
pub const MAX_ERRORS: usize = 1000;

/// The most lambdas that can nest through their defaults. CPython runs out of stack at about 750.
pub const MAX_LAMBDA_DEPTH: usize = 800;

/// An error of the lexer or the parser. Its `Display` is the message with the line and offset.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} (line {line}, offset {offset})")]
#[non_exhaustive]
pub struct Error {
    /// What is wrong. Its `Display` is CPython's message.
    pub kind: ErrorKind,
    /// The exception that CPython raises.
    pub class: ErrorClass,
    /// The bytes at fault in the text as UTF-8, counted from the start of the whole input.
    pub span: Range<usize>,
    /// `SyntaxError.lineno`, from 1.
    pub line: usize,
    /// `SyntaxError.offset`, in code points from 1. It is 0 where CPython names no column.
    pub offset: usize,
    /// `SyntaxError.end_lineno`.
    pub end_line: usize,
    /// `SyntaxError.end_offset`, past the last character. Most lexical errors end where they start.
    pub end_offset: usize,
}

impl Error {
    /// An error that names a line but no column.
    pub(crate) fn on_line(kind: ErrorKind, span: Range<usize>, line: usize) -> Self {
        Self {
            class: kind.class(false),
            kind,
            span,
            line,
            offset: 0,
            end_line: line,
            end_offset: 0,
        }
    }

    /// Whether pylex could not read the source, which may be valid Python: it is too large, does
    /// not fit in memory, or is in a codec that only Python has. No recovery gets past this.
    pub fn is_refusal(&self) -> bool {
        use ErrorKind::*;
        matches!(self.kind, TooLarge | OutOfMemory | UnsupportedEncoding(_))
    }

    /// Whether the input ended inside a bracket, a string or a continued line, so that a REPL
    /// should ask for more.
    ///
    /// ```
    /// assert!(pylex::tokenize("print(1,\n").unwrap_err().is_incomplete());
    /// assert!(!pylex::tokenize("print(1,]\n").unwrap_err().is_incomplete());
    /// ```
    pub fn is_incomplete(&self) -> bool {
        use ErrorKind::*;
        matches!(
            self.kind,
            NeverClosed(_)
                | EofAfterBackslash
                | EofInStatement
                | EofInString
                | Unterminated { at_eof: true, .. }
                | ExpectingBrace { at_eof: true, .. }
        )
    }
}

/// The Python exception class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum ErrorClass {
    SyntaxError,
    IndentationError,
    TabError,
    /// `tokenize.TokenError`, in [`Mode::Tokenize`](crate::Mode::Tokenize) only.
    TokenError,
    /// For [`ErrorKind::OutOfMemory`].
    MemoryError,
    /// For [`ErrorKind::UnsupportedEncoding`].
    LookupError,
}

impl ErrorClass {
    /// The name of the class in Python.
    pub const fn name(self) -> &'static str {
        ["SyntaxError", "IndentationError", "TabError", "TokenError", "MemoryError", "LookupError"]
            [self as usize]
    }
}

impl fmt::Display for ErrorClass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// The cause of an [`Error`]. Each variant shows a source that gives it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages show what the fields mean")]
pub enum ErrorKind {
    /// More than [`MAX_SOURCE_LEN`] bytes.
    #[error("source is larger than the limit of {MAX_SOURCE_LEN} bytes")]
    TooLarge,
    /// The system has refused the memory for the text or its tokens.
    #[error("out of memory")]
    OutOfMemory,
    /// `# coding: utf-7`
    #[error("pylex cannot read the encoding {0}, though Python can; save the file as UTF-8")]
    UnsupportedEncoding(String),
    /// `# coding: nope`
    #[error("unknown encoding: {0}")]
    UnknownEncoding(String),
    /// A UTF-8 BOM, then `# coding: latin-1`.
    #[error("encoding problem: {0} with BOM")]
    EncodingWithBom(String),
    /// A file saved as UTF-16 or UTF-32.
    #[error("source is UTF-16 or UTF-32, which Python cannot read; save it as UTF-8")]
    WideEncoding,
    /// A Latin-1 file with no cookie.
    #[error("'{encoding}' codec can't decode byte {byte:#04x} on line {line}")]
    #[non_exhaustive]
    Undecodable { encoding: String, byte: u8, line: usize },
    /// A zero byte anywhere. `compile()` says "string" where `tokenize` does not.
    #[error("source code{} cannot contain null bytes", only_if(*in_string, " string"))]
    #[non_exhaustive]
    NullByte { in_string: bool },

    /// A dedent to a width that no open block has.
    #[error("unindent does not match any outer indentation level")]
    UnmatchedDedent,
    /// Indentation whose meaning depends on the width of a tab.
    #[error("inconsistent use of tabs and spaces in indentation")]
    InconsistentTabs,
    /// 100 nested blocks.
    #[error("too many levels of indentation")]
    TooManyIndents,
    /// `x\y`
    #[error("unexpected character after line continuation character")]
    StrayBackslash,
    /// `x\` on the last line.
    #[error("unexpected EOF while parsing")]
    EofAfterBackslash,
    /// What `tokenize` calls [`Self::NeverClosed`] and [`Self::EofAfterBackslash`].
    #[error("unexpected EOF in multi-line statement")]
    EofInStatement,

    /// `(`
    #[error("'{0}' was never closed")]
    NeverClosed(char),
    /// `)`
    #[error("unmatched '{0}'")]
    UnmatchedCloser(char),
    /// `(]`. The opener's line is given if it is another one; its offset is in bytes.
    #[error(
        "closing parenthesis '{closer}' does not match opening parenthesis '{opener}'{}",
        on_line(" on", *opened_on)
    )]
    #[non_exhaustive]
    MismatchedCloser { closer: char, opener: char, opener_offset: usize, opened_on: Option<usize> },
    /// 201 nested brackets.
    #[error("too many nested parentheses")]
    TooManyBrackets,

    /// `a€`
    #[error("invalid character '{0}' (U+{code:04X})", code = u32::from(*.0))]
    InvalidCharacter(char),
    /// A control character or a no-break space.
    #[error("invalid non-printable character U+{:04X}", u32::from(*.0))]
    NonPrintable(char),
    /// `$`, `?` or a backtick.
    #[error("invalid syntax")]
    StraySymbol,

    /// `012`
    #[error(
        "leading zeros in decimal integer literals are not permitted; \
         use an 0o prefix for octal integers"
    )]
    LeadingZeros,
    /// `1_`, `0x` or `1abc`.
    #[error("invalid {0} literal")]
    InvalidNumber(NumberForm),
    /// `0b2`
    #[error("invalid digit '{digit}' in {base} literal")]
    #[non_exhaustive]
    InvalidDigit { digit: char, base: NumberForm },

    /// `ub""`
    #[error("'{0}' and '{1}' prefixes are incompatible")]
    IncompatiblePrefixes(char, char),
    /// `"a`.
    #[error(
        "unterminated {}{literal} literal (detected at line {detected_at}){}",
        only_if(*triple, "triple-quoted "),
        only_if(*escaped_quote, "; perhaps you escaped the end quote?")
    )]
    #[non_exhaustive]
    Unterminated {
        literal: Literal,
        triple: bool,
        detected_at: usize,
        escaped_quote: bool,
        at_eof: bool,
    },
    /// What `tokenize` calls an unterminated `"""`.
    #[error("EOF in multi-line string")]
    EofInString,

    /// `f"}"`
    #[error("{0}: single '}}' is not allowed")]
    SingleBrace(Literal),
    /// `f"{a"`
    #[error(
        "{literal}: expecting '}}'{}",
        on_line(" to close '{' on", *opened_on)
    )]
    #[non_exhaustive]
    ExpectingBrace { literal: Literal, opened_on: Option<usize>, at_eof: bool },
    /// `f"{a)}"`
    #[error("{literal}: unmatched '{closer}'")]
    #[non_exhaustive]
    UnmatchedInField { literal: Literal, closer: char },
    /// `f"{a:x` and a line end.
    #[error("{0}: newlines are not allowed in format specifiers for single quoted {0}s")]
    LineEndInSpec(Literal),
    /// `f"{a:{b:{c:{d}}}}"`
    #[error("{0}: expressions nested too deeply")]
    TooManyFields(Literal),
    /// 150 nested f-strings.
    #[error("too many nested f-strings{}", only_if(*or_t_strings, " or t-strings"))]
    #[non_exhaustive]
    TooManyTemplates { or_t_strings: bool },

    /// `x = = 1`, and all else that the parser rejects and cannot explain.
    #[error("invalid syntax")]
    InvalidSyntax,
    /// A line that is indented where no block begins.
    #[error("unexpected indent")]
    UnexpectedIndent,
    /// A block that ends after a decorator.
    #[error("unexpected unindent")]
    UnexpectedDedent,
    /// `lambda a=lambda a=...` beyond [`MAX_LAMBDA_DEPTH`].
    #[error("lambdas are nested in the defaults of more than {MAX_LAMBDA_DEPTH} others")]
    TooManyLambdas,
    /// `if a` without its colon, and all else that the parser can explain.
    #[cfg(feature = "parser")]
    #[error(transparent)]
    Grammar(GrammarError),
    /// `"\x4"`
    #[cfg(feature = "parser")]
    #[error(transparent)]
    Literal(LiteralError),
    /// `return` in a module, and all else that `compile()` rejects after parsing.
    #[cfg(feature = "parser")]
    #[error(transparent)]
    Compile(CompileError),
}

impl ErrorKind {
    /// Which mistake it is, if the grammar knows it.
    #[cfg(feature = "parser")]
    pub fn mistake(&self) -> Option<Mistake> {
        if let Self::Grammar(error) = self { Some(error.mistake) } else { None }
    }

    /// The `tokenize` module turns what its tokenizer raises into a `TokenError`, subclasses aside.
    pub(crate) fn class(&self, like_module: bool) -> ErrorClass {
        use ErrorKind::*;
        match self {
            UnmatchedDedent | TooManyIndents | UnexpectedIndent | UnexpectedDedent => {
                ErrorClass::IndentationError
            }
            #[cfg(feature = "parser")]
            _ if self.mistake() == Some(Mistake::MissingBlock) => ErrorClass::IndentationError,
            InconsistentTabs => ErrorClass::TabError,
            OutOfMemory => ErrorClass::MemoryError,
            UnsupportedEncoding(_) => ErrorClass::LookupError,
            TooLarge | UnknownEncoding(_) | EncodingWithBom(_) | WideEncoding => {
                ErrorClass::SyntaxError
            }
            Undecodable { .. } => ErrorClass::SyntaxError,
            _ if like_module => ErrorClass::TokenError,
            _ => ErrorClass::SyntaxError,
        }
    }
}

/// A `SyntaxWarning` that CPython issues. Its `Display` is as that of [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} (line {line}, offset {offset})")]
#[non_exhaustive]
pub struct Warning {
    /// What is doubtful. Its `Display` is CPython's message.
    pub kind: WarningKind,
    /// The bytes in question, counted from the start of the whole input.
    pub span: Range<usize>,
    /// The line, from 1.
    pub line: usize,
    /// The offset that CPython reports when warnings are errors, from 1.
    pub offset: usize,
}

/// The cause of a [`Warning`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WarningKind {
    /// `1if x else y`.
    #[error("invalid {0} literal")]
    KeywordAfterNumber(NumberForm),
    /// `f"\{a}"`, up to 3.13.
    #[error("{}", escape_advice(&.0.to_string(), false))]
    BraceEscape(char),
    /// `f"\{a}"`, from 3.14.
    #[error("{}", escape_advice(&.0.to_string(), true))]
    BraceEscapeExplained(char),
    /// `"\d"` or `"\777"`, with what follows the backslash. From 3.14 on, it says how to mend it.
    #[error("{}", escape_advice(escape, *is_explained))]
    #[non_exhaustive]
    #[allow(missing_docs)]
    InvalidEscape { escape: String, is_explained: bool },
    /// `a is 1`
    #[error(
        "\"is{}\" with '{type_name}' literal. Did you mean \"{}\"?",
        only_if(*is_not, " not"),
        if *is_not { "!=" } else { "==" }
    )]
    #[non_exhaustive]
    #[allow(missing_docs)]
    IdentityWithLiteral { is_not: bool, type_name: &'static str },
    /// `assert (a, "b")`
    #[error("assertion is always true, perhaps remove parentheses?")]
    AssertsTuple,
    /// `[(1, 2) (3, 4)]`, with the name of the type.
    #[error("'{0}' object is not callable; perhaps you missed a comma?")]
    NotCallable(&'static str),
    /// `[1 [2]]`
    #[error("'{0}' object is not subscriptable; perhaps you missed a comma?")]
    NotSubscriptable(&'static str),
    /// `[[1, 2] [3, 4]]`
    #[error("{0} indices must be integers or slices, not {1}; perhaps you missed a comma?")]
    BadIndex(&'static str, &'static str),
    /// `from . lazy import a`, from 3.15, with the dots.
    #[error(
        "'from {0} lazy import' is the same as 'from {0}lazy import'; did you mean 'lazy from {0} import'?"
    )]
    LazyAfterDots(String),
    /// A `return`, `break` or `continue` that leaves a `finally`, from 3.14.
    #[cfg(feature = "parser")]
    #[error("'{0}' in a 'finally' block")]
    LeavesFinally(Construct),
}

fn escape_advice(escape: &str, is_explained: bool) -> String {
    let octal = only_if(escape.len() > 1, "octal ");
    match is_explained {
        false => format!("invalid {octal}escape sequence '\\{escape}'"),
        true => format!(
            "\"\\{escape}\" is an invalid {octal}escape sequence. Such sequences will not work in \
             the future. Did you mean \"\\\\{escape}\"? A raw string is also an option."
        ),
    }
}

fn only_if(shown: bool, text: &str) -> &str {
    if shown { text } else { "" }
}

fn on_line(lead: &str, line: Option<usize>) -> String {
    line.map(|line| format!("{lead} line {line}")).unwrap_or_default()
}
