//! Writes a file all at once or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file that keeps its old contents until [`commit`](Self::commit), for tools and for passes that
/// write reports. It needs the feature `output-file`.
pub struct OutputFile(Target);

enum Target {
    Staged {
        draft: NamedTempFile,
        path: PathBuf,
    },
    /// A device or a pipe, which cannot be replaced.
    Direct(File),
}

impl OutputFile {
    /// Starts to write the file at `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return File::create(path).map(|file| Self(Target::Direct(file)));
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
        Ok(Self(Target::Staged { draft, path: target }))
    }

    /// Where the new contents go.
    pub fn file(&mut self) -> &mut File {
        match &mut self.0 {
            Target::Staged { draft, .. } => draft.as_file_mut(),
            Target::Direct(file) => file,
        }
    }

    /// Puts the new contents in place.
    pub fn commit(self) -> io::Result<()> {
        if let Target::Staged { draft, path } = self.0 {
            draft.persist(path)?;
        }
        Ok(())
    }
}
