//! Writes the external resources, and the blobs that attributes name.

use super::buffer::{Buffer, Put};
use super::entries::Entries;
use super::names::BUILTIN;
use crate::bytecode::format::resource;
use crate::data::attrs::StringAttr;
use crate::data::diagnostic::Result;
use crate::data::resources::ResourceValue;
use crate::ensure;

/// The padding for a larger alignment would make a huge file of a short text.
const MOST_ALIGNMENT: u32 = 1 << 24;

/// Returns the section of the sizes, that of the data, and the alignment that the second needs.
pub(super) fn write(
    entries: &mut Entries<'_>,
    elide_blobs: bool,
) -> Result<(Vec<u8>, Buffer, usize)> {
    let (resources, used) =
        (entries.context.resources(), std::mem::take(&mut entries.resources.items));
    let mut out = Writer { entries, sizes: Vec::new(), data: Buffer::default(), alignment: 1 };
    let groups = resources.external_groups();
    out.sizes.count(groups.len());
    for (group, members) in groups {
        let group = out.string(group);
        out.sizes.number(group);
        out.sizes.count(members.len());
        members.into_iter().try_for_each(|(key, value)| out.resource(key, Some(value)))?;
    }
    if !used.is_empty() {
        out.sizes.number(BUILTIN);
        out.sizes.count(used.len());
    }
    for name in used {
        let blob = if elide_blobs { None } else { resources.blob(name) };
        out.resource(name, blob.map(ResourceValue::Blob))?;
    }
    Ok((out.sizes, out.data, out.alignment))
}

struct Writer<'w, 'a> {
    entries: &'w mut Entries<'a>,
    sizes: Vec<u8>,
    data: Buffer,
    alignment: usize,
}

impl Writer<'_, '_> {
    fn string(&mut self, string: StringAttr) -> u64 {
        self.entries.expansion.add(string.as_bytes().len());
        self.entries.names.strings.index(string.as_bytes())
    }

    fn resource(&mut self, key: StringAttr, value: Option<ResourceValue>) -> Result {
        let (name, start) = (self.string(key), self.data.len());
        let kind = match value {
            None => resource::BLOB,
            Some(ResourceValue::Blob(blob)) => {
                ensure!(
                    blob.alignment() <= MOST_ALIGNMENT,
                    "the blob {key} has an alignment above {} MiB, the most for bytecode",
                    MOST_ALIGNMENT >> 20
                );
                let alignment = blob.alignment().next_power_of_two() as usize;
                self.alignment = self.alignment.max(alignment);
                self.data.bytes.count(alignment);
                self.data.bytes.count(blob.bytes().len());
                self.data.align(alignment);
                self.data.share(blob);
                resource::BLOB
            }
            Some(ResourceValue::Bool(value)) => {
                self.data.bytes.push(value.into());
                resource::BOOL
            }
            Some(ResourceValue::String(bytes)) => {
                let index = self.string(StringAttr::new(bytes));
                self.data.bytes.number(index);
                resource::STRING
            }
        };
        self.sizes.number(name);
        self.sizes.count(self.data.len() - start);
        self.sizes.push(kind);
        Ok(())
    }
}
