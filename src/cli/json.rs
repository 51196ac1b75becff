//! The JSON record of a file, written as its batches of tokens come.

use std::io::Write;

use serde_json::json;

use super::finding::Finding;
use super::job::Job;
use super::numbers::push_pair;
use crate::{Kind, Located, Tokens};

#[derive(Default)]
pub(super) struct Record {
    has_tokens: bool,
    errors: Vec<u8>,
    warnings: Vec<u8>,
}

impl Record {
    /// Writes the keys that come before the tokens.
    pub fn open(job: &mut Job, tokens: &Tokens) -> Self {
        open_record(job);
        let out = &mut job.report.stdout;
        out.extend_from_slice(b",\"encoding\":");
        push_string(tokens.encoding().map_or("utf-8", |encoding| encoding.name()), out);
        Self::default()
    }

    /// Keys and punctuation are copied as they are, which takes less than half the time of
    /// serialising a struct for each token.
    #[inline]
    pub fn push_token(&mut self, tokens: &Tokens, located: Located, kind: Kind, out: &mut Vec<u8>) {
        let Located { token, start, end } = located;
        if std::mem::replace(&mut self.has_tokens, true) {
            out.push(b',');
        }
        out.extend_from_slice(b"{\"type\":\"");
        out.extend_from_slice(kind.name().as_bytes());
        out.extend_from_slice(b"\",\"text\":");
        push_string(tokens.text(token), out);
        push_pair(b",\"start\":[", start.row, start.column, out);
        push_pair(b"],\"end\":[", end.row, end.column, out);
        push_pair(
            b"],\"span\":[",
            tokens.input_offset(token.span().start),
            tokens.input_offset(token.span().end),
            out,
        );
        match tokens.keyword(token) {
            None => out.extend_from_slice(b"],\"keyword\":null}"),
            Some(keyword) => {
                out.extend_from_slice(b"],\"keyword\":\"");
                out.extend_from_slice(keyword.name().as_bytes());
                out.extend_from_slice(b"\"}");
            }
        }
    }

    /// Keeps the errors and warnings of a batch for the end of the record.
    pub fn note_findings(&mut self, findings: &[Finding]) {
        for finding @ Finding { class, message, line, offset, end, targets, .. } in findings {
            let mut record =
                json!({"class": class, "message": message, "line": line, "offset": offset});
            if let Some((line, offset)) = *end {
                (record["end_line"], record["end_offset"]) = (line.into(), offset.into());
            }
            if !targets.is_empty() {
                record["targets"] = targets.iter().map(|target| target.name()).collect();
            }
            let list = if finding.is_error() { &mut self.errors } else { &mut self.warnings };
            list.extend((!list.is_empty()).then_some(b','));
            _ = serde_json::to_writer(list, &record);
        }
    }

    /// `omitted` are the numbers of errors and of warnings that were past the cap.
    pub fn close(self, omitted: [usize; 2], out: &mut Vec<u8>) {
        for part in [b",\"errors\":[", &self.errors[..], b"],\"warnings\":[", &self.warnings, b"]"]
        {
            out.extend_from_slice(part);
        }
        for (count, what) in omitted.into_iter().zip(["errors", "warnings"]).filter(|it| it.0 > 0) {
            _ = write!(out, ",\"omitted_{what}\":{count}");
        }
        out.extend_from_slice(b"}\n");
    }
}

/// Writes the brace, the path and any cell.
pub(super) fn open_record(job: &mut Job) {
    let out = &mut job.report.stdout;
    out.extend_from_slice(b"{\"path\":");
    push_string(&job.path.to_string_lossy(), out);
    if let Some(cell) = job.cell {
        _ = write!(out, ",\"cell\":{cell}");
    }
}

#[inline]
pub(super) fn push_string(text: &str, out: &mut Vec<u8>) {
    _ = serde_json::to_writer(out, text);
}
