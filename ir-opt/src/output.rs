//! Writes the file that `-o` names, all at once or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file that keeps its old contents until [`commit`](Self::commit).
pub(crate) enum OutputFile {
    Staged {
        draft: NamedTempFile,
        target: PathBuf,
    },
    /// A device or a pipe, which cannot be replaced.
    Direct(File),
}

impl OutputFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return File::create(path).map(Self::Direct);
        }
        // Through a symbolic link, it is the file behind it that changes.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(existing) = existing {
            if existing.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::Staged { draft, target })
    }

    pub fn file(&mut self) -> &mut File {
        match self {
            Self::Staged { draft, .. } => draft.as_file_mut(),
            Self::Direct(file) => file,
        }
    }

    pub fn commit(self) -> io::Result<()> {
        if let Self::Staged { draft, target } = self {
            draft.persist(target)?;
        }
        Ok(())
    }
}
