//! Turns tokens back into source that lexes to the same kinds and texts.

use std::iter::repeat_n;
use std::ops::Range;

use crate::language::options::Target;
use crate::language::token::{Kind, Position};
use crate::lexer::layout::indent::Width;
use crate::source::lines::ends_with_line_end;

/// Writes source from kinds, texts and positions, keeping the rows and columns.
///
/// Tokens as the lexer gave them, with no error, lex back to the same kinds and texts. White
/// space between tokens becomes spaces, and ENCODING is skipped.
///
/// ```
/// let tokens = pylex::tokenize("if old:\n\tgo( f'{{{old}}}' )\n")?;
/// let renamed = tokens.located().map(|it| {
///     let text = tokens.text(it.token);
///     (it.token.kind, if text == "old" { "newer" } else { text }, it.start..it.end)
/// });
/// assert_eq!(pylex::untokenize(renamed), "if newer:\n\tgo( f'{{{newer}}}' )\n");
/// # Ok::<(), pylex::Error>(())
/// ```
pub fn untokenize(
    tokens: impl IntoIterator<Item = (Kind, impl AsRef<str>, Range<Position>)>,
) -> String {
    let mut writer = Writer::default();
    let mut cursor = Position { row: 1, column: 0 };
    for (kind, text, Range { start, end }) in tokens {
        let rows = start.row.saturating_sub(cursor.row);
        let columns = start.column.saturating_sub(if rows == 0 { cursor.column } else { 0 });
        writer.write(kind, text.as_ref(), Some(Gap { rows, columns }));
        cursor = match kind {
            Kind::ENCODING | Kind::INDENT | Kind::DEDENT => cursor,
            _ if kind.is_line_end() => Position { row: end.row + 1, column: 0 },
            _ => end,
        };
    }
    writer.source
}

/// As [`untokenize`], from kinds and texts alone. Operators may be exact or [`Kind::OP`].
///
/// ```
/// use pylex::Kind::{NAME, NEWLINE, NUMBER, OP};
///
/// let pairs = [(NAME, "x"), (OP, "="), (OP, "["), (NUMBER, "1"), (OP, "]"), (NEWLINE, "\n")];
/// assert_eq!(pylex::untokenize_pairs(pairs), "x = [1]\n");
/// ```
pub fn untokenize_pairs(tokens: impl IntoIterator<Item = (Kind, impl AsRef<str>)>) -> String {
    let mut writer = Writer::default();
    for (kind, text) in tokens {
        writer.write(kind, text.as_ref(), None);
    }
    writer.source
}

/// The distance from one token to the next.
#[derive(Clone, Copy, Default)]
struct Gap {
    rows: usize,
    columns: usize,
}

#[derive(Default)]
struct Writer {
    source: String,
    /// The last token that was written, or `None` at the start of a line.
    previous: Option<Kind>,
    in_statement: bool,
    /// A line end that was only implied, and is needed if another line follows.
    owes_line_end: bool,
    /// The indentation of each open block.
    blocks: Vec<String>,
    /// The text of an INDENT that alone would not be deeper than the block around it.
    after_join: Option<String>,
    /// For each open f-string or t-string, whether it is raw.
    templates: Vec<bool>,
    /// Right after the empty MIDDLE of `f"{a:{{b}}}"`, which is there only if the braces touch.
    braces_touch: bool,
    /// After a number such as `012`, which is valid only as part of `012else`.
    needs_else: bool,
}

impl Writer {
    fn write(&mut self, kind: Kind, text: &str, gap: Option<Gap>) {
        let kind = match kind {
            Kind::ENCODING | Kind::ENDMARKER => return,
            Kind::INDENT => return self.indent(text),
            Kind::DEDENT => return drop(self.blocks.pop()),
            Kind::OP => Kind::of_operator(text, Target::default()).unwrap_or(kind),
            _ => kind,
        };
        if std::mem::take(&mut self.owes_line_end) {
            self.source.push('\n');
        }
        self.separate(kind, text, gap);
        self.source.push_str(match kind {
            Kind::TYPE_COMMENT => "# type: ",
            Kind::TYPE_IGNORE => "# type: ignore",
            _ => "",
        });
        self.source.push_str(text);

        if kind.is_template_start() {
            self.templates.push(text.contains(['r', 'R']));
        } else if kind.is_template_end() {
            self.templates.pop();
        } else if kind.is_template_middle() {
            self.source.extend(doubled_brace(text, self.templates.last() == Some(&true)));
        }
        if kind != Kind::LBRACE || self.previous == Some(Kind::LBRACE) {
            self.braces_touch = kind.is_template_middle() && text.is_empty();
        }
        let is_integer = || text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
        self.needs_else =
            kind == Kind::NUMBER && text.len() > 1 && text.starts_with('0') && is_integer();
        let ends_line = kind.is_line_end() || is_lone_type_ignore(kind, text);
        self.previous = (!ends_line).then_some(kind);
        self.in_statement &= kind != Kind::NEWLINE;
        self.owes_line_end = ends_line && text.is_empty();
    }

    fn indent(&mut self, text: &str) {
        let outer = Width::of(self.blocks.last().map_or(b"", String::as_bytes));
        let width = Width::of(text.as_bytes());
        if width.wide > outer.wide && width.narrow > outer.narrow {
            self.blocks.push(text.into());
        } else {
            // The width came from an earlier line that ended in a backslash.
            self.blocks.push(" ".repeat(outer.wide + 1));
            self.after_join = Some(text.into());
        }
    }

    /// Writes what goes between the previous token and one of `kind`.
    fn separate(&mut self, kind: Kind, text: &str, gap: Option<Gap>) {
        let borders_text = |it: Kind| it.is_template_middle() || it.is_template_start();
        if kind.is_template_middle()
            || kind.is_template_end()
            || self.previous.is_some_and(borders_text)
        {
            return;
        }
        let Gap { mut rows, mut columns } =
            gap.unwrap_or(Gap { rows: 0, columns: self.wants_space(kind, text).into() });
        let is_code = !kind.is_line_end()
            && !matches!(kind, Kind::COMMENT | Kind::TYPE_COMMENT | Kind::TYPE_IGNORE);
        let after_join = self.after_join.take();
        // Only the parser's tokens lack the NL around such a comment within brackets.
        let follows_comment = matches!(self.previous, Some(Kind::TYPE_COMMENT | Kind::TYPE_IGNORE));
        if self.previous.is_some()
            && (is_lone_type_ignore(kind, text) || follows_comment && !kind.is_line_end())
        {
            self.source.push('\n');
            (rows, self.previous) = (rows.saturating_sub(1), None);
        }
        let join = if self.previous.is_some() { " \\\n" } else { "\\\n" };
        self.source.extend(repeat_n(join, rows.saturating_sub(after_join.is_some().into())));
        if is_code && !self.in_statement {
            self.in_statement = true;
            self.source.extend(self.blocks.last().map(String::as_str));
            self.source.extend(after_join.iter().flat_map(|text| ["\\\n", text]));
            return;
        }
        // An empty line would vanish at the end of the input, and its LF would merge with a CR.
        let is_empty_line = self.previous.is_none() || rows > 0;
        if kind.is_line_end()
            && is_empty_line
            && (text.is_empty() || (self.source.ends_with('\r') && text == "\n"))
        {
            columns = columns.max(1);
        }
        self.source.extend(repeat_n(' ', columns));
    }

    /// A space is safe between any two tokens outside template text, but some look better without.
    fn wants_space(&self, next: Kind, text: &str) -> bool {
        match (self.previous, next) {
            (None, _) => false,
            _ if self.needs_else && text == "else" => false,
            (Some(Kind::LBRACE), Kind::LBRACE) => !self.braces_touch,
            // There may be template text of no length between these.
            (Some(Kind::RBRACE | Kind::COLON), Kind::LBRACE) => false,
            (_, Kind::COMMA | Kind::COLON | Kind::SEMI) => false,
            (Some(previous), _) => {
                !previous.is_opener() && !next.is_closer() && !next.is_line_end()
            }
        }
    }
}

/// A `# type: ignore` that is alone on its line holds the line end.
fn is_lone_type_ignore(kind: Kind, text: &str) -> bool {
    kind == Kind::TYPE_IGNORE && ends_with_line_end(text.as_bytes())
}

/// The second half of the doubled brace that ended a MIDDLE. Those of `\N{...}` are single.
fn doubled_brace(middle: &str, is_raw: bool) -> Option<char> {
    let brace = middle.chars().next_back().filter(|last| matches!(last, '{' | '}'))?;
    let (mut rest, mut after_named_opener) = (middle.as_bytes(), None);
    while !is_raw && let Some(at) = memchr::memchr(b'\\', rest) {
        after_named_opener = rest[at + 1..].strip_prefix(b"N{").or(after_named_opener);
        rest = &rest[at + 2..];
    }
    match after_named_opener {
        Some(name) if name.is_empty() || brace == '}' => None,
        _ => Some(brace),
    }
}
