//! Reads the blobs of the builtin dialect and the external resources into the context.

use super::cursor::Cursor;
use super::decoder::Decoder;
use super::dialects::Dialects;
use crate::bytecode::format::resource;
use crate::data::attrs::StringAttr;
use crate::data::diagnostic::{Error, Result};
use crate::data::file_bytes::FileBytes;
use crate::data::resources::{Blob, ResourceValue};
use crate::data::text::is_keyword;
use crate::ir::context::Context;
use crate::{bail, ensure};

pub(super) fn read<'a>(
    sizes: &mut Cursor<'a>,
    data: Cursor<'a>,
    file: &FileBytes,
    context: &Context,
    dialects: &Dialects<'a>,
    decoder: &mut Decoder<'a>,
) -> Result {
    // A blob that shares the file keeps all of it in memory.
    let shared = (data.rest().len() >= file.len() / 2).then_some(file);
    let (resources, mut reader) = (context.resources(), Reader { data, shared, decoder });
    for _ in 0..sizes.number()? {
        let group = StringAttr::new(reader.string(sizes)?);
        ensure!(is_keyword(group.as_str()), "a group of resources cannot be called {group}");
        for _ in 0..sizes.number()? {
            let (key, value) = reader.resource(sizes)?;
            let Some(value) = value else { bail!("the resource {key} has no value") };
            resources.add_external(group, key, value);
        }
    }
    while !sizes.is_empty() {
        let dialect = dialects.name(sizes.number()?)?;
        for _ in 0..sizes.number()? {
            ensure!(
                dialect == b"builtin",
                "the dialect `{}` has resources, but only those of `builtin` can be read",
                dialect.escape_ascii()
            );
            let (key, value) = reader.resource(sizes)?;
            let name = reader.decoder.fragments.resource(key)?;
            reader.decoder.resources.push(name);
            match value {
                None => {}
                Some(ResourceValue::Blob(blob)) => resources.set(name, blob),
                Some(_) => bail!("the resource {key} must be a blob"),
            }
        }
    }
    Ok(())
}

struct Reader<'r, 'a> {
    data: Cursor<'a>,
    /// The file, if blobs are to point into it.
    shared: Option<&'r FileBytes>,
    decoder: &'r mut Decoder<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn string(&mut self, cursor: &mut Cursor<'a>) -> Result<&'a [u8]> {
        let bytes = self.decoder.strings.get(cursor.number()?)?;
        self.decoder.entries.counted((bytes, bytes.len()))
    }

    /// A key and its value. A blob may be declared and have none.
    fn resource(&mut self, sizes: &mut Cursor<'a>) -> Result<(StringAttr, Option<ResourceValue>)> {
        let (key, size, kind) =
            (StringAttr::new(self.string(sizes)?), sizes.number()?, sizes.byte()?);
        let value = self.data.part(size)?.whole(|value| {
            Ok(Some(match kind {
                resource::BLOB if size == 0 => return Ok(None),
                resource::BLOB => ResourceValue::Blob(self.blob(value)?),
                resource::BOOL => ResourceValue::Bool(value.bool()?),
                resource::STRING => ResourceValue::String(self.string(value)?.to_vec()),
                _ => bail!("no kind of resource has the code {kind}"),
            }))
        })?;
        Ok((key, value))
    }

    fn blob(&self, cursor: &mut Cursor<'a>) -> Result<Blob> {
        let (alignment, length) = (cursor.number()?, cursor.number()?);
        cursor.align(alignment)?;
        let alignment =
            alignment.try_into().map_err(|_| Error::new("an alignment must be less than 2^32"))?;
        let (start, bytes) = (cursor.position(), cursor.take(length)?);
        Ok(match self.shared {
            Some(file) => Blob::within(file.clone(), start..cursor.position(), alignment),
            None => Blob::new(bytes.to_vec(), alignment),
        })
    }
}
