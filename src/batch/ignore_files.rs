//! The `.gitignore` and `.ignore` files that hold for a place in a walk.
//!
//! Only those of the repository or the folder count. A walker that also read the user's own would
//! give other results on other machines.

use std::path::{Path, PathBuf, is_separator};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// One entry for each folder from the top one down to the current one.
pub(super) struct IgnoreFiles {
    folders: Vec<Folder>,
    /// How many of them lie above the walk.
    above: usize,
}

#[derive(Default)]
struct Folder {
    gitignore: Option<Gitignore>,
    ignore: Option<Gitignore>,
    is_repository: bool,
}

impl Folder {
    /// A malformed line is no error, as in Git.
    fn read(path: &Path) -> Self {
        let file = |name| Some(path.join(name)).filter(|it| it.is_file());
        Self {
            gitignore: file(".gitignore").and_then(|it| read_as_git_does(&it)),
            ignore: file(".ignore").map(|it| Gitignore::new(it).0),
            is_repository: is_repository(path),
        }
    }
}

/// The library reads `{a,b}` as a choice, and would hide files that Git does not.
fn read_as_git_does(file: &Path) -> Option<Gitignore> {
    let (mut builder, bytes) = (GitignoreBuilder::new(file.parent()?), std::fs::read(file).ok()?);
    for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').lines() {
        let unescaped = line.replace("\\{", "{").replace("\\}", "}");
        _ = builder.add_line(Some(file.into()), &unescaped.replace('{', "\\{").replace('}', "\\}"));
    }
    builder.build().ok()
}

pub(super) fn bears_on_folder(entry: &Path) -> bool {
    let path = entry.as_os_str().as_encoded_bytes();
    let before =
        [&b".git"[..], b".gitignore", b".ignore"].iter().find_map(|it| path.strip_suffix(*it));
    before.and_then(<[u8]>::last).is_some_and(|&last| is_separator(last.into()))
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

impl IgnoreFiles {
    /// Reads those between the top of the repository, if there is one, and the real path `root`.
    pub fn above(root: &Path) -> Self {
        let above = root.ancestors().position(is_repository).unwrap_or(0);
        let mut folders = Vec::from_iter(root.ancestors().skip(1).take(above).map(Folder::read));
        folders.reverse();
        Self { folders, above }
    }

    pub fn enter(&mut self, depth: usize) {
        self.folders.truncate(self.above + depth);
        self.folders.push(Folder::default());
    }

    /// Call it for each entry of a folder, [those that bear on the rest](bears_on_folder) first.
    /// Asking the system for them in every folder took a seventh of a search's time.
    pub fn meet(&mut self, entry: &Path, depth: usize) {
        if let Some(parent) =
            (depth > 0 && bears_on_folder(entry)).then(|| entry.parent()).flatten()
        {
            self.folders[self.above + depth - 1] = Folder::read(parent);
        }
    }

    /// The file that rules out `path`. An inner file outranks an outer one, and any `.ignore` every
    /// `.gitignore`.
    pub fn ruling_out(&self, path: &Path, is_folder: bool, depth: usize) -> Option<PathBuf> {
        let folders = &self.folders[..self.above + depth];
        let top = folders.iter().rposition(|folder| folder.is_repository).unwrap_or(0);
        let ignores = folders.iter().rev().filter_map(|folder| folder.ignore.as_ref());
        let gitignores = folders[top..].iter().rev().filter_map(|folder| folder.gitignore.as_ref());
        let mut verdicts = ignores.chain(gitignores).map(|file| file.matched(path, is_folder));
        let verdict = verdicts.find(|verdict| !verdict.is_none()).filter(|it| it.is_ignore())?;
        verdict.inner()?.from().map(Path::to_owned)
    }
}
