//! Writes the attributes of an op.
//!
//! MLIR takes a declared attribute from an op's dictionary as well as from its properties. In the
//! dictionary it has its name, so the file stays readable when the op's declaration changes, and by
//! a tool that does not have the declaration. So that is where they go, unless the op has a `native`
//! field that is set, which MLIR reads only from the properties.

use super::buffer::Put;
use super::entries::Entries;
use super::names::Table;
use crate::bytecode::format::since;
use crate::bytecode::properties::{Encoding, Native, encodings};
use crate::data::attrs::{Attr, DictionaryAttr, IntegerAttr, NamedAttr, StringAttr};
use crate::data::diagnostic::{Error, Result};
use crate::ir::op::layout::sizes;
use crate::ir::storage::{Ir, Op};
use crate::{bail, ensure};

/// The sets of properties.
#[derive(Default)]
pub(super) struct Properties(Table<Vec<u8>>);

/// What all ops with one name and the same attributes share.
#[derive(Clone, Copy)]
pub(super) struct Template {
    pub name: u64,
    pub dictionary: Option<u64>,
    pub properties: Option<u64>,
    /// The sum of the sizes of the name and the attributes.
    pub size: usize,
}

impl Properties {
    pub fn template(
        &mut self,
        op: Op,
        ir: &Ir,
        entries: &mut Entries<'_>,
        version: u64,
    ) -> Result<Template> {
        let (def, layout) = (op.def(ir), op.layout(ir));
        let mut out = Fields { bytes: Vec::new(), size: def.name().len(), entries };
        let mut named = op.discardable_attrs(ir).to_vec();
        let slots = || layout.properties.iter().zip(op.slots(ir)).zip(&layout.default_slots);
        let native =
            slots().find(|((property, value), default)| property.def.is_native && value != default);
        if let Some(((property, _), _)) = native {
            let name = property.def.name;
            ensure!(
                version >= since::PROPERTIES,
                "needs bytecode version {} or later for `{name}`",
                since::PROPERTIES
            );
            out.declared(op, ir, version)?;
        } else {
            let attrs = slots().filter(|((property, _), _)| !property.def.is_native);
            named.extend(attrs.filter_map(|((it, value), _)| {
                Some(NamedAttr { name: it.name, value: (*value)? })
            }));
        }
        match op.open_properties(ir) {
            None => {}
            Some(properties) if version >= since::PROPERTIES => {
                let index = out.attr(properties);
                out.bytes.number(index);
            }
            Some(properties) => match properties.cast::<DictionaryAttr>() {
                Some(dictionary) => named.extend(dictionary.iter()),
                None => bail!(
                    "needs bytecode version {} or later for its properties",
                    since::PROPERTIES
                ),
            },
        }
        let dictionary = DictionaryAttr::new(&named);
        ensure!(
            dictionary.len() == named.len(),
            "has a property and an attribute of one name, which bytecode version {version} cannot tell apart"
        );
        Ok(Template {
            name: out.entries.names.ops.index(def),
            dictionary: (!named.is_empty()).then(|| out.attr(dictionary.into())),
            properties: (!out.bytes.is_empty()).then(|| self.0.index(out.bytes)),
            size: out.size,
        })
    }

    pub fn into_section(self) -> Vec<u8> {
        let mut out = Vec::new();
        out.count(self.0.items.len());
        for bytes in self.0.items {
            out.count(bytes.len());
            out.extend(bytes);
        }
        out
    }
}

struct Fields<'f, 'a> {
    bytes: Vec<u8>,
    size: usize,
    entries: &'f mut Entries<'a>,
}

impl Fields<'_, '_> {
    fn attr(&mut self, attr: Attr) -> u64 {
        let reference = self.entries.refer(attr.into());
        self.size = self.size.saturating_add(reference.size);
        reference.index
    }

    /// Writes the properties in the order of the op's declaration.
    fn declared(&mut self, op: Op, ir: &Ir, version: u64) -> Result {
        for (slot, encoding) in encodings(op.def(ir), version) {
            let (value, name) = (op.slots(ir)[slot], op.layout(ir).properties[slot].def.name);
            let wrong = || Error::new(format!("has no value for `{name}` that bytecode can hold"));
            match encoding {
                Encoding::Attr => {
                    let index = self.attr(value.ok_or_else(wrong)?);
                    self.bytes.number(index);
                }
                Encoding::OptionalAttr => {
                    let index = value.map_or(0, |attr| self.attr(attr));
                    self.bytes.flagged(index, value.is_some());
                }
                Encoding::Native { kind, is_optional } => {
                    self.bytes.extend(is_optional.then_some(u8::from(value.is_some())));
                    if value.is_some() || !is_optional {
                        self.native(kind, value).ok_or_else(wrong)?;
                    }
                }
                Encoding::Segments(_) => {
                    self.bytes.flagged(sizes(value).len() as u64, false);
                    sizes(value).iter().for_each(|&size| self.bytes.count(size as usize));
                }
            }
        }
        Ok(())
    }

    /// `None` if `value` is not of that kind.
    fn native(&mut self, kind: Native, value: Option<Attr>) -> Option<()> {
        match kind {
            Native::Flag => {
                self.bytes.push(value.is_some_and(|it| it.cast::<bool>() != Some(false)).into())
            }
            Native::Bool => self.bytes.push(value?.cast::<bool>()?.into()),
            Native::Integer => self.bytes.number(value?.cast::<IntegerAttr>()?.to_u64()?),
            Native::String => {
                let bytes = value?.cast::<StringAttr>()?.as_bytes();
                self.size = self.size.saturating_add(bytes.len());
                self.bytes.number(self.entries.names.strings.index(bytes));
            }
            Native::Integers(_) => {
                let narrow =
                    || Some(value?.cast::<Vec<i32>>()?.iter().map(|&it| it.into()).collect());
                let numbers = value?.cast::<Vec<i64>>().map(<[i64]>::to_vec).or_else(narrow)?;
                self.size = self.size.saturating_add(numbers.len());
                self.bytes.count(numbers.len());
                numbers.iter().for_each(|number| self.bytes.number(number.cast_unsigned()));
            }
        }
        Some(())
    }
}
