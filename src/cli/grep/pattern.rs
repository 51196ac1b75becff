//! A regular expression with ripgrep's rules, on ripgrep's engine.

use std::error::Error;
use std::io;

use regex_automata::meta::Regex;
use regex_syntax::hir::{self, Class, Hir, HirKind, Look};

use super::args::Matching;

#[derive(Clone)]
pub(super) struct Pattern {
    /// Matches wherever `exact` might, whatever lies around that place.
    pub loose: Regex,
    pub exact: Regex,
    /// Whether it has anchors or word boundaries, without which the two are the same.
    pub has_looks: bool,
}

impl Pattern {
    pub fn new(pattern: &str, options: &Matching) -> io::Result<Self> {
        let invalid =
            |cause: &dyn Error| io::Error::other(format!("bad pattern {pattern:?}: {cause}"));
        let escaped = options.fixed_strings.then(|| regex_syntax::escape(pattern));
        let mut parser = regex_syntax::ParserBuilder::new();
        parser.multi_line(true).crlf(true).case_insensitive(options.ignore_case);
        let parsed = parser.build().parse(escaped.as_deref().unwrap_or(pattern));
        let mut parsed = parsed.map_err(|error| match &error {
            regex_syntax::Error::Parse(it) => invalid(&io::Error::other(it.kind().to_string())),
            regex_syntax::Error::Translate(it) => invalid(&io::Error::other(it.kind().to_string())),
            _ => invalid(&error),
        })?;
        if options.word_regexp {
            let [start, end] =
                [Look::WordStartHalfUnicode, Look::WordEndHalfUnicode].map(Hir::look);
            parsed = Hir::concat(vec![start, parsed, end]);
        }
        let build = |keeps_looks| {
            let hir = within_line(&parsed, keeps_looks);
            let hir = hir.ok_or_else(|| invalid(&io::Error::other("a match cannot span lines")))?;
            // Room for Unicode classes that are repeated, as in `\w{200}`.
            let limits =
                Regex::config().nfa_size_limit(Some(100 << 20)).hybrid_cache_capacity(32 << 20);
            Regex::builder()
                .configure(limits)
                .build_from_hir(&hir)
                .map_err(|it| invalid(it.source().unwrap_or(&it)))
        };
        let has_looks = !parsed.properties().look_set().is_empty();
        let loose = build(false)?;
        Ok(Self { exact: if has_looks { build(true)? } else { loose.clone() }, loose, has_looks })
    }
}

/// Takes the line ends out of classes. `None` if one is asked for outright.
fn within_line(hir: &Hir, keeps_looks: bool) -> Option<Hir> {
    let all =
        |parts: &[Hir]| parts.iter().map(|it| within_line(it, keeps_looks)).collect::<Option<_>>();
    Some(match hir.kind() {
        HirKind::Literal(text) if text.0.contains(&b'\n') => return None,
        HirKind::Literal(text) if text.0.contains(&b'\r') => Hir::fail(),
        HirKind::Look(_) if !keeps_looks => Hir::empty(),
        HirKind::Class(class) => {
            let mut class = match class {
                Class::Unicode(class) => class.clone(),
                Class::Bytes(class) => class.to_unicode_class()?,
            };
            let line_ends = ['\r', '\n'].map(|end| hir::ClassUnicodeRange::new(end, end));
            class.difference(&hir::ClassUnicode::new(line_ends));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Repetition(it) => Hir::repetition(it.with(within_line(&it.sub, keeps_looks)?)),
        HirKind::Capture(group) => within_line(&group.sub, keeps_looks)?,
        HirKind::Concat(parts) => Hir::concat(all(parts)?),
        HirKind::Alternation(parts) => Hir::alternation(all(parts)?),
        HirKind::Empty | HirKind::Literal(_) | HirKind::Look(_) => hir.clone(),
    })
}
