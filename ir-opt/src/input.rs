//! Turns a file or standard input into text, or finds that it is bytecode.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use ir_core::{Context, Error, FileBytes, Location, Result, Threading, bail, ensure};
use memmap2::MmapMut;

use crate::flags::Flags;

const BYTECODE_MAGIC: &[u8] = b"ML\xEFR";

/// A file's name, as locations give it, and its bytes.
pub(crate) struct Input {
    pub name: String,
    pub bytes: FileBytes,
}

impl Input {
    /// Reads the file that `flags` name, which is relative to `directory`, or else `stdin`.
    pub fn named_by(flags: &Flags, directory: &Path, stdin: &mut dyn Read) -> Result<Self> {
        if flags.input == Path::new("-") {
            return Self::standard(stdin);
        }
        Self::open(directory, &flags.input, flags.threading())
    }

    /// Reads `path`, which is relative to `directory`.
    pub fn open(directory: &Path, path: &Path, threading: Threading) -> Result<Self> {
        let (name, path) = (path.display().to_string(), directory.join(path));
        ensure!(!path.is_dir(), "cannot read `{name}`: it is a folder");
        match read_file(&path, threading) {
            Ok(bytes) => Ok(Self { name, bytes }),
            Err(cause) => bail!("cannot read `{name}`: {cause}"),
        }
    }

    pub fn standard(stream: &mut dyn Read) -> Result<Self> {
        let mut bytes = Vec::new();
        match stream.read_to_end(&mut bytes) {
            Ok(_) => Ok(Self { name: "<stdin>".to_owned(), bytes: bytes.into() }),
            Err(cause) => bail!("cannot read standard input: {cause}"),
        }
    }

    /// Takes the bytes if they are bytecode, which leaves an empty text.
    pub fn take_bytecode(&mut self) -> Option<FileBytes> {
        self.bytes
            .starts_with(BYTECODE_MAGIC)
            .then(|| std::mem::replace(&mut self.bytes, [].into()))
    }

    /// The text: UTF-8, which is not copied, or what a byte-order mark says.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        let name = &self.name;
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&self.bytes);
        if malformed {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let message = format!("this is not valid {}; save the file as UTF-8", encoding.name());
            return Err(Error::new(message).at(Place::START.after(before).in_file(name)));
        }
        Ok(text)
    }
}

/// A large file gets a mapping of its own. The allocator would keep its pages after it is dropped,
/// which is just when the output needs as many.
fn read_file(path: &Path, threading: Threading) -> io::Result<FileBytes> {
    const SHARE: usize = 2 << 20;
    let length = usize::try_from(std::fs::metadata(path)?.len()).unwrap_or(0);
    if length < 2 * SHARE {
        return std::fs::read(path).map(FileBytes::from);
    }
    let mut bytes = MmapMut::map_anon(length)?;
    // Most of the time goes into page faults, which huge pages make few and threads share.
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    let threads = Context::empty();
    threads.set_threading(threading);
    let results =
        threads.parallel_map(bytes.chunks_mut(SHARE).enumerate().collect(), |(index, part)| {
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start((index * SHARE) as u64))?;
            file.read_exact(part)
        });
    results.into_iter().collect::<io::Result<()>>()?;
    Ok(FileBytes::new(bytes))
}

/// A line and a column in bytes, both counted from 1.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where `text` ends, if it starts here.
    pub fn after(self, text: &str) -> Self {
        let add =
            |base: u32, count: usize| base.saturating_add(count.try_into().unwrap_or(u32::MAX));
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let column = match text.rsplit_once('\n') {
            Some((_, last)) => add(1, last.len()),
            None => add(self.column, text.len()),
        };
        Self { line: add(self.line, lines), column }
    }

    pub fn in_file(self, name: &str) -> Location {
        Location::file(name, self.line, self.column)
    }
}
