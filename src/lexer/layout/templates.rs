//! The mode stack for f-strings (PEP 701) and t-strings (PEP 750), together called templates.
//!
//! A template changes how bytes scan (`f"{x:=1}"` holds no `:=`), so the stack tells the scan what
//! to look for next: code, the text of a template, or one token of a field.

use fearless_simd::Simd;

use crate::hardware::vector::outlined;
use crate::language::error::ErrorKind;
use crate::language::literal::Literal;
use crate::language::token::Kind;
use crate::lexer::fault::Cause;
use crate::lexer::quotes::Quotes;
use crate::lexer::scan::{Found, OpenString, Scan, TextEnd};
use crate::source::lines::line_end_len;
use crate::source::{Anchor, Source};

/// CPython's limits: templates within templates, and fields within the format specs of one.
const MAX_TEMPLATES: usize = 149;
pub(super) const MAX_FIELDS: usize = 3;

#[derive(Clone, Default)]
pub(super) struct Templates {
    stack: Vec<Template>,
}

#[derive(Clone)]
struct Template {
    literal: Literal,
    quotes: Quotes,
    is_raw: bool,
    start: Anchor,
    open_fields: usize,
    /// Open brackets, the braces of fields included. The scan cannot wait for the layout pass to
    /// match them, since a `:` or a `}` ends an expression only outside all others.
    depth: usize,
    /// `None` while in an expression.
    text: Option<Text>,
}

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

    /// The first offset that is still needed of a text of `len` bytes.
    #[inline]
    pub fn needed_from(&self, len: usize) -> Option<usize> {
        Some(self.stack.last()?.text.map_or(len - 1, |text| text.start))
    }

    /// Scans until the raw tokens are full or the window ends.
    #[inline(always)]
    pub fn drive<S: Simd>(&mut self, simd: S, scan: &mut Scan<S>) {
        loop {
            if self.any_open() {
                outlined!(
                    simd,
                    while self.any_open() && scan.can_go_on() {
                        self.step(scan)
                    }
                );
            }
            let Some((literal, string)) = scan.code() else { break };
            self.open(literal, string, scan);
        }
        if scan.is_at_open_end() {
            outlined!(simd, self.imply_line_end(scan));
        }
    }

    /// Rejects the string or the template text that the input ends in, if any.
    #[inline]
    pub fn finish<S: Simd>(&mut self, scan: &mut Scan<S>) {
        if let Some(string) = scan.end_input() {
            self.reject_string(string, true, scan);
        } else if let Some(template @ Template { text: Some(text), .. }) = self.stack.last() {
            scan.reject(template.unterminated(true), text.start..scan.offset());
        }
    }

    #[inline]
    pub fn rebase(&mut self, source: &Source, cut: usize) {
        for template in &mut self.stack {
            template.start = source.rebase(template.start, cut);
            if let Some(text) = &mut template.text {
                text.start -= cut;
            }
        }
    }

    #[inline(always)]
    fn imply_line_end<S: Simd>(&mut self, scan: &mut Scan<S>) {
        if self.stack.last().is_some_and(|template| template.text.is_some()) {
            self.step(scan);
        }
        if scan.is_at_open_end() {
            scan.imply_line_end();
        }
    }

    /// Scans what is at the cursor, in the mode of the innermost template.
    #[inline(always)]
    fn step<S: Simd>(&mut self, scan: &mut Scan<S>) {
        let Some(template) = self.stack.last_mut() else { return };
        if let Some(text) = template.text {
            return match template.scan_text(text, scan) {
                Outcome::Continue => {}
                Outcome::Ended => drop(self.stack.pop()),
                Outcome::Broken => self.drop_broken(true),
            };
        }
        if template.scan_delimiter(scan) {
            return;
        }
        match scan.step() {
            Found::Token(kind) => {
                template.depth += usize::from(kind.is_opener());
                template.depth -= usize::from(kind.is_closer());
            }
            Found::Template(literal, string) => self.open(literal, string, scan),
            Found::Broken(string) => self.reject_string(string, false, scan),
            Found::Other => {}
        }
    }

    #[inline]
    fn open<S: Simd>(&mut self, literal: Literal, string: OpenString, scan: &mut Scan<S>) {
        let span = string.start..scan.offset();
        if self.stack.len() == MAX_TEMPLATES {
            let or_t_strings = scan.window().dialect.has_t_strings();
            scan.reject(
                Cause::At(ErrorKind::TooManyTemplates { or_t_strings }, span.end - 1),
                span,
            );
            return;
        }
        self.stack.push(Template {
            literal,
            quotes: string.quotes,
            // The only other letter that a template's prefix can have is `r`.
            is_raw: span.len() - string.quotes.len() == 2,
            start: Anchor::Live(span.start),
            open_fields: 0,
            depth: 0,
            text: Text::at(span.end, false),
        });
        scan.take(literal.template_kinds().start, span);
    }

    /// Deals with a plain string that runs to the cursor without being closed.
    #[cold]
    fn reject_string<S: Simd>(&mut self, string: OpenString, at_eof: bool, scan: &mut Scan<S>) {
        // In `f"{a"` the quote was meant to end the template.
        let template = self.stack.last().filter(|template| template.quotes == string.quotes);
        if let Some(&Template { literal, open_fields, depth, .. }) = template {
            let levels_in = open_fields as isize - depth as isize;
            let cause = Cause::UnclosedField { literal, levels_in, at_eof };
            scan.reject(cause, string.start..scan.offset());
        } else {
            scan.reject_string(string, at_eof);
        }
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
    fn scan_delimiter<S: Simd>(&mut self, scan: &mut Scan<S>) -> bool {
        if self.depth > self.open_fields {
            return false;
        }
        let (at, literal) = (scan.offset(), self.literal);
        let is_directly_in_field = self.depth == self.open_fields && self.depth > 0;
        let kind = match scan.peek() {
            Some(b':') if is_directly_in_field => {
                self.text = Text::at(at + 1, true);
                scan.take(Kind::COLON, at..at + 1);
                return true;
            }
            Some(b'}') if is_directly_in_field => {
                self.close_field(scan);
                return true;
            }
            Some(b'}') if self.depth == 0 => ErrorKind::SingleBrace(literal),
            // The `tokenize` module lets one wrong closer pass, and never finds the field's end.
            Some(closer @ (b')' | b']'))
                if self.depth == 0 || scan.window().dialect.checks_closers() =>
            {
                ErrorKind::UnmatchedInField { literal, closer: closer.into() }
            }
            _ => return false,
        };
        scan.reject(Cause::At(kind, at), at..at + 1);
        true
    }

    #[inline(always)]
    fn close_field<S: Simd>(&mut self, scan: &mut Scan<S>) {
        let brace = scan.offset();
        self.open_fields -= 1;
        self.depth -= 1;
        self.text = Text::at(brace + 1, false);
        scan.take(Kind::RBRACE, brace..brace + 1);
    }

    /// Scans to the end of the MIDDLE token under way, and takes the delimiter that ends it.
    #[inline(always)]
    fn scan_text<S: Simd>(&mut self, mut text: Text, scan: &mut Scan<S>) -> Outcome {
        let end = scan.pass_text(self.quotes, self.is_raw, &mut text.in_named_escape);
        let (at, kinds) = (scan.offset(), self.literal.template_kinds());
        match end {
            TextEnd::Window => self.text = Some(text),
            TextEnd::Brace { opens, is_doubled } => self.scan_brace(text, opens, is_doubled, scan),
            TextEnd::LineEnd => return self.scan_line_end(text, scan),
            TextEnd::Quotes => {
                if text.start < at {
                    scan.take(kinds.middle, text.start..at);
                }
                scan.take(kinds.end, at..at + self.quotes.len());
                return Outcome::Ended;
            }
        }
        Outcome::Continue
    }

    #[inline(always)]
    fn scan_brace<S: Simd>(
        &mut self,
        text: Text,
        opens: bool,
        is_doubled: bool,
        scan: &mut Scan<S>,
    ) {
        let (at, middle) = (scan.offset(), self.literal.template_kinds().middle);
        let ends_name = !opens && text.in_named_escape;
        let is_escape = is_doubled && if opens { !text.opens_spec } else { self.open_fields == 0 };
        if ends_name || is_escape {
            scan.take(middle, text.start..at + 1);
            if !ends_name {
                scan.pass_doubled_brace();
            }
            self.text = Text::at(scan.offset(), text.opens_spec);
        } else if opens && self.open_fields < MAX_FIELDS {
            if text.start < at || is_doubled {
                scan.take(middle, text.start..at);
            }
            self.open_fields += 1;
            self.depth += 1;
            self.text = None;
            scan.take(Kind::LBRACE, at..at + 1);
        } else if opens {
            scan.reject(Cause::TooManyFields(self.literal), text.start..at + 1);
            self.text = Text::at(at + 1, false);
        } else {
            scan.take(middle, text.start..at);
            if self.open_fields > 0 {
                return self.close_field(scan);
            }
            scan.reject(Cause::At(ErrorKind::SingleBrace(self.literal), at), at..at + 1);
            self.text = Text::at(at + 1, false);
        }
    }

    /// Deals with a line end in the text of a single-quoted template.
    #[cold]
    fn scan_line_end<S: Simd>(&mut self, text: Text, scan: &mut Scan<S>) -> Outcome {
        let (at, window) = (scan.offset(), scan.window());
        let cause = if !text.opens_spec {
            self.unterminated(false)
        } else if window.dialect.rejects_line_end_in_spec() {
            let counts_cr = window.dialect.reports_like_module();
            let blamed = if counts_cr { at + line_end_len(window.bytes, at) - 1 } else { at };
            Cause::At(ErrorKind::LineEndInSpec(self.literal), blamed)
        } else {
            scan.take(self.literal.template_kinds().middle, text.start..at);
            self.text = None;
            return Outcome::Continue;
        };
        scan.reject(cause, text.start..at);
        Outcome::Broken
    }

    fn unterminated(&self, at_eof: bool) -> Cause {
        Cause::Unterminated {
            literal: self.literal,
            quotes: self.quotes,
            start: self.start,
            at_eof,
        }
    }
}
