//! Writes a changed copy of a tree into another folder.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::batch::{FileError, Walk};

type Files = Vec<Result<PathBuf, FileError>>;

/// Where the copy of each file goes.
pub(super) struct Mirror(HashMap<PathBuf, PathBuf>);

impl Mirror {
    /// Finds all the files first, so that no copy is taken for one of them or lands on one.
    /// A lone folder's files go straight into `out`, and other paths under their own names.
    pub fn plan(paths: &[PathBuf], walk: &Walk, out: &Path) -> io::Result<(Self, Files)> {
        let (mut files, mut sources, mut targets) = (Files::new(), HashMap::new(), HashMap::new());
        let walk = Walk { notebooks: false, ..walk.clone() };
        for path in paths {
            let name = path.file_name().filter(|_| paths.len() > 1 || !path.is_dir());
            let root = name.map_or(out.to_owned(), |name| out.join(name));
            for file in walk.clone().files([path.clone()])? {
                if let Ok(file) = &file {
                    let inside = file.strip_prefix(path).ok().filter(|it| *it != Path::new(""));
                    let target = inside.map_or(root.clone(), |inside| root.join(inside));
                    if targets.insert(file.clone(), target.clone()).is_some() {
                        return Err(io::Error::other(format!("{} is named twice", file.display())));
                    } else if let Some(other) = sources.insert(target, file.clone()) {
                        let [one, other] = [file, &other].map(|it| it.display());
                        return Err(io::Error::other(format!(
                            "{one} and {other} would be one file in --out"
                        )));
                    }
                }
                files.push(file);
            }
        }
        // Until it is there, `new/..` leads nowhere.
        fs::create_dir_all(out).map_err(|cause| in_writing(out, &cause))?;
        let existing = HashSet::<_>::from_iter(sources.keys().flat_map(fs::canonicalize));
        let is_target = |file: &&PathBuf| {
            !existing.is_empty() && file.canonicalize().is_ok_and(|it| existing.contains(&it))
        };
        if let Some(file) = files.iter().flatten().find(is_target) {
            let file = file.display();
            return Err(io::Error::other(format!(
                "--out would write over the input {file}; if that is an old copy, --exclude it"
            )));
        }
        Ok((Self(targets), files))
    }

    /// The copy gets its name only once it is whole.
    pub fn write(&self, file: &Path, bytes: &[u8]) -> io::Result<()> {
        let target = &self.0[file];
        let folder = target.parent().unwrap_or(target);
        let written = fs::create_dir_all(folder).and_then(|()| {
            let mut copy = NamedTempFile::new_in(folder)?;
            copy.as_file_mut().write_all(bytes)?;
            copy.as_file().set_permissions(plain_permissions(file)?)?;
            copy.persist(target).map(drop).map_err(|failure| failure.error)
        });
        written.map_err(|cause| in_writing(target, &cause))
    }
}

fn in_writing(path: &Path, cause: &io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}

/// Without setuid and the like, since the copy may have another owner.
fn plain_permissions(file: &Path) -> io::Result<fs::Permissions> {
    let permissions = file.metadata()?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        fs::Permissions::from_mode(permissions.mode() & 0o777)
    };
    Ok(permissions)
}
