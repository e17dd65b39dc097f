//! Decodes the table of attributes, locations and types. An entry may refer to any other, earlier
//! or later, which is then decoded first.

use super::Strings;
use super::cursor::Cursor;
use super::dialects::Dialects;
use super::entries::{Entries, Measured, Slot};
use crate::bytecode::format::{Expansion, MAX_DEPTH, attr};
use crate::data::attrs::{AffineMapAttr, IntegerSetAttr, StringAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::param::SubElement;
use crate::data::text::{Fragments, Parser};
use crate::ir::context::Context;
use crate::{bail, ensure, stack};

pub(super) struct Decoder<'a> {
    pub entries: Entries<'a>,
    pub strings: &'a Strings<'a>,
    pub fragments: Fragments<'a>,
    /// The name in the context of each resource of the builtin dialect.
    pub resources: Vec<StringAttr>,
    /// For each of [`Entries::decoded`], its bytes until it is taken up.
    pending: Vec<Option<Pending<'a>>>,
    depth: usize,
}

struct Pending<'a> {
    bytes: Cursor<'a>,
    /// Its index among the attributes and types.
    number: u32,
    is_text: bool,
}

impl<'a> Decoder<'a> {
    /// Finds the entries in `data`, and decodes none yet.
    pub fn new(
        sizes: &mut Cursor<'a>,
        data: Cursor<'a>,
        context: &'a Context,
        strings: &'a Strings<'a>,
        dialects: &Dialects<'a>,
        file_length: usize,
    ) -> Result<Self> {
        let (attr_count, type_count) = (sizes.number()?, sizes.number()?);
        let count = attr_count.saturating_add(type_count);
        ensure!(
            count <= sizes.rest().len().min(u32::MAX as usize) as u64,
            "the table is too short for {count} attributes and types"
        );
        let (count, mut rest) = (count as usize, data);
        let (mut slots, mut pending) = (Vec::with_capacity(count), Vec::new());
        while !sizes.is_empty() {
            let dialect = dialects.name(sizes.number()?)?;
            for _ in 0..sizes.number()? {
                let (size, is_binary) = sizes.flagged()?;
                ensure!(
                    !is_binary || dialect == b"builtin",
                    "the dialect `{}` has a binary encoding of its own for attributes or types, which \
                     only its C++ can read; convert the file to text with the tool that wrote it",
                    dialect.escape_ascii()
                );
                let (bytes, number) = (rest.part(size)?, slots.len() as u32);
                let mut body = bytes;
                if is_binary && u64::from(number) < attr_count && body.number()? == attr::FILE_PLACE
                {
                    slots.push(Slot::place(body.position()));
                } else {
                    slots.push(Slot::other(pending.len()));
                    pending.push(Some(Pending { bytes, number, is_text: !is_binary }));
                }
            }
        }
        ensure!(
            slots.len() == count,
            "expected {count} attributes and types, but found {}",
            slots.len()
        );
        let (attr_count, expansion) = (attr_count as usize, Expansion::default());
        let decoded = vec![None; pending.len()];
        Ok(Self {
            entries: Entries { data, slots, attr_count, decoded, expansion, file_length },
            strings,
            fragments: Fragments::new(context, file_length),
            resources: Vec::new(),
            pending,
            depth: 0,
        })
    }

    pub fn decode_all(mut self) -> Result<Entries<'a>> {
        (0..self.pending.len()).try_for_each(|index| self.decode(index))?;
        Ok(self.entries)
    }

    /// The table, in which the attribute or location at `index` can then be asked for.
    pub fn with_attr(&mut self, index: u64) -> Result<&Entries<'a>> {
        let mut slot = self.entries.attr_slot(index)?;
        // Of a place, only the name of the file has to be decoded.
        if let Err(offset) = slot.index() {
            slot = self.entries.attr_slot(self.entries.data.at(offset).number()?)?;
        }
        self.with(slot)
    }

    /// The table, in which the type at `index` can then be asked for.
    pub fn with_type(&mut self, index: u64) -> Result<&Entries<'a>> {
        self.with(self.entries.type_slot(index)?)
    }

    fn with(&mut self, slot: Slot) -> Result<&Entries<'a>> {
        slot.index().map_or(Ok(()), |index| self.decode(index)).map(|()| &self.entries)
    }

    fn decode(&mut self, index: usize) -> Result {
        if self.entries.decoded[index].is_some() {
            return Ok(());
        }
        let Some(Pending { bytes, number, is_text }) = self.pending[index].take() else {
            bail!("an attribute or type contains itself");
        };
        // An attribute that only wraps a type is an entry, but no level.
        if self.depth > 2 * MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let is_type = number as usize >= self.entries.attr_count;
        let decoded = bytes.whole(|entry| {
            let decoded = stack::grow(|| match (is_text, is_type) {
                (true, _) => self.text(entry, is_type),
                (false, true) => self.builtin_type(entry),
                (false, false) => self.builtin_attr(entry, number),
            })?;
            if decoded.0.depth() as usize > MAX_DEPTH { Err(too_deep()) } else { Ok(decoded) }
        })?;
        self.depth -= 1;
        self.entries.decoded[index] = Some(decoded);
        Ok(())
    }

    fn text(&mut self, entry: &mut Cursor<'a>, is_type: bool) -> Result<Measured<SubElement>> {
        let bytes = entry.rest();
        let Some(Ok(text)) = bytes.strip_suffix(&[0]).map(str::from_utf8) else {
            bail!("expected UTF-8 text that ends with a null");
        };
        let parse = |p: &mut Parser<'a>| match is_type {
            true => p.ty().map(SubElement::from),
            false => p.attr().map(SubElement::from),
        };
        let element = self.fragments.parse(text, parse).map_err(|error| {
            error.prefixed(format_args!("in `{:.200}`: ", text.escape_debug().to_string()))
        })?;
        entry.take(bytes.len() as u64)?;
        // Maps and sets are printed as aliases.
        let is_alias = matches!(element, SubElement::Attr(it) if it.is::<AffineMapAttr>() || it.is::<IntegerSetAttr>());
        Ok((element, if is_alias { 1 } else { bytes.len() }))
    }
}

fn too_deep() -> Error {
    Error::new(format!("nesting is limited to {} levels", stack::MAX_DEPTH))
}
