//! Reads a file: first its tables, and then the ops.
//!
//! Nothing in a file is trusted. No count is used to reserve memory unless the file is long enough
//! to hold that many items, and the ops go through the verifier before anything else sees them.

mod attributes;
mod builtin;
mod cursor;
mod decoder;
mod dialects;
mod entries;
mod ops;
mod resources;
mod use_order;

use self::cursor::{Cursor, item};
use self::decoder::Decoder;
use self::dialects::{Dialects, Upgrade};
use self::entries::Entries;
use super::format::{LATEST, MAGIC, section};
use crate::data::diagnostic::{Error, Result};
use crate::data::file_bytes::FileBytes;
use crate::data::location::Location;
use crate::ensure;
use crate::ir::context::Context;
use crate::ir::storage::Ir;
use crate::ir::syntax::ParseOptions;

impl Ir {
    /// Reads and verifies MLIR bytecode. Errors will name `file`. Unless the bytes hold one module,
    /// a module is put around their ops. It needs the feature `bytecode`.
    ///
    /// Resource blobs that make up most of the bytes are not copied out of them.
    pub fn from_bytecode(
        context: &Context,
        bytes: impl Into<FileBytes>,
        file: &str,
        options: ParseOptions,
    ) -> Result<Self> {
        let (bytes, start) = (bytes.into(), Location::file(file, 0, 0));
        context.owning(|| {
            let (mut ir, upgrades) = read(context, &bytes, start)?;
            drop(bytes);
            ir.choose_root(options, start)?;
            dialects::upgrade(&mut ir, &upgrades)
                .and_then(|()| ir.root().verify(&ir))
                .map_err(|error| error.or_at(start))?;
            Ok(ir)
        })
    }
}

fn read(context: &Context, bytes: &FileBytes, start: Location) -> Result<(Ir, Vec<Upgrade>)> {
    let Header { version, producer, sections } = Cursor::new(bytes, start).whole(Header::read)?;
    let section = |id: u8| {
        let missing =
            || format!("at byte {} of the bytecode: it ends without section {id}", bytes.len());
        sections[usize::from(id)].ok_or_else(|| Error::new(missing()).at(start))
    };
    let strings = &section(section::STRINGS)?.whole(Strings::read)?;
    let (dialects, upgrades) =
        section(section::DIALECTS)?.whole(|it| Dialects::read(it, context, strings, version))?;
    let data = section(section::ENTRIES)?;
    let mut decoder = section(section::ENTRY_SIZES)?
        .whole(|sizes| Decoder::new(sizes, data, context, strings, &dialects, bytes.len()))?;
    if let Ok(sizes) = section(section::RESOURCE_SIZES) {
        let data = section(section::RESOURCES)?;
        sizes
            .whole(|sizes| resources::read(sizes, data, bytes, context, &dialects, &mut decoder))?;
    }
    let properties = match section(section::PROPERTIES) {
        Ok(table) if !table.is_empty() => table.whole(attributes::read_properties)?,
        _ => Vec::new(),
    };
    let entries = decoder.decode_all()?;
    let file = File { context, version, producer, strings, dialects, entries, properties };
    let ir = section(section::IR)?.whole(|ops| ops::read(ops, &file))?;
    Ok((ir, upgrades))
}

/// The tables that the ops refer to.
struct File<'a> {
    context: &'a Context,
    version: u64,
    producer: &'a [u8],
    strings: &'a Strings<'a>,
    dialects: Dialects<'a>,
    entries: Entries<'a>,
    properties: Vec<Cursor<'a>>,
}

/// The header, and where the sections are.
struct Header<'a> {
    version: u64,
    producer: &'a [u8],
    sections: [Option<Cursor<'a>>; section::COUNT],
}

impl<'a> Header<'a> {
    fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        ensure!(cursor.rest().starts_with(MAGIC), "this does not start as MLIR bytecode does");
        cursor.take(MAGIC.len() as u64)?;
        let version = cursor.number()?;
        ensure!(
            version <= LATEST,
            "version {version} is newer than {LATEST}, the last that can be read; write the file \
             with `--emit-bytecode-version={LATEST}`"
        );
        let length = memchr::memchr(0, cursor.rest()).unwrap_or(cursor.rest().len());
        let producer = &cursor.take(length as u64 + 1)?[..length];
        let mut sections = [None; section::COUNT];
        while !cursor.is_empty() {
            let (id, contents) = cursor.any_section()?;
            let Some(free @ None) = sections.get_mut(usize::from(id)) else {
                crate::bail!("section {id} is unknown, or stands twice");
            };
            *free = Some(contents);
        }
        Ok(Self { version, producer, sections })
    }
}

struct Strings<'a>(Vec<&'a [u8]>);

impl<'a> Strings<'a> {
    /// The lengths are listed last to first, and each includes a closing null.
    fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let lengths = cursor.list(Cursor::number)?;
        let string = |&length| match cursor.take(length)? {
            [text @ .., 0] => Ok(text),
            _ => Err(Error::new("a string does not end with a null")),
        };
        lengths.iter().rev().map(string).collect::<Result<_>>().map(Self)
    }

    fn get(&self, index: u64) -> Result<&'a [u8]> {
        item(&self.0, index, "string").copied()
    }
}
