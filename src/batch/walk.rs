//! Finds the Python files in folders.

use std::ffi::OsStr;
use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::globs::Glob;
use super::ignore_files::{IgnoreFiles, bears_on_folder};
use super::load::FileError;
use super::notebook::is_notebook;
use super::scripts::is_script;

/// Which files of a folder to take. By default they are the `.py`, `.pyi` and `.pyw` files, and
/// those with no extension and a Python shebang, that no `.gitignore` or `.ignore` rules out,
/// outside hidden folders. Links to folders are not followed.
///
/// Start from [`Walk::default`] and set the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Walk {
    /// If any are given, the files that match one of these are taken, whatever their extension.
    /// The syntax is that of a `.gitignore` in the folder, or a path from the current folder.
    pub include: Vec<String>,
    /// Files and folders that match one of these are left out.
    pub exclude: Vec<String>,
    /// Enters hidden folders.
    pub hidden: bool,
    /// Pays no heed to ignore files, and enters hidden folders.
    pub no_ignore: bool,
    /// Takes `.ipynb` files too. They are JSON: see [`python_cells`](super::python_cells).
    pub notebooks: bool,
}

type FoundFile = Result<PathBuf, FileError>;

impl Walk {
    /// Goes through `paths` in order, and through each folder in order of name. A path that is no
    /// folder is passed on as it is. A folder that yields nothing gives an error that says why.
    ///
    /// # Errors
    ///
    /// If a pattern is malformed.
    pub fn files<P>(self, paths: P) -> io::Result<impl Iterator<Item = FoundFile> + Send + use<P>>
    where
        P: IntoIterator<Item = PathBuf, IntoIter: Send>,
    {
        let globs =
            |texts: &[String]| texts.iter().map(|it| Glob::new(it)).collect::<io::Result<_>>();
        let rules = Arc::new(Rules {
            include: globs(&self.include)?,
            exclude: globs(&self.exclude)?,
            enters_hidden: self.hidden || self.no_ignore,
            heeds_ignore_files: !self.no_ignore,
            takes_notebooks: self.notebooks,
        });
        Ok(paths.into_iter().flat_map(move |path| {
            let (lone, folder) = match path.is_dir().then(|| path.canonicalize()) {
                None => (Some(Ok(path)), None),
                Some(Err(cause)) => (Some(Err(FileError { path, cause })), None),
                Some(Ok(root)) => (None, Some(files_or_cause(rules.clone(), path, root))),
            };
            lone.into_iter().chain(folder.into_iter().flatten())
        }))
    }
}

struct Rules {
    include: Vec<Glob>,
    exclude: Vec<Glob>,
    enters_hidden: bool,
    heeds_ignore_files: bool,
    takes_notebooks: bool,
}

/// Why a file or a folder is left out.
#[derive(Clone, Debug, thiserror::Error)]
enum Skip {
    #[error("is ignored by {}", .0.display())]
    Ignored(PathBuf),
    #[error("is in a hidden folder")]
    Hidden,
    #[error("is left out by the glob {0}")]
    Excluded(String),
    #[error("matches no glob to include")]
    NotIncluded,
}

fn files_or_cause(
    rules: Arc<Rules>,
    named: PathBuf,
    root: PathBuf,
) -> impl Iterator<Item = FoundFile> {
    let mut files = Walker::new(rules.clone(), named.clone(), root.clone(), false).map(|it| it.0);
    let first = files.next().unwrap_or_else(|| {
        let message = match Walker::new(rules, named.clone(), root, true)
            .find_map(|it| it.0.ok().zip(it.1))
        {
            Some((file, skip)) => format!("no files to read: {} {skip}", file.display()),
            None => "no Python files in this folder".into(),
        };
        Err(FileError { path: named, cause: io::Error::new(io::ErrorKind::NotFound, message) })
    });
    std::iter::once(first).chain(files)
}

/// Goes through one folder.
struct Walker {
    rules: Arc<Rules>,
    /// The folder as it was named, and its real path.
    named: PathBuf,
    root: PathBuf,
    entries: walkdir::IntoIter,
    ignore_files: Option<IgnoreFiles>,
    /// For the folders from the root down to the current one.
    verdicts: Vec<Verdict>,
    /// Gives the Python files that are left out too, each with the reason.
    explains: bool,
}

#[derive(Clone, Default)]
struct Verdict {
    skip: Option<Skip>,
    is_included: bool,
}

impl Iterator for Walker {
    type Item = (FoundFile, Option<Skip>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let entry = match self.entries.next()? {
                Ok(entry) => entry,
                Err(error) => {
                    let path = self.as_named(error.path().unwrap_or(&self.root));
                    let cause =
                        error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                    return Some((Err(FileError { path, cause }), None));
                }
            };
            if let Some(files) = &mut self.ignore_files {
                files.meet(entry.path(), entry.depth());
            }
            if entry.file_type().is_dir() {
                self.enter(&entry);
            } else if let Some(item) = self.file(&entry) {
                return Some(item);
            }
        }
    }
}

impl Walker {
    fn new(rules: Arc<Rules>, named: PathBuf, root: PathBuf, explains: bool) -> Self {
        // Within one folder, whole paths sort as names do, and need no parsing.
        fn rank(entry: &DirEntry) -> (bool, &OsStr) {
            (!bears_on_folder(entry.path()), entry.path().as_os_str())
        }
        let entries = WalkDir::new(&root).sort_by(|a, b| rank(a).cmp(&rank(b)));
        let ignore_files = rules.heeds_ignore_files.then(|| IgnoreFiles::above(&root));
        Self {
            rules,
            named,
            root,
            entries: entries.into_iter(),
            ignore_files,
            verdicts: Vec::new(),
            explains,
        }
    }

    fn enter(&mut self, folder: &DirEntry) {
        let verdict = self.judge(folder, true);
        if verdict.skip.is_some() && !self.explains {
            return self.entries.skip_current_dir();
        }
        self.verdicts.truncate(folder.depth());
        self.verdicts.push(verdict);
        if let Some(files) = &mut self.ignore_files {
            files.enter(folder.depth());
        }
    }

    fn file(&self, entry: &DirEntry) -> Option<(FoundFile, Option<Skip>)> {
        let name = entry.file_name().as_encoded_bytes();
        let is_python = [&b".py"[..], b".pyi", b".pyw"].iter().any(|ending| name.ends_with(ending));
        let is_python = is_python || (self.rules.takes_notebooks && is_notebook(entry.path()));
        let goes_by_extension = self.rules.include.iter().all(|glob| glob.is_negated);
        let may_be_script = goes_by_extension && !is_python;
        if may_be_script && name[1..].contains(&b'.') {
            return None;
        }
        let Verdict { skip, is_included } = self.judge(entry, false);
        let skip = skip.or((!goes_by_extension && !is_included).then_some(Skip::NotIncluded));
        if skip.is_some() && !(self.explains && (is_python || is_included || may_be_script)) {
            return None;
        }
        // Folders, pipes and devices are passed over, and links to them.
        let kind = match entry.file_type() {
            kind if kind.is_symlink() => entry.path().metadata().map(|target| target.file_type()),
            kind => Ok(kind),
        };
        if may_be_script && !(kind.as_ref().is_ok_and(FileType::is_file) && is_script(entry.path()))
        {
            return None;
        }
        let path = self.as_named(entry.path());
        match kind {
            Ok(kind) => kind.is_file().then_some((Ok(path), skip)),
            Err(cause) => Some((Err(FileError { path, cause }), skip)),
        }
    }

    fn judge(&self, entry: &DirEntry, is_folder: bool) -> Verdict {
        let (rules, path, depth) = (&self.rules, entry.path(), entry.depth());
        let outer = depth.checked_sub(1).map(|it| self.verdicts[it].clone()).unwrap_or_default();
        let matches = |glob: &&Glob| glob.matches(&self.root, path, is_folder);
        let can_match = |glob: &&Glob| !is_folder || glob.is_negated || glob.can_name_folders;
        let inclusion = rules.include.iter().filter(can_match).rfind(matches);
        let exclusion = rules.exclude.iter().rfind(matches).filter(|glob| !glob.is_negated);
        let exclusion = exclusion.or(inclusion.filter(|glob| glob.is_negated));

        let is_hidden = is_folder && entry.file_name().as_encoded_bytes().starts_with(b".");
        let skip = outer.skip.or_else(|| match exclusion {
            Some(glob) => Some(Skip::Excluded(glob.text.clone())),
            None if depth == 0 => None,
            None if is_hidden && !rules.enters_hidden => Some(Skip::Hidden),
            None => {
                self.ignore_files.as_ref()?.ruling_out(path, is_folder, depth).map(Skip::Ignored)
            }
        });
        Verdict { skip, is_included: outer.is_included || inclusion.is_some() }
    }

    fn as_named(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.root) {
            Ok(inside) if inside != Path::new("") => self.named.join(inside),
            _ => self.named.clone(),
        }
    }
}
