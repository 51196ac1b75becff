//! Joins adjacent pieces of text into one value.

use std::borrow::Cow;
use std::ops::Range;

use super::Value;
use super::escapes::{Piece, Unit};
use crate::language::error::WarningKind;
use crate::language::token::Kind;
use crate::tokens::Tokens;
use crate::tokens::findings::Doubts;
use crate::tree::significant::Significant;

/// The value of a run of strings and template text. It may end in the text of a field like `{x=}`.
pub(crate) fn joined<'t>(
    tokens: &'t Tokens,
    significant: &Significant,
    run: Range<usize>,
    mut is_raw: bool,
) -> Value<'t> {
    let mut value = Value::Str("".into());
    for token in run.clone() {
        let text = significant.text(tokens, token);
        let piece = match significant.kind(token) {
            Kind::STRING => Piece::of_string(text),
            Kind::LBRACE => {
                let source = field_source(tokens, significant, token, run.end);
                source.chars().for_each(|it| append(&mut value, Unit::Code(it.into())));
                break;
            }
            kind if kind.is_template_middle() => Piece::of_template(text, is_raw),
            kind => {
                is_raw = kind.is_template_start() && Piece::opens_raw(text);
                continue;
            }
        };
        if piece.is_bytes && token == run.start {
            value = Value::Bytes(Cow::Borrowed(&[]));
        }
        _ = piece.read(tokens.target(), |unit| append(&mut value, unit));
    }
    value
}

fn append<'t>(value: &mut Value<'t>, unit: Unit<'t>) {
    match (&mut *value, unit) {
        (Value::Str(text), Unit::Verbatim(more)) => *text += more,
        (Value::Str(text), Unit::Code(code)) => match char::from_u32(code) {
            Some(character) => text.to_mut().push(character),
            None => *value = Value::CodePoints(text.chars().map(u32::from).chain([code]).collect()),
        },
        (Value::CodePoints(codes), Unit::Verbatim(more)) => {
            codes.extend(more.chars().map(u32::from))
        }
        (Value::CodePoints(codes), Unit::Code(code)) => codes.push(code),
        (Value::Bytes(bytes), Unit::Verbatim(more)) if bytes.is_empty() => {
            *bytes = more.as_bytes().into()
        }
        (Value::Bytes(bytes), Unit::Verbatim(more)) => bytes.to_mut().extend(more.bytes()),
        // An octal escape may be over 255, and loses its top bit.
        (Value::Bytes(bytes), Unit::Code(code)) => bytes.to_mut().push(code as u8),
        _ => unreachable!("only text is joined"),
    }
}

/// The source between the `{` of a field and its token `end`, as Python records it: with LF for line
/// ends, and without what looks like a comment to a reader that knows only single quotes.
pub(crate) fn field_source<'t>(
    tokens: &'t Tokens,
    significant: &Significant,
    opener: usize,
    end: usize,
) -> Cow<'t, str> {
    let span = significant.span(tokens, opener).end..significant.span(tokens, end).start;
    let text = &tokens.source()[span];
    if !text.contains(['#', '\r']) {
        return text.into();
    }
    let (mut kept, mut open_quote, mut in_comment) = (String::new(), None, false);
    let mut is_escaped = false;
    for character in text.replace("\r\n", "\n").replace('\r', "\n").chars() {
        match character {
            _ if in_comment => in_comment = character != '\n',
            '#' if !tokens.dialect.records_quoted_hash() => in_comment = true,
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '#' if open_quote.is_none() => in_comment = true,
            '"' | '\'' if open_quote.is_none() => open_quote = Some(character),
            _ => open_quote = open_quote.filter(|&quote| quote != character),
        }
        kept.extend((!in_comment).then_some(character));
    }
    kept.into()
}

/// The escapes that Python warns of: the first of each string and of each piece of a template.
pub(crate) fn doubtful_escapes(tokens: &Tokens, significant: &Significant) -> Doubts {
    let (source, (_, starts, ends)) = (tokens.source(), tokens.columns());
    let (mut doubts, mut from, mut index) = (Doubts::default(), 0, 0);
    // Whether each template that is open at the token `read` is raw.
    let (mut templates, mut read) = (Vec::new(), 0);
    while let Some(at) = memchr::memchr(b'\\', &source.as_bytes()[from..]).map(|it| from + it) {
        // Backslashes come in clusters, so the token is looked for nearby first.
        let near = &starts[index..starts.len().min(index + 16)];
        let is_near = near.last().is_some_and(|&start| start as usize > at);
        let rest = if is_near { near } else { &starts[index..] };
        index += rest.partition_point(|&start| start as usize <= at).saturating_sub(1);
        let (token, text) =
            tokens.get(index).map(|it| (it, tokens.text(it))).expect("there are tokens");
        from = (ends[index] as usize).max(at + 1);
        let piece = if token.kind == Kind::STRING {
            Piece::of_string(text)
        } else if token.kind.is_template_middle() {
            while significant.indices.get(read).is_some_and(|&it| (it as usize) < index) {
                if significant.kind(read).is_template_start() {
                    templates.push(Piece::opens_raw(significant.text(tokens, read)));
                } else if significant.kind(read).is_template_end() {
                    templates.pop();
                }
                read += 1;
            }
            Piece::of_template(text, templates.last() == Some(&true))
        } else {
            continue;
        };
        // The lexer has warned of a backslash before a brace.
        let doubt = piece
            .first_doubt(tokens.target())
            .filter(|it| token.kind == Kind::STRING || !"{}".contains(it.1));
        doubts.extend(doubt.map(|(offset, escape)| {
            let start =
                token.span().start + (piece.body.as_ptr().addr() - text.as_ptr().addr()) + offset;
            let is_explained = tokens.dialect.explains_brace_escape();
            (
                start..start + 1 + escape.len(),
                WarningKind::InvalidEscape { escape: escape.into(), is_explained },
            )
        }));
    }
    doubts
}
