//! Writes a file once its contents are complete.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file that keeps its old contents until [`commit`](Self::commit), for tools and for passes that
/// write reports. It needs the feature `output-file`.
///
/// A file that exists is written into and never replaced, so its links, its owner and the handles
/// that are open on it stay.
pub struct OutputFile(Target);

enum Target {
    /// The draft becomes the file.
    New { draft: NamedTempFile, path: PathBuf },
    /// The draft is copied into the file.
    Existing { draft: NamedTempFile, file: File },
    /// A device or a pipe, which has no contents to keep.
    Direct(File),
}

impl OutputFile {
    /// Starts to write the file at `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self(match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => Target::Direct(File::create(path)?),
            Ok(existing) if existing.permissions().readonly() => {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            Ok(_) => {
                let file = File::options().write(true).open(path)?;
                // A file can be writable in a folder that is not.
                let beside =
                    fs::canonicalize(path).and_then(|it| NamedTempFile::new_in(folder(&it)));
                Target::Existing { draft: beside.or_else(|_| NamedTempFile::new())?, file }
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                // A link may name a file that does not exist yet. A cycle of links is another error.
                let mut path = std::path::absolute(path)?;
                while let Ok(target) = fs::read_link(&path) {
                    path = folder(&path).join(target);
                }
                let draft =
                    tempfile::Builder::new().make_in(folder(&path), |it| File::create_new(it))?;
                Target::New { draft, path }
            }
            Err(error) => return Err(error),
        }))
    }

    /// Where the new contents go.
    pub fn file(&mut self) -> &mut File {
        match &mut self.0 {
            Target::New { draft, .. } | Target::Existing { draft, .. } => draft.as_file_mut(),
            Target::Direct(file) => file,
        }
    }

    /// Puts the new contents in place. If the disk is too full for them, the old ones stay. If
    /// writing fails halfway for another reason, the error names a file that has all the new ones.
    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            Target::New { draft, path } => _ = draft.persist(path)?,
            Target::Existing { draft, file } => overwrite(&file, draft)?,
            Target::Direct(_) => {}
        }
        Ok(())
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn overwrite(file: &File, draft: NamedTempFile) -> io::Result<()> {
    let (old, new) = (file.metadata()?.len(), draft.as_file().metadata()?.len());
    let copy = |start: u64, end: u64| {
        let (mut from, mut to) = (draft.as_file(), file);
        from.seek(SeekFrom::Start(start))?;
        to.seek(SeekFrom::Start(start))?;
        io::copy(&mut from.take(end - start), &mut to).map(drop)
    };
    // The part that needs new space goes first, while it can still be taken back.
    if new > old
        && let Err(error) = copy(old, new)
    {
        return file.set_len(old).and(Err(error));
    }
    let Err(error) = copy(0, old.min(new)).and_then(|()| file.set_len(new)) else { return Ok(()) };
    let (_, kept) = draft.keep()?;
    Err(io::Error::new(error.kind(), format!("{error}; the output is in `{}`", kept.display())))
}
