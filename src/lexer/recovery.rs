//! Keeps a bracket that is never closed from spoiling the rest of the file.
//!
//! Until the input ends there is no telling such a bracket from a long one, and valid code must
//! lex as it does without recovery. So the engine first lexes as if every bracket will close. If
//! one does not, the tokens of that survey show where each unclosed statement most likely stopped,
//! and the engine lexes the text again by that plan.
//!
//! A stream cannot take tokens back. There a second engine scouts ahead, and the one that delivers
//! waits at the start of the line on which a bracket is still open.

use super::engine::Engine;
use super::layout::{Plan, Unclosed};
use crate::language::dialect::Dialect;
use crate::language::keyword::Word;
use crate::language::token::{Kind, Token};
use crate::source::Source;
use crate::tokens::output::Output;

/// Lexes the rest of the input into `out`, which is empty.
pub(super) fn finish(engine: &mut Engine, source: &Source, out: &mut Output) {
    let start = engine.clone();
    engine.finish(source, out);
    if engine.layout().unclosed().is_none() {
        return;
    }
    let mut surveyor = start.clone().keeping_all_tokens();
    out.clear();
    surveyor.finish(source, out);
    let Some(unclosed) = surveyor.layout().unclosed() else { return };
    let plan = plan(source, start.dialect(), out, unclosed, start.layout().has_failed());
    out.clear();
    *engine = start.following(plan);
    engine.finish(source, out);
}

/// Lexes as much of a stream's text as no later text can change.
pub(super) fn feed(
    engine: &mut Engine,
    scout: &mut Option<Box<Scout>>,
    source: &Source,
    out: &mut Output,
) {
    let scout = scout.get_or_insert_with(|| Box::new(Scout::ahead_of(engine)));
    engine.feed(source, scout.settled_len(source), out);
}

/// The engine that runs ahead in a stream.
pub(super) struct Scout {
    pub engine: Engine,
    discarded: Output,
}

impl Scout {
    fn ahead_of(engine: &Engine) -> Self {
        Self { engine: engine.clone().keeping_no_tokens(), discarded: Output::default() }
    }

    /// Lexes what `source` has gained, and returns how much of it no later text can change.
    fn settled_len(&mut self, source: &Source) -> usize {
        let len = source.text().len();
        self.discarded.clear();
        self.engine.feed(source, len, &mut self.discarded);
        self.engine
            .layout()
            .outermost_opener()
            .map_or(len, |opener| source.row_around(opener).start)
    }
}

fn plan(
    source: &Source,
    dialect: Dialect,
    survey: &Output,
    unclosed: &Unclosed,
    had_failed: bool,
) -> Plan {
    // The first error, and the tokens before it, stay as they are without recovery.
    let first_error = survey.errors().first().filter(|_| !had_failed);
    let is_only_error = survey.errors().len() == 1;
    let earliest = first_error.filter(|_| !is_only_error).map_or(0, |error| error.span.end);

    let mut statements = Statements {
        text: source.text(),
        dialect,
        openers: &unclosed.openers,
        indent: unclosed.indent,
        closable: 0,
        is_abandoned: false,
    };
    let tokens = (0..survey.tokens.len()).filter_map(|index| survey.tokens.get(index));
    let tokens = tokens.skip_while(|token| !statements_begin_at(*token, unclosed));
    let stops = statements.stops(tokens, earliest.saturating_sub(source.origin()));
    Plan::new(stops, first_error.filter(|_| is_only_error).cloned())
}

fn statements_begin_at(token: Token, unclosed: &Unclosed) -> bool {
    token.kind.is_opener() && unclosed.openers.first() == Some(&token.start)
}

/// Reads the tokens from the first unclosed opener on, and guesses where statements stop:
///
/// ```text
/// total = sum(a,     opens a bracket that never closes
///     [b,            goes on: it is indented further
/// c]                 goes on: a bracket is open that does close
/// print(total)       looks new, so the statement stopped at the line end before it
/// ```
struct Statements<'a> {
    text: &'a str,
    dialect: Dialect,
    /// The offsets of the unclosed openers that are still to come.
    openers: &'a [u32],
    /// Of the statement under way.
    indent: usize,
    /// Open brackets that do close. No statement stops inside one.
    closable: usize,
    /// Whether each unclosed opener so far has had its stop.
    is_abandoned: bool,
}

impl Statements<'_> {
    /// The offsets of the line ends, from `earliest` on, at which unclosed statements stop.
    fn stops(&mut self, tokens: impl Iterator<Item = Token>, earliest: usize) -> Vec<usize> {
        let (mut stops, mut previous) = (Vec::new(), Kind::LPAR);
        // The first line end since the last code, if a statement could stop there.
        let (mut candidate, mut line_start) = (None, 0);
        for token in tokens.filter(|token| token.kind != Kind::COMMENT) {
            if token.kind.is_line_end() {
                line_start = token.span().end;
                candidate = candidate.or((self.closable == 0).then_some(token.span().start));
                continue;
            }
            if let Some(line_end) = candidate.take() {
                let column = token.span().start.saturating_sub(line_start);
                let may_stop = !self.is_abandoned && line_end >= earliest;
                if may_stop && self.looks_new(token, column, previous) {
                    stops.push(line_end);
                    self.is_abandoned = true;
                }
                if self.is_abandoned {
                    self.indent = column;
                }
            }
            self.pass(token);
            previous = token.kind;
        }
        stops
    }

    /// Whether the line that starts with `first` looks like a new statement.
    fn looks_new(&self, first: Token, column: usize, previous: Kind) -> bool {
        matches!(first.kind, Kind::DEDENT | Kind::ENDMARKER)
            || (column <= self.indent && !first.kind.is_closer())
            || previous == Kind::COLON
            || Word::of(first.text(self.text), self.dialect.target)
                .is_some_and(Word::begins_statement)
    }

    /// The survey has matched the brackets, and made ERRORTOKEN of those that do not fit.
    fn pass(&mut self, token: Token) {
        if token.kind.is_closer() {
            self.closable = self.closable.saturating_sub(1);
        } else if token.kind.is_opener() && self.openers.first() == Some(&token.start) {
            (self.openers, self.is_abandoned) = (&self.openers[1..], false);
        } else if token.kind.is_opener() {
            self.closable += 1;
        }
    }
}
