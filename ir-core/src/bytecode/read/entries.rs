//! The table of attributes, locations and types.

use super::cursor::{Cursor, item};
use crate::bail;
use crate::bytecode::format::Expansion;
use crate::data::attrs::{Attr, StringAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::{Location, SourceFile};
use crate::data::param::SubElement;
use crate::data::text::{EXPANSION_ALLOWANCE, EXPANSION_FACTOR};
use crate::data::types::Type;

/// A value with its size, as [`Expansion`] counts it.
pub(super) type Measured<T> = (T, usize);

pub(super) struct Entries<'a> {
    /// The section of the entries.
    pub data: Cursor<'a>,
    /// The attributes and locations, and then the types.
    pub slots: Vec<Slot>,
    pub attr_count: usize,
    /// The entries that are no places. `None` until they are decoded.
    pub decoded: Vec<Option<Measured<SubElement>>>,
    pub expansion: Expansion,
    pub file_length: usize,
}

/// Where an entry is. Most are a place in a file, which one op uses, and are decoded only then.
#[derive(Clone, Copy)]
pub(super) struct Slot(usize);

impl Slot {
    /// A place, whose file, line and column are at this offset.
    pub fn place(offset: usize) -> Self {
        Self(offset << 1 | 1)
    }

    /// The entry at this index of [`Entries::decoded`].
    pub fn other(index: usize) -> Self {
        Self(index << 1)
    }

    /// `Ok` with the index, or `Err` with the offset of a place.
    #[inline]
    pub fn index(self) -> Result<usize, usize> {
        if self.0 & 1 == 0 { Ok(self.0 >> 1) } else { Err(self.0 >> 1) }
    }
}

/// The file of the last place that was read, after the index of its name.
pub(super) type LastFile = Option<(u64, Measured<SourceFile>)>;

impl<'a> Entries<'a> {
    /// Counts a reference, and gives what it refers to.
    #[inline]
    pub fn counted<T>(&self, (value, size): Measured<T>) -> Result<T> {
        let is_too_much =
            self.expansion.add(size) && self.expansion.least_length() > self.file_length;
        if is_too_much { Err(too_large()) } else { Ok(value) }
    }

    /// Checks the size of one entry, or of the attributes of one op.
    pub fn check_size(&self, size: usize) -> Result {
        if Expansion::least_length_for(size) > self.file_length { Err(too_large()) } else { Ok(()) }
    }

    #[inline]
    pub fn attr_slot(&self, index: u64) -> Result<Slot> {
        item(&self.slots[..self.attr_count], index, "attribute").copied()
    }

    #[inline]
    pub fn type_slot(&self, index: u64) -> Result<Slot> {
        item(&self.slots[self.attr_count..], index, "type").copied()
    }

    #[inline]
    fn decoded(&self, slot: Slot) -> Option<Measured<SubElement>> {
        self.decoded[slot.index().ok()?]
    }

    #[inline]
    pub fn ty(&self, index: u64) -> Result<Measured<Type>> {
        match self.decoded(self.type_slot(index)?) {
            Some((SubElement::Type(ty), size)) => Ok((ty, size)),
            _ => unreachable!("a type is decoded before it is asked for"),
        }
    }

    pub fn attr(&self, index: u64) -> Result<Measured<Attr>> {
        match self.decoded(self.attr_slot(index)?) {
            Some((SubElement::Attr(attr), size)) => Ok((attr, size)),
            _ => self.location(index, &mut None).map(|(location, size)| (location.into(), size)),
        }
    }

    /// A string that has no type.
    pub fn name(&self, index: u64) -> Result<Measured<StringAttr>> {
        if let Some((SubElement::Attr(attr), size)) = self.decoded(self.attr_slot(index)?)
            && let Some(name) = attr.cast::<StringAttr>().filter(|name| name.is_untyped())
        {
            return Ok((name, size));
        }
        bail!("attribute number {index} must be a string with no type")
    }

    #[inline]
    pub fn location(&self, index: u64, last_file: &mut LastFile) -> Result<Measured<Location>> {
        match self.attr_slot(index)?.index().map(|index| self.decoded[index]) {
            Ok(Some((SubElement::Location(location), size))) => Ok((location, size)),
            Ok(_) => bail!("attribute number {index} must be a location"),
            Err(offset) => {
                let mut entry = self.data.at(offset);
                Ok((self.place(&mut entry, last_file).map_err(|error| entry.locate(error))?, 1))
            }
        }
    }

    /// Takes a file, a line and a column.
    #[inline]
    pub fn place(&self, entry: &mut Cursor<'a>, last_file: &mut LastFile) -> Result<Location> {
        let index = entry.number()?;
        let file = match *last_file {
            Some((last, file)) if last == index => file,
            _ => {
                let (name, size) = self.name(index)?;
                last_file.insert((index, (SourceFile::new(name), size))).1
            }
        };
        Ok(self.counted(file)?.at(coordinate(entry)?, coordinate(entry)?))
    }
}

/// Takes a line or a column.
#[inline(always)]
pub(super) fn coordinate(entry: &mut Cursor<'_>) -> Result<u32> {
    entry.number()?.try_into().map_err(|_| Error::new("a line or column must be less than 2^32"))
}

#[cold]
fn too_large() -> Error {
    Error::new(format!(
        "attributes and types expand to too much here; the limit is {} MiB plus {EXPANSION_FACTOR} \
         times the size of the input",
        EXPANSION_ALLOWANCE >> 20
    ))
}
