//! A list of constants and values that an op keeps in two fields.

use crate::data::attrs::{Attr, IntegerAttr};
use crate::data::diagnostic::Result;
use crate::data::types::DYNAMIC;
use crate::ensure;
use crate::ir::op::field::Parts;
use crate::ir::op::{AttrField, Mixed, OperandField};
use crate::ir::storage::{Ir, Op};

/// The key of a `Vec<Mixed>` field: an attribute of constants, and the operands that its [`DYNAMIC`]
/// entries stand for.
#[derive(Clone, Copy)]
pub struct MixedField {
    /// The operands.
    pub values: OperandField,
    /// The attribute.
    pub statics: AttrField<Vec<i64>>,
}

impl MixedField {
    /// The list that these two fields hold.
    pub const fn new(values: OperandField, statics: AttrField<Vec<i64>>) -> Self {
        Self { values, statics }
    }

    /// The constants, with [`DYNAMIC`] in the place of each value.
    pub fn statics(self, op: Op, ir: &Ir) -> &'static [i64] {
        self.statics.value(op, ir)
    }

    /// The whole list.
    pub fn get(self, op: Op, ir: &Ir) -> Vec<Mixed> {
        Mixed::join(self.statics(op, ir), self.values.values(op, ir))
    }

    /// Replaces the list.
    pub fn set(self, op: Op, ir: &mut Ir, list: &[Mixed]) {
        let (statics, values) = Mixed::split(list);
        self.values.set(op, ir, &values);
        self.statics.set(op, ir, Some(&statics));
    }

    /// Checks that the list has `length` entries, and a value for each dynamic one.
    pub fn verify(self, op: Op, ir: &Ir, length: usize) -> Result {
        self.checked(&op.parts(ir), length).map(drop)
    }

    /// The constants, if the list is as [`verify`](Self::verify) demands.
    #[inline]
    pub(crate) fn checked(self, op: &Parts<'_>, length: usize) -> Result<&'static [i64]> {
        let (statics, found) = (self.statics_in(op), op.values(self.values.into()).len());
        let name = || op.def.decl.operands[usize::from(self.values.0)].name;
        ensure!(
            statics.len() == length,
            "`{}` must have length {length}, found {}",
            name(),
            statics.len()
        );
        let dynamic = statics.iter().filter(|&&entry| entry == DYNAMIC).count();
        ensure!(
            dynamic == found,
            "has {dynamic} dynamic entries in `{}`, but {found} values",
            name()
        );
        Ok(statics)
    }

    #[inline]
    pub(crate) fn statics_in(self, op: &Parts<'_>) -> &'static [i64] {
        let slot = self.statics.index();
        let stored = op.slots[slot].or_else(|| op.layout.properties[slot].default);
        stored.and_then(Attr::cast::<Vec<i64>>).unwrap_or_default()
    }
}

impl Mixed {
    /// The integer that this is written as; [`DYNAMIC`] for any value, even of a constant op.
    pub fn to_static(self) -> i64 {
        match self {
            Self::Attr(attr) => {
                attr.cast::<IntegerAttr>().and_then(|it| it.to_i64()).unwrap_or(DYNAMIC)
            }
            Self::Value(_) => DYNAMIC,
        }
    }

    /// Whether both are one value or one integer.
    pub fn is_same(self, ir: &Ir, other: Self) -> bool {
        self == other || self.constant_int(ir).is_some_and(|it| other.constant_int(ir) == Some(it))
    }

    /// Puts the integer in the place of each value in `list` that is a constant of at least `least`,
    /// and tells whether there was one.
    pub fn inline_constants(ir: &Ir, list: &mut [Self], least: i64) -> bool {
        let mut changed = false;
        for entry in list {
            let constant = entry.as_value().and_then(|value| value.constant_int(ir));
            if let Some(number) = constant.filter(|&it| it >= least && it != DYNAMIC) {
                (*entry, changed) = (Self::index(number), true);
            }
        }
        changed
    }
}
