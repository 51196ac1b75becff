//! Makes a Constant of each run of text before, between and after the fields of templates.
//!
//! ```text
//! source    "a" f"b{x}{y = }" ""
//! values    Constant 'ab', FormattedValue x, Constant 'y = ', FormattedValue y
//! ```

use std::ops::Range;

use smallvec::SmallVec;

use super::machine::{Failed, Machine, Mark, Parsed};
use crate::language::grammar_error::LiteralError;
use crate::language::token::Kind;
use crate::tree::literal::Piece;
use crate::tree::record::{Record, STARTS_RAW, TEMPLATE_TEXT, children_backwards, roots_backwards};
use crate::tree::schema::{Field, NodeKind};

/// The run under way.
#[derive(Default)]
struct Run {
    constant: Option<Record>,
    has_text: bool,
    /// Of the template that the cursor is in.
    is_raw: bool,
}

impl Run {
    fn extend(&mut self, tokens: Range<usize>, has_text: bool) {
        let detail = TEMPLATE_TEXT | if self.is_raw { STARTS_RAW } else { 0 };
        let new = Record::new(NodeKind::Constant as u8, tokens, 1);
        self.constant.get_or_insert(Record { field: Field::Values, detail, ..new }).end = new.end;
        self.has_text |= has_text;
    }

    fn read(&mut self, m: &mut Machine, tokens: Range<usize>) -> Parsed {
        for token in tokens {
            let kind = m.significant.kind(token);
            let piece = match kind {
                Kind::STRING => Piece::of_string(m.text(token)),
                _ if kind.is_template_middle() => Piece::of_template(m.text(token), self.is_raw),
                _ if kind.is_template_start() => {
                    self.is_raw = Piece::opens_raw(m.text(token));
                    continue;
                }
                _ => continue,
            };
            let has_text = match piece.check(m.tokens.target()) {
                Ok(_) if piece.is_bytes => return m.reject_literal(m.at, LiteralError::MixedBytes),
                Ok(has_text) => has_text,
                // CPython reads a template's text once it has its closing quote.
                Err(error) => {
                    let is_end =
                        |&it: &usize| it >= m.at || m.significant.kind(it).is_template_end();
                    let end = (token..).find(is_end).filter(|_| kind != Kind::STRING);
                    return m.reject_literal(end.unwrap_or(token), error);
                }
            };
            // An empty string counts for the position, but empty text in a template does not.
            if has_text || kind == Kind::STRING {
                self.extend(token..token + 1, has_text);
            }
        }
        Ok(())
    }

    fn end(&mut self) -> Option<Record> {
        let has_text = std::mem::take(&mut self.has_text);
        self.constant.take().filter(|_| has_text)
    }
}

/// The records since `start` are the fields. The Constants are put in among them.
pub(super) fn insert(m: &mut Machine, start: Mark, is_raw: bool) -> Parsed {
    let fields: SmallVec<[usize; 8]> =
        roots_backwards(&m.records, start.record as usize, m.records.len()).collect();
    let mut run = Run { is_raw, ..Run::default() };
    let (mut constants, mut read) = (SmallVec::<[(usize, Record); 8]>::new(), start.token as usize);
    for &index in fields.iter().rev() {
        let field = m.records[index];
        run.read(m, read..field.first as usize)?;
        if let Some(sign) = equals_sign(m, index) {
            run.extend(field.first as usize..sign + 1, true);
        }
        constants.extend(run.end().map(|constant| (index + 1 - field.size as usize, constant)));
        read = field.end as usize;
    }
    run.read(m, read..m.at)?;
    constants.extend(run.end().map(|constant| (m.records.len(), constant)));
    splice(m, &constants)
}

/// The `=` of a field like `{x = }`.
fn equals_sign(m: &Machine, field: usize) -> Option<usize> {
    let children = children_backwards(&m.records, field).map(|index| &m.records[index]);
    let mut signs = children.filter(|it| it.field == Field::Conversion).map(|it| it.first as usize);
    signs.find(|&token| m.significant.is(token, Kind::EQUAL))
}

/// Puts each record before the one at its index, moving each stretch once.
fn splice(m: &mut Machine, added: &[(usize, Record)]) -> Result<(), Failed> {
    let mut end = m.records.len();
    added.iter().try_for_each(|&(_, record)| m.push(record))?;
    for (before, &(index, record)) in added.iter().enumerate().rev() {
        m.records.copy_within(index..end, index + before + 1);
        m.records[index + before] = record;
        end = index;
    }
    Ok(())
}
