//! How MLIR lays out the properties of an op that ODS declares. There are no names, only an order:
//!
//! 1. the attributes, by name; before version 6 the segment sizes are among them;
//! 2. the `native` fields, as they are declared;
//! 3. from version 6 on, the segment sizes of the operands and then those of the results.

use super::format::since;
use crate::data::attrs::{Attr, DenseArrayAttr, StringAttr};
use crate::data::types::Type;
use crate::ir::op::OpDef;
use crate::ir::op::layout::{Property, Sizing};

/// How one property is stored.
#[derive(Clone, Copy)]
pub(super) enum Encoding {
    /// The index of an attribute.
    Attr,
    /// The same with a bit that says whether there is one.
    OptionalAttr,
    /// Plain data, after a byte that says whether there is any if the field is an `Option`.
    Native { kind: Native, is_optional: bool },
    /// The sizes of this many segments.
    Segments(usize),
}

/// What a `native` field holds.
#[derive(Clone, Copy)]
pub(super) enum Native {
    /// A byte, for `unit` or its absence.
    Flag,
    Bool,
    Integer,
    String,
    /// A count, and integers of this type.
    Integers(Type),
}

impl Encoding {
    fn native(property: &Property) -> Self {
        let accepts = |attr: Attr| (property.def.accepts)(attr);
        let kind = if property.is_unit {
            Native::Flag
        } else if accepts(Attr::of::<bool>(true)) && !accepts(Attr::of::<i64>(1)) {
            Native::Bool
        } else if accepts(StringAttr::new("text").into()) {
            Native::String
        } else if accepts(DenseArrayAttr::from_i64s(&[]).into()) {
            Native::Integers(Type::i64())
        } else if accepts(DenseArrayAttr::from_i32s(&[]).into()) {
            Native::Integers(Type::i32())
        } else {
            Native::Integer
        };
        Self::Native { kind, is_optional: property.def.is_optional && !property.is_unit }
    }
}

/// The slot of each property of `def` and how it is stored, in the order of a file.
pub(super) fn encodings(def: &OpDef, version: u64) -> Vec<(usize, Encoding)> {
    let (layout, mut last) = (def.layout(), Vec::new());
    for (slot, property) in layout.properties.iter().enumerate() {
        if property.def.is_native {
            last.push((slot, Encoding::native(property)));
        }
    }
    for (sizing, fields) in
        [(layout.operands, def.decl.operands), (layout.results, def.decl.results)]
    {
        if let Sizing::Stored(slot) = sizing
            && version >= since::NATIVE_SEGMENTS
        {
            last.push((slot, Encoding::Segments(fields.len())));
        }
    }
    let attribute = |&slot: &usize| {
        let def = layout.properties[slot].def;
        let may_be_absent = def.is_optional || def.default.is_some();
        (slot, if may_be_absent { Encoding::OptionalAttr } else { Encoding::Attr })
    };
    let first = layout.sorted.iter().filter(|&&slot| last.iter().all(|it| it.0 != slot));
    first.map(attribute).chain(last.iter().copied()).collect()
}
