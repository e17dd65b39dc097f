//! Writes a file in one walk over the ops. Whatever they refer to gets the next index of its table
//! when it is first met.

mod buffer;
mod builtin;
mod entries;
mod names;
mod numbering;
mod ops;
mod properties;
mod resources;

use std::io::{self, Write};

use self::buffer::{Buffer, Put};
use self::entries::Entries;
use self::ops::Writer;
use super::format::{LATEST, MAGIC, section, since};
use crate::data::diagnostic::Result;
use crate::ensure;
use crate::ir::storage::Ir;

/// How to write bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BytecodeOptions {
    /// The version of the format, from 0 to 6. The default is the last.
    pub version: u64,
    /// Keeps the names of the blobs that `dense_resource` attributes use, but not their data.
    pub elide_resources: bool,
}

impl Default for BytecodeOptions {
    fn default() -> Self {
        Self { version: LATEST, elide_resources: false }
    }
}

/// An encoded file. It shares large constants and resource blobs with the IR, and copies them only
/// to the output.
pub struct Bytecode(Buffer);

impl Bytecode {
    /// The bytes that each file starts with, and no text does.
    pub const MAGIC: &[u8] = MAGIC;

    /// Writes the file to `out`.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.write_to(out)
    }

    /// The file.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.0.len());
        self.write_to(&mut bytes).expect("writing to memory cannot fail");
        bytes
    }
}

const PRODUCER: &str = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"));

/// The most bytes that are added to a file to bring it within the reader's limit.
const MOST_FILLER: usize = 1 << 30;

impl Ir {
    /// Encodes the IR, which must be valid, as MLIR bytecode. It needs the feature `bytecode`.
    ///
    /// It fails where the version cannot hold all of the IR.
    pub fn to_bytecode(&self, options: BytecodeOptions) -> Result<Bytecode> {
        let version = options.version;
        ensure!(version <= LATEST, "bytecode has the versions 0 to {LATEST}, but not {version}");
        let mut writer = Writer::new(self, Entries::new(self.context()), version);
        writer.root()?;
        let Writer { out: ops, mut entries, properties, .. } = writer;

        let (resource_sizes, resources, alignment) =
            resources::write(&mut entries, options.elide_resources)?;
        let dialects = entries.names.dialect_section(self.context(), version)?;
        let (least_length, strings) =
            (entries.expansion.least_length(), entries.names.string_section());
        let (entry_sizes, entries) = entries.into_sections();
        let mut sections = vec![
            (section::DIALECTS, dialects),
            (section::ENTRY_SIZES, entry_sizes.into()),
            (section::ENTRIES, entries),
            (section::IR, ops),
            (section::STRINGS, strings.into()),
            (section::RESOURCE_SIZES, resource_sizes.into()),
        ];
        if version >= since::PROPERTIES {
            sections.push((section::PROPERTIES, properties.into_section().into()));
        }

        // IR that repeats large attributes very often would look like an attack to the reader.
        let length = sections.iter().map(|it| it.1.len()).sum::<usize>() + resources.len();
        let filler = least_length.saturating_sub(length);
        ensure!(
            filler <= MOST_FILLER,
            "the attributes and types expand to too much to be read again"
        );
        let mut file = Buffer::from(MAGIC.to_vec());
        file.bytes.number(version);
        file.bytes.extend(PRODUCER.as_bytes());
        file.repeat(b' ', filler);
        file.bytes.push(0);
        sections.into_iter().for_each(|(id, contents)| file.section(id, contents, 1));
        file.section(section::RESOURCES, resources, alignment);
        Ok(Bytecode(file))
    }
}
