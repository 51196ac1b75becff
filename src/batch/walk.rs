//! Finds the Python files in folders.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder};

use super::load::FileError;

/// Which files of a folder to take. By default they are the `.py`, `.pyi` and `.pyw` files that no
/// `.gitignore` or `.ignore` rules out, outside hidden folders. Links to folders are not followed.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    /// If any are given, the files that match one of these are taken, whatever their extension.
    /// The syntax is that of a `.gitignore` in the folder.
    pub include: Vec<String>,
    /// Files and folders that match one of these are left out.
    pub exclude: Vec<String>,
    /// Enters hidden folders.
    pub hidden: bool,
    /// Pays no heed to ignore files, and enters hidden folders.
    pub no_ignore: bool,
}

type Found = Result<PathBuf, FileError>;

impl Walk {
    /// Goes through `paths` in order, and through each folder in order of name. A path that is no
    /// folder is passed on as it is.
    ///
    /// # Errors
    ///
    /// If a pattern is malformed.
    pub fn files<P>(self, paths: P) -> io::Result<impl Iterator<Item = Found> + Send + use<P>>
    where
        P: IntoIterator<Item = PathBuf, IntoIter: Send>,
    {
        let (include, exclude) = (patterns(&self.include)?, patterns(&self.exclude)?);
        Ok(paths.into_iter().flat_map(move |path| {
            let folder =
                path.is_dir().then(|| self.folder(path.clone(), include.clone(), exclude.clone()));
            folder.is_none().then_some(Ok(path)).into_iter().chain(folder.into_iter().flatten())
        }))
    }

    fn folder(
        &self,
        root: PathBuf,
        include: Gitignore,
        exclude: Gitignore,
    ) -> impl Iterator<Item = Found> + use<> {
        // To `ignore`, this name means standard input.
        let root = if root.as_os_str() == "-" { Path::new(".").join(root) } else { root };
        // Outside a repository, the ignore files within the folder count, and none above it.
        let in_repository = root
            .canonicalize()
            .is_ok_and(|root| root.ancestors().any(|it| it.join(".git").exists()));
        let (enters_hidden, base) = (self.hidden || self.no_ignore, root.clone());
        let is_wanted = move |entry: &DirEntry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let matches = |patterns: &Gitignore| {
                let path = entry.path().strip_prefix(&base).unwrap_or(entry.path());
                patterns.matched_path_or_any_parents(path, is_folder).is_ignore()
            };
            let name = entry.file_name().as_encoded_bytes();
            let is_taken = match (is_folder, include.is_empty()) {
                (true, _) => enters_hidden || !name.starts_with(b"."),
                (false, true) => {
                    [&b".py"[..], b".pyi", b".pyw"].iter().any(|ending| name.ends_with(ending))
                }
                (false, false) => matches(&include),
            };
            is_taken && (exclude.is_empty() || !matches(&exclude))
        };
        WalkBuilder::new(&root)
            .standard_filters(!self.no_ignore)
            .hidden(false)
            .parents(in_repository && !self.no_ignore)
            .require_git(in_repository)
            .git_global(in_repository && !self.no_ignore)
            .git_exclude(in_repository && !self.no_ignore)
            .filter_entry(is_wanted)
            .sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str()))
            .build()
            .filter_map(move |entry| match entry {
                Ok(entry) => source_file(entry),
                Err(error) => walk_error(error, &root).map(Err),
            })
    }
}

fn patterns(lines: &[String]) -> io::Result<Gitignore> {
    if lines.is_empty() {
        return Ok(Gitignore::empty());
    }
    let mut builder = GitignoreBuilder::new("");
    let built = lines
        .iter()
        .try_for_each(|line| builder.add_line(None, line).map(drop))
        .and_then(|()| builder.build());
    built.map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))
}

/// Passes over folders, pipes and devices, and links to them.
fn source_file(entry: DirEntry) -> Option<Found> {
    let kind = match entry.file_type()? {
        kind if kind.is_symlink() => entry.path().metadata().map(|target| target.file_type()),
        kind => Ok(kind),
    };
    match kind {
        Ok(kind) => kind.is_file().then(|| Ok(entry.into_path())),
        Err(cause) => Some(Err(FileError { path: entry.into_path(), cause })),
    }
}

/// A malformed line in an ignore file is no error, as in Git.
fn walk_error(error: ignore::Error, path: &Path) -> Option<FileError> {
    match error {
        ignore::Error::WithPath { path, err } => walk_error(*err, &path),
        ignore::Error::WithDepth { err, .. } => walk_error(*err, path),
        ignore::Error::Io(error) => {
            {
                // The system's error is wrapped in one that repeats the path.
                let code = error
                    .source()
                    .and_then(|inner| inner.downcast_ref::<io::Error>()?.raw_os_error());
                Some(FileError {
                    path: path.into(),
                    cause: code.map_or(error, io::Error::from_raw_os_error),
                })
            }
        }
        _ => None,
    }
}
