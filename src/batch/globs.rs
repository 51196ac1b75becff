//! The globs of `include` and `exclude`, which may be written from the folder that is walked, from
//! the current folder or from the root.

use std::io;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

#[derive(Clone)]
pub(super) struct Glob {
    pub text: String,
    pub is_negated: bool,
    /// Whether a match of a folder stands for the files in it. That of `*.py` does not.
    pub can_name_folders: bool,
    /// The glob as a line of a `.gitignore` in the folder that is walked.
    in_folder: Gitignore,
    /// The glob as a path: the real folder that it starts with, and the rest of it.
    as_path: Option<(PathBuf, Gitignore)>,
}

impl Glob {
    pub fn new(text: &str) -> io::Result<Self> {
        let pattern = text.strip_prefix('!').unwrap_or(text);
        let has_wildcard = |part: &str| part.contains(['*', '?', '[', '{']);
        let last = pattern.rsplit('/').next().unwrap_or_default();
        let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
        let is_path = pattern.trim_end_matches('/').contains('/') || !has_wildcard(pattern);
        Ok(Self {
            text: text.into(),
            is_negated: pattern.len() < text.len(),
            can_name_folders: !has_wildcard(last) || matches!(last, "*" | "**"),
            in_folder: matcher(anchored.unwrap_or(pattern))?,
            as_path: if is_path { as_path(pattern)? } else { None },
        })
    }

    /// `path` is `root`, which is a real path, or lies in it.
    pub fn matches(&self, root: &Path, path: &Path, is_folder: bool) -> bool {
        let below = |base: &Path| path.strip_prefix(base).ok().filter(|it| *it != Path::new(""));
        below(root).is_some_and(|it| self.in_folder.matched(it, is_folder).is_ignore())
            || self.as_path.as_ref().is_some_and(|(base, rest)| {
                below(base).is_some_and(|it| match path == root {
                    true => rest.matched_path_or_any_parents(it, is_folder).is_ignore(),
                    false => rest.matched(it, is_folder).is_ignore(),
                })
            })
    }
}

fn as_path(pattern: &str) -> io::Result<Option<(PathBuf, Gitignore)>> {
    let path = Path::new(pattern);
    // `/build` starts at the folder that is walked, as in a `.gitignore`.
    let starts =
        path.ancestors().skip(1).filter(|start| !start.has_root() || start.parent().is_some());
    let found = starts.into_iter().find_map(|start| {
        Some((Path::new(".").join(start).canonicalize().ok()?, path.strip_prefix(start).ok()?))
    });
    let Some((base, rest)) = found else { return Ok(None) };
    let rest = Vec::from_iter(rest.iter().map(|part| part.to_string_lossy())).join("/");
    let slash = if pattern.ends_with('/') { "/" } else { "" };
    Ok(Some((base, matcher(&format!("/{rest}{slash}"))?)))
}

fn matcher(line: &str) -> io::Result<Gitignore> {
    let mut builder = GitignoreBuilder::new("");
    let built = builder.add_line(None, line).and_then(|builder| builder.build());
    built.map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))
}
