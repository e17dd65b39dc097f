//! The `{-# .. #-}` section at the end of a file, in both directions.

use std::io::{self, Write};

use super::{CommaList, Parser, Printer};
use crate::data::attrs::StringAttr;
use crate::data::attrs::elements::hex;
use crate::data::diagnostic::Result;
use crate::data::resources::{Blob, ResourceValue, Resources};

const DIALECT_SECTION: &str = "dialect_resources";
const EXTERNAL_SECTION: &str = "external_resources";
/// A blob's text is `0x`, its alignment as four bytes in hexadecimal, and then its data.
const BLOB_HEADER: usize = "0x".len() + 2 * size_of::<u32>();

impl Parser<'_> {
    pub(super) fn file_metadata(&mut self) -> Result {
        // A blob that stays in the file keeps all of it alive, which pays only if most of it is blobs.
        self.shared_file = self.shared_file.filter(|file| self.rest().len() > file.len() / 2);
        self.each_in("{-#", "#-}", |p| {
            let group = if p.eat(DIALECT_SECTION) {
                Self::dialect_resources
            } else if p.eat(EXTERNAL_SECTION) {
                Self::external_resources
            } else {
                return Err(p.expected(format_args!("`{DIALECT_SECTION}` or `{EXTERNAL_SECTION}`")));
            };
            p.expect(":")?;
            p.each_in("{", "}", group)
        })
    }

    fn dialect_resources(&mut self) -> Result {
        if !self.eat("builtin") {
            return Err(self.expected("`builtin`, the only dialect that has resources"));
        }
        self.expect(":")?;
        self.each_in("{", "}", |p| {
            let name = p.resource_name()?;
            p.expect(":")?;
            p.context().resources().set(name, p.blob()?);
            Ok(())
        })
    }

    fn external_resources(&mut self) -> Result {
        let group = StringAttr::new(self.keyword()?);
        self.expect(":")?;
        self.each_in("{", "}", |p| {
            let key = p.keyword_or_string()?;
            p.expect(":")?;
            let value = if p.rest().starts_with(b"\"0x") {
                ResourceValue::Blob(p.blob()?)
            } else if let Some(bytes) = p.optional_string_bytes()? {
                ResourceValue::String(bytes.into_owned())
            } else {
                ResourceValue::Bool(p.attr_of::<bool>()?)
            };
            p.context().resources().add_external(group, key, value);
            Ok(())
        })
    }

    fn blob(&mut self) -> Result<Blob> {
        let start = self.position;
        let text = self.optional_raw_string()?.unwrap_or_default();
        let blob = text.split_at_checked(BLOB_HEADER).and_then(|(header, data)| {
            let alignment =
                u32::from_le_bytes(hex::decode(header.strip_prefix("0x")?)?.try_into().ok()?);
            Blob::from_hex(data, self.shared_file, alignment)
        });
        match blob {
            Some(blob) if blob.alignment().count_ones() <= 1 => Ok(blob),
            Some(blob) => Err(self.error_at(
                start,
                format_args!(
                    "a blob's alignment must be a power of two, but is {}",
                    blob.alignment()
                ),
            )),
            None => Err(self.error_at(
                start,
                "expected a blob: a string of `0x`, four bytes of alignment and the data, in hex",
            )),
        }
    }
}

/// Writes the blobs in `used` and all external resources, or nothing if there are none.
pub(super) fn write(
    out: &mut impl Write,
    settings: &Printer,
    resources: &Resources,
    used: &[StringAttr],
) -> io::Result<()> {
    let blobs =
        used.iter().filter_map(|&name| Some((name, ResourceValue::Blob(resources.blob(name)?))));
    let dialects = vec![(StringAttr::new("builtin"), blobs.collect())];
    let limit = settings.options().elide_resources_above.unwrap_or(u64::MAX);
    let mut sections =
        vec![(DIALECT_SECTION, dialects), (EXTERNAL_SECTION, resources.external_groups())];
    sections.retain_mut(|(_, groups)| {
        groups.retain_mut(|(_, entries)| {
            entries.retain(|(_, value)| text_length(value) as u64 <= limit);
            !entries.is_empty()
        });
        !groups.is_empty()
    });
    if sections.is_empty() {
        return Ok(());
    }
    write!(out, "\n{{-#")?;
    lines(out, 2, &sections, |out, (section, groups)| {
        write!(out, "{section}: {{")?;
        lines(out, 4, groups, |out, (group, entries)| {
            write!(out, "{}: {{", key_text(*group))?;
            lines(out, 6, entries, |out, (key, value)| write_entry(out, *key, value))?;
            write!(out, "\n    }}")
        })?;
        write!(out, "\n  }}")
    })?;
    write!(out, "\n#-}}\n")
}

/// Writes each item on an indented line of its own, with commas between them.
fn lines<W: Write, T>(
    out: &mut W,
    indent: usize,
    items: &[T],
    write: impl Fn(&mut W, &T) -> io::Result<()>,
) -> io::Result<()> {
    items.iter().enumerate().try_for_each(|(index, item)| {
        write!(out, "{}\n{:indent$}", if index > 0 { "," } else { "" }, "")?;
        write(out, item)
    })
}

fn key_text(key: StringAttr) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| Printer::display(f, |p| p.keyword_or_string(key)))
}

fn quoted(bytes: &[u8]) -> String {
    std::fmt::from_fn(|f| Printer::display(f, |p| p.string(bytes))).to_string()
}

fn text_length(value: &ResourceValue) -> usize {
    match value {
        ResourceValue::Bool(value) => value.to_string().len(),
        ResourceValue::String(bytes) => quoted(bytes).len(),
        ResourceValue::Blob(blob) => "\"\"".len() + BLOB_HEADER + 2 * blob.len(),
    }
}

fn write_entry(out: &mut impl Write, key: StringAttr, value: &ResourceValue) -> io::Result<()> {
    write!(out, "{}: ", key_text(key))?;
    match value {
        ResourceValue::Bool(value) => write!(out, "{value}"),
        ResourceValue::String(bytes) => write!(out, "{}", quoted(bytes)),
        ResourceValue::Blob(blob) => {
            write!(out, "\"0x")?;
            hex::write(out, &blob.alignment().to_le_bytes())?;
            blob.write_hex(out)?;
            write!(out, "\"")
        }
    }
}
