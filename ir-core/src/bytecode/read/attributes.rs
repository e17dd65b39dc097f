//! Fills an op's fields from its attribute dictionary and its properties.

use super::File;
use super::cursor::{Cursor, item};
use super::entries::Measured;
use crate::bytecode::properties::{Encoding, Native, encodings};
use crate::data::attrs::{Attr, DenseArrayAttr, DictionaryAttr, IntegerAttr, StringAttr, UnitAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::op::OpState;
use crate::ir::op::layout::Property;
use crate::{bail, ensure};

/// The bytes of each set of properties.
pub(super) fn read_properties<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<Cursor<'a>>> {
    cursor.list(|cursor| cursor.number().and_then(|length| cursor.part(length)))
}

/// The indices of an op's name, of its dictionary and of its properties.
pub(super) type Key = (u64, Option<u64>, Option<u64>);

impl File<'_> {
    /// An op that has only its attributes.
    pub fn template(&self, (name, dictionary, properties): Key) -> Result<Measured<OpState>> {
        let name = item(&self.dialects.ops, name, "op name")?;
        let def = name.def(self.context)?;
        let mut fields = Fields { state: OpState::new(def), size: def.name().len(), file: self };
        if let Some(index) = properties {
            let bytes = *item(&self.properties, index, "set of properties")?;
            let advice = || {
                let producer =
                    self.producer[..self.producer.len().min(60)].trim_ascii().escape_ascii();
                format!(
                    "have `{producer}` write text, or bytecode with `--emit-bytecode-version=4`"
                )
            };
            if !name.was_registered {
                bytes.whole(|bytes| fields.named_properties(bytes))?;
            } else if def.decl.is_open {
                bail!(
                    "cannot decode the properties of `{def:?}` without its declaration; link its dialect, or {}",
                    advice()
                );
            } else {
                bytes.whole(|bytes| fields.declared_properties(bytes)).map_err(|error| {
                    let note = format!("these are the properties of `{def:?}`; if the writer declares that op otherwise, {}", advice());
                    error.note(Location::UNKNOWN, note)
                })?;
            }
        }
        dictionary.map_or(Ok(()), |index| fields.dictionary(index))?;
        Ok((fields.state, fields.size))
    }
}

/// An op's attributes, while they are read.
struct Fields<'f, 'a> {
    state: OpState,
    /// The sum of the sizes of the name and the attributes.
    size: usize,
    file: &'f File<'a>,
}

impl<'a> Fields<'_, 'a> {
    fn attr(&mut self, index: u64) -> Result<Attr> {
        let (attr, size) = self.file.entries.attr(index)?;
        self.size = self.size.saturating_add(size);
        self.file.entries.check_size(self.size).map(|()| attr)
    }

    /// Takes the dictionary at `index`.
    fn dictionary(&mut self, index: u64) -> Result {
        let dictionary = self.attr(index)?.cast::<DictionaryAttr>();
        self.add(dictionary.ok_or_else(|| Error::new("an op's attributes must be a dictionary"))?);
        Ok(())
    }

    /// Entries that the op declares become its properties, and the others are discardable.
    fn add(&mut self, dictionary: DictionaryAttr) {
        let layout = self.state.def.layout();
        let mut entries = dictionary.entries().to_vec();
        for entry in &mut entries {
            if let Some(slot) = layout.slot_of_former_name(entry.name.as_bytes()) {
                entry.name = layout.properties[slot].name;
            }
        }
        self.state.add_attrs(&entries);
    }

    /// Takes the properties of an op that the writer did not know, which are one attribute.
    fn named_properties(&mut self, cursor: &mut Cursor<'a>) -> Result {
        let properties = self.attr(cursor.number()?)?;
        match properties.cast::<DictionaryAttr>() {
            Some(dictionary) if !self.state.def.decl.is_open => self.add(dictionary),
            _ => self.state.add_properties(properties)?,
        }
        Ok(())
    }

    /// Takes the properties of an op that the writer knew, in the order of its declaration.
    fn declared_properties(&mut self, cursor: &mut Cursor<'a>) -> Result {
        let def = self.state.def;
        for (slot, encoding) in encodings(def, self.file.version) {
            let property = &def.layout().properties[slot];
            let value = match encoding {
                Encoding::Attr => Some(self.attr(cursor.number()?)?),
                Encoding::OptionalAttr => {
                    let (index, is_there) = cursor.flagged()?;
                    is_there.then(|| self.attr(index)).transpose()?
                }
                Encoding::Native { is_optional: true, .. } if !cursor.bool()? => None,
                Encoding::Native { kind, .. } => self.native(cursor, kind, property)?,
                Encoding::Segments(count) => Some(segments(cursor, count)?),
            };
            let Some(value) = value else { continue };
            let (name, describe) = (property.def.name, property.def.describe);
            ensure!((property.def.accepts)(value), "`{name}` must be {}", describe());
            self.state.slots[slot] = Some(value);
        }
        Ok(())
    }

    fn native(
        &mut self,
        cursor: &mut Cursor<'a>,
        kind: Native,
        property: &Property,
    ) -> Result<Option<Attr>> {
        Ok(Some(match kind {
            Native::Flag => return Ok(cursor.bool()?.then(|| UnitAttr::new().into())),
            Native::Bool => Attr::of::<bool>(cursor.bool()?),
            Native::Integer => {
                let value = cursor.number()?.cast_signed();
                let types = [64, 32, 16, 8].map(Type::integer).into_iter().chain([Type::index()]);
                let mut attrs = types.map(|ty| Attr::from(IntegerAttr::new(ty, value)));
                let Some(attr) = attrs.find(|&attr| (property.def.accepts)(attr)) else {
                    bail!("`{}` cannot be {value}", property.def.name);
                };
                attr
            }
            Native::String => {
                let bytes = self.file.strings.get(cursor.number()?)?;
                self.size = self.size.saturating_add(bytes.len());
                StringAttr::new(bytes).into()
            }
            Native::Integers(element) => {
                let numbers = cursor.list(|it| it.number().map(u64::cast_signed))?;
                self.size = self.size.saturating_add(numbers.len());
                match element == Type::i64() {
                    true => DenseArrayAttr::from_i64s(&numbers).into(),
                    false => Attr::of::<Vec<i32>>(
                        &numbers.iter().map(|&it| it as i32).collect::<Vec<_>>(),
                    ),
                }
            }
        }))
    }
}

/// Takes the sizes of `count` segments: the first few in order, or those that are not zero, each
/// with its index in its low bits.
fn segments(cursor: &mut Cursor<'_>, count: usize) -> Result<Attr> {
    let (listed, is_sparse) = cursor.flagged()?;
    let index_bits = if is_sparse && listed > 0 { cursor.number()? } else { 0 };
    ensure!(index_bits <= 8, "the index of a segment has at most 8 bits");
    let mut sizes = vec![0; count];
    for position in 0..listed {
        let number = cursor.number()?;
        let index = if is_sparse { number & ((1 << index_bits) - 1) } else { position };
        let (Some(slot), Ok(size)) =
            (sizes.get_mut(index as usize), i32::try_from(number >> index_bits))
        else {
            bail!("expected the sizes of {count} segments");
        };
        *slot = size;
    }
    Ok(Attr::of::<Vec<i32>>(&sizes))
}
