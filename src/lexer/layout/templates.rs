//! The mode stack for f-strings (PEP 701) and t-strings (PEP 750), together called templates.
//!
//! A template changes how bytes scan (`f"{x:=1}"` holds no `:=`), so from its START to its END
//! the stack pulls tokens from the scanner one at a time.

use fearless_simd::Simd;

use super::brackets::MAX_DEPTH;
use crate::language::error::{Error, ErrorKind, WarningKind};
use crate::language::literal::Literal;
use crate::language::token::Kind;
use crate::lexer::quotes::{Quotes, Stop, skip_escape};
use crate::lexer::raw::{RawTokens, Sink};
use crate::lexer::scan::{OpenString, Scanner, Step};
use crate::source::window::Window;
use crate::source::{Anchor, Source, line_end_len};

/// CPython's limits: templates within templates, and fields within the format specs of one.
const MAX_TEMPLATES: usize = 149;
const MAX_FIELDS: usize = 3;

#[derive(Clone, Default)]
pub(crate) struct Templates {
    stack: Vec<Template>,
    /// Only where a message names the line of a field: the last opener at each level within the
    /// outermost template. After a wrong closer, CPython names whichever of these it finds.
    openers: Vec<Anchor>,
    level: usize,
}

#[derive(Clone)]
struct Template {
    flavour: &'static Flavour,
    quotes: Quotes,
    is_raw: bool,
    start: Anchor,
    open_fields: usize,
    /// Open brackets, the braces of fields included.
    depth: usize,
    /// `None` while in an expression.
    text: Option<Text>,
}

struct Flavour {
    name: Literal,
    middle: Kind,
    end: Kind,
}

const F_STRING: Flavour =
    Flavour { name: Literal::FString, middle: Kind::FSTRING_MIDDLE, end: Kind::FSTRING_END };
const T_STRING: Flavour =
    Flavour { name: Literal::TString, middle: Kind::TSTRING_MIDDLE, end: Kind::TSTRING_END };

/// The MIDDLE token under way.
#[derive(Clone, Copy)]
struct Text {
    start: usize,
    /// Between the `:` of a format spec and its first nested field, where `{{` is no escape.
    opens_spec: bool,
    /// After `\N{`, where the next `}` is text.
    in_named_escape: bool,
}

impl Text {
    fn at(start: usize, opens_spec: bool) -> Option<Self> {
        Some(Self { start, opens_spec, in_named_escape: false })
    }
}

/// What the innermost template asks of the stack.
enum Outcome {
    Continue,
    Ended,
    /// A line end came before the closing quote.
    Broken,
}

impl Templates {
    #[inline]
    pub fn any_open(&self) -> bool {
        !self.stack.is_empty()
    }

    /// The start of the MIDDLE token under way.
    pub fn text_start(&self) -> Option<usize> {
        Some(self.stack.last()?.text?.start)
    }

    /// Scans what is at the cursor, in the mode of the innermost template if there is one.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        scanner: &mut Scanner,
        sink: &mut Sink,
    ) {
        let (pushed, was_open) = (sink.raw.len, self.any_open());
        self.step_in_mode(simd, window, scanner, sink);
        if window.dialect.names_open_field() && was_open && sink.raw.len > pushed {
            self.note_bracket(sink.raw);
        }
    }

    /// A step pushes at most one bracket, and last.
    fn note_bracket(&mut self, raw: &RawTokens) {
        let (kind, at) = (Kind::from_code(raw.kinds[raw.len - 1]), raw.span(raw.len - 1).start);
        if kind.is_opener() && self.level < MAX_DEPTH {
            self.openers.resize(self.openers.len().max(self.level + 1), Anchor::Live(at));
            self.openers[self.level] = Anchor::Live(at);
        }
        self.level =
            (self.level + usize::from(kind.is_opener())).saturating_sub(kind.is_closer().into());
    }

    #[inline(always)]
    fn step_in_mode<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        scanner: &mut Scanner,
        sink: &mut Sink,
    ) {
        if let Some(template) = self.stack.last_mut() {
            if let Some(text) = template.text {
                return match template.scan_text(simd, window, text, scanner, sink) {
                    Outcome::Continue => {}
                    Outcome::Ended => drop(self.stack.pop()),
                    Outcome::Broken => self.drop_broken(true),
                };
            }
            if scanner.open_string.is_none() && template.scan_delimiter(window, scanner, sink) {
                return;
            }
        }
        match scanner.step(simd, window, sink) {
            Step::Token(kind) => {
                if let Some(template) = self.stack.last_mut() {
                    template.depth = template.depth + usize::from(kind.is_opener())
                        - usize::from(kind.is_closer());
                }
            }
            Step::TemplateStart(kind, string) => {
                self.open(window, kind, string, scanner.cursor, sink)
            }
            Step::Broken(string) => self.reject_string(window, string, Some(scanner.cursor), sink),
            Step::Other => {}
        }
    }

    /// Reports the string or the template text that the input ends in, if any.
    #[cold]
    pub fn finish(&mut self, window: &Window, scanner: &mut Scanner, sink: &mut Sink) {
        if let Some(string) = scanner.open_string.take() {
            self.reject_string(window, string, None, sink);
        } else if let Some(template @ Template { text: Some(text), .. }) = self.stack.last() {
            sink.reject(template.unterminated(window, None), text.start..window.bytes.len());
        }
    }

    pub fn rebase(&mut self, source: &Source, cut: usize) {
        self.openers.iter_mut().for_each(|opener| *opener = source.rebase(*opener, cut));
        for template in &mut self.stack {
            template.start = source.rebase(template.start, cut);
            if let Some(text) = &mut template.text {
                text.start -= cut;
            }
        }
    }

    #[inline]
    fn open(
        &mut self,
        window: &Window,
        kind: Kind,
        string: OpenString,
        end: usize,
        sink: &mut Sink,
    ) {
        let span = string.start..end;
        if self.stack.len() == MAX_TEMPLATES {
            let kind = ErrorKind::TooManyTemplates { or_t_strings: window.dialect.has_t_strings() };
            return sink.reject(window.error(kind, span.clone(), end - 1), span);
        }
        if self.stack.is_empty() {
            self.openers.clear();
            self.level = 0;
        }
        self.stack.push(Template {
            flavour: if kind == Kind::FSTRING_START { &F_STRING } else { &T_STRING },
            quotes: string.quotes,
            // The only other letter that a template's prefix can have is `r`.
            is_raw: span.len() - string.quotes.len() == 2,
            start: Anchor::Live(span.start),
            open_fields: 0,
            depth: 0,
            text: Text::at(end, false),
        });
        sink.push(kind, span);
    }

    /// Reports a plain string that is broken by the line end at `line_end`, or by the end of input.
    #[cold]
    fn reject_string(
        &mut self,
        window: &Window,
        string: OpenString,
        line_end: Option<usize>,
        sink: &mut Sink,
    ) {
        let OpenString { start, quotes } = string;
        let span = start..line_end.unwrap_or(window.bytes.len());
        // In `f"{a"` the quote was meant to end the template.
        let template = self.stack.last().filter(|template| template.quotes == quotes);
        let kind = match template {
            Some(template) => {
                let (literal, at_eof) = (template.flavour.name, line_end.is_none());
                let row = |anchor| window.source.place(anchor).position.row;
                let field = (self.level + template.open_fields).checked_sub(template.depth + 1);
                let opened_on =
                    field.and_then(|level| self.openers.get(level)).map(|&brace| row(brace));
                let opened_on = opened_on.filter(|&line| line != row(Anchor::Live(start)));
                ErrorKind::ExpectingBrace { literal, opened_on, at_eof }
            }
            None if quotes.triple && window.dialect.reports_like_module() => ErrorKind::EofInString,
            None => {
                let hints = window.dialect.hints_at_escaped_quote() && !quotes.triple;
                let escaped_quote = hints && quotes.are_escaped_in(&window.bytes[span.clone()]);
                unterminated(window, Literal::String, quotes, line_end, escaped_quote)
            }
        };
        sink.reject(window.error(kind, span.clone(), start), span);
        self.drop_broken(template.is_some());
    }

    /// Gives up on the single-quoted templates of a broken line, whose quotes are most likely in
    /// the faulty text, and on the innermost template if `innermost`.
    #[cold]
    fn drop_broken(&mut self, innermost: bool) {
        self.stack.pop_if(|_| innermost);
        while self.stack.pop_if(|template| !template.quotes.triple).is_some() {}
    }
}

impl Template {
    /// Scans the character at the cursor if it ends the expression of a field, or is a closer that
    /// would leave the field. Returns whether it did.
    #[inline(always)]
    fn scan_delimiter(&mut self, window: &Window, scanner: &mut Scanner, sink: &mut Sink) -> bool {
        if self.depth > self.open_fields {
            return false;
        }
        let at = scanner.cursor;
        let is_directly_in_field = self.depth == self.open_fields && self.depth > 0;
        let (name, span) = (self.flavour.name, at..at + 1);
        let kind = match window.bytes[at] {
            b':' if is_directly_in_field => {
                self.text = Text::at(at + 1, true);
                scanner.accept(Kind::COLON, span, sink);
                return true;
            }
            b'}' if is_directly_in_field => {
                self.close_field(at, scanner, sink);
                return true;
            }
            b'}' if self.depth == 0 => ErrorKind::SingleBrace(name),
            // The `tokenize` module lets one wrong closer pass, and never finds the field's end.
            closer @ (b')' | b']') if self.depth == 0 || window.dialect.checks_closers() => {
                ErrorKind::UnmatchedInField { literal: name, closer: closer.into() }
            }
            _ => return false,
        };
        scanner.cursor = span.end;
        sink.reject(window.error(kind, span.clone(), at), span);
        true
    }

    #[inline(always)]
    fn close_field(&mut self, brace: usize, scanner: &mut Scanner, sink: &mut Sink) {
        self.open_fields -= 1;
        self.depth -= 1;
        self.text = Text::at(brace + 1, false);
        scanner.accept(Kind::RBRACE, brace..brace + 1, sink);
    }

    /// Scans to the end of the MIDDLE token under way, and takes the delimiter that ends it.
    #[inline(always)]
    fn scan_text<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        mut text: Text,
        scanner: &mut Scanner,
        sink: &mut Sink,
    ) -> Outcome {
        let bytes = window.bytes;
        loop {
            let Stop::At(at) = self.quotes.next_stop::<S, true>(simd, bytes, scanner.cursor) else {
                self.text = Some(text);
                scanner.skip_window(window);
                return Outcome::Continue;
            };
            scanner.cursor = at + 1;
            match bytes.get(at) {
                Some(b'{' | b'}') => {
                    self.scan_brace(window, text, at, scanner, sink);
                    return Outcome::Continue;
                }
                Some(b'\\') => scanner.cursor = self.skip_escape(window, at, &mut text, sink),
                Some(b'"' | b'\'') if self.quotes.are_at(bytes, at) => {
                    if text.start < at {
                        sink.push(self.flavour.middle, text.start..at);
                    }
                    scanner.accept(self.flavour.end, at..at + self.quotes.len(), sink);
                    return Outcome::Ended;
                }
                Some(b'"' | b'\'') => {}
                _ => {
                    scanner.cursor = at;
                    return self.scan_line_end(window, text, at, sink);
                }
            }
        }
    }

    #[inline(always)]
    fn scan_brace(
        &mut self,
        window: &Window,
        text: Text,
        at: usize,
        scanner: &mut Scanner,
        sink: &mut Sink,
    ) {
        let (middle, name, brace) = (self.flavour.middle, self.flavour.name, window.bytes[at]);
        let opens = brace == b'{';
        let is_doubled = window.bytes.get(at + 1) == Some(&brace);
        let ends_name = !opens && text.in_named_escape;
        let is_escape = is_doubled && if opens { !text.opens_spec } else { self.open_fields == 0 };
        if ends_name || is_escape {
            // The second half of a doubled brace is in no token.
            sink.push(middle, text.start..at + 1);
            scanner.cursor = at + 2 - usize::from(ends_name);
            self.text = Text::at(scanner.cursor, text.opens_spec);
        } else if opens && self.open_fields < MAX_FIELDS {
            if text.start < at || is_doubled {
                sink.push(middle, text.start..at);
            }
            self.open_fields += 1;
            self.depth += 1;
            self.text = None;
            sink.push(Kind::LBRACE, at..at + 1);
        } else if opens {
            let error = window.error(ErrorKind::TooManyFields(name), at..at + 1, at);
            sink.reject(Error { offset: error.offset - 1, ..error }, text.start..at + 1);
            self.text = Text::at(at + 1, false);
        } else {
            sink.push(middle, text.start..at);
            if self.open_fields > 0 {
                return self.close_field(at, scanner, sink);
            }
            sink.reject(window.error(ErrorKind::SingleBrace(name), at..at + 1, at), at..at + 1);
            self.text = Text::at(at + 1, false);
        }
    }

    /// Returns where the text goes on after the backslash at `at`, which never protects a brace.
    #[inline]
    fn skip_escape(&self, window: &Window, at: usize, text: &mut Text, sink: &mut Sink) -> usize {
        match window.bytes[at + 1..] {
            [b'{' | b'}', ..] if self.is_raw => at + 1,
            [brace @ (b'{' | b'}'), ..] => {
                let kind = match window.dialect.explains_brace_escape() {
                    true => WarningKind::BraceEscapeExplained(brace.into()),
                    false => WarningKind::BraceEscape(brace.into()),
                };
                sink.findings.warnings.push(window.warning(kind, at..at + 2, at + 1));
                at + 1
            }
            [b'N', b'{', ..] if !self.is_raw => {
                text.in_named_escape = true;
                at + 3
            }
            _ => skip_escape(window.bytes, at),
        }
    }

    /// Deals with a line end at `at` in the text of a single-quoted template.
    #[cold]
    fn scan_line_end(
        &mut self,
        window: &Window,
        text: Text,
        at: usize,
        sink: &mut Sink,
    ) -> Outcome {
        let error = if !text.opens_spec {
            self.unterminated(window, Some(at))
        } else if window.dialect.rejects_line_end_in_spec() {
            let counts_cr = window.dialect.reports_like_module();
            let blamed = if counts_cr { at + line_end_len(window.bytes, at) - 1 } else { at };
            window.error(ErrorKind::LineEndInSpec(self.flavour.name), text.start..at, blamed)
        } else {
            sink.push(self.flavour.middle, text.start..at);
            self.text = None;
            return Outcome::Continue;
        };
        sink.reject(error, text.start..at);
        Outcome::Broken
    }

    fn unterminated(&self, window: &Window, line_end: Option<usize>) -> Error {
        let kind = unterminated(window, self.flavour.name, self.quotes, line_end, false);
        window.error_from(kind, self.start, line_end.unwrap_or(window.bytes.len()))
    }
}

fn unterminated(
    window: &Window,
    literal: Literal,
    quotes: Quotes,
    line_end: Option<usize>,
    escaped_quote: bool,
) -> ErrorKind {
    let source = window.source;
    let detected_at = line_end.map_or_else(|| source.last_row(), |at| source.position(at).row);
    let (triple, at_eof) = (quotes.triple, line_end.is_none());
    ErrorKind::Unterminated { literal, triple, detected_at, escaped_quote, at_eof }
}
