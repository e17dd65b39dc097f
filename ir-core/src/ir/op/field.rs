//! Typed keys for an op's fields. `#[op]` declares one constant for each field, and its accessors
//! call the methods here.
//!
//! The getters rely on the declared counts and constraints, which parsing and verifying check
//! before any other code sees an op. They panic on an op that was built or changed to break them.

use std::marker::PhantomData;
use std::ops::Range;

use super::def::{Arity, OpDecl, ValueDef};
use super::layout::{Layout, Sizing, long_segment, range_beside, sizes, sizes_attr};
use crate::data::attrs::{Attr, AttrKind, FlatSymbolRef, SymbolRefAttr, stored};
use crate::data::constraint::TypeConstraint;
use crate::ir::op::OpDef;
use crate::ir::storage::{Block, Ir, Op, OpView, Region, Value};

/// An operand field, by its index among the operand fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperandField(pub u8);

/// A result field, by its index among the result fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResultField(pub u8);

/// A region field, by its index among the region fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionField(pub u8);

/// A successor field, by its index among the successor fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SuccessorField(pub u8);

/// A field of a region's arguments, by its index among the argument fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArgumentField(pub u8);

/// An attribute field of kind `K`.
pub struct AttrField<K: ?Sized>(u8, PhantomData<fn() -> Box<K>>);

/// What `type(..)` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeField {
    /// One operand field.
    Operand(OperandField),
    /// One result field.
    Result(ResultField),
    /// All operands.
    Operands,
    /// All results.
    Results,
}

impl From<OperandField> for TypeField {
    fn from(field: OperandField) -> Self {
        Self::Operand(field)
    }
}

impl From<ResultField> for TypeField {
    fn from(field: ResultField) -> Self {
        Self::Result(field)
    }
}

/// An op's kind, values and properties.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub def: &'static OpDef,
    pub layout: &'static Layout,
    pub operands: &'a [Value],
    pub results: &'a [Value],
    pub slots: &'a [Option<Attr>],
}

impl<'a> Parts<'a> {
    /// The list that `field` is in, and where in it.
    #[inline(always)]
    pub fn locate(&self, field: TypeField) -> (&'a [Value], Range<usize>) {
        let (layout, decl) = (self.layout, &self.def.decl);
        let (all, sizing, fields, index) = match field {
            TypeField::Operand(it) => (self.operands, layout.operands, decl.operands, it.0),
            TypeField::Result(it) => (self.results, layout.results, decl.results, it.0),
            TypeField::Operands => return (self.operands, 0..self.operands.len()),
            TypeField::Results => return (self.results, 0..self.results.len()),
        };
        (all, sizing.range(fields, index.into(), all.len(), self.slots))
    }

    #[inline(always)]
    pub fn values(&self, field: TypeField) -> &'a [Value] {
        let (all, range) = self.locate(field);
        all.get(range).unwrap_or_default()
    }

    /// The constants of a `Vec<Mixed>` field.
    #[inline]
    pub fn statics(&self, field: &ValueDef) -> Option<&'static [i64]> {
        self.slots[usize::from(field.statics?)]?.cast::<Vec<i64>>()
    }
}

impl TypeField {
    /// The values whose types it names.
    pub fn values(self, op: Op, ir: &Ir) -> &[Value] {
        op.parts(ir).values(self)
    }

    pub(crate) fn def(self, def: &OpDef) -> Option<&'static ValueDef> {
        self.in_decl(&def.decl)
    }

    pub(crate) fn in_decl(self, decl: &OpDecl) -> Option<&'static ValueDef> {
        match self {
            Self::Operand(field) => Some(&decl.operands[usize::from(field.0)]),
            Self::Result(field) => Some(&decl.results[usize::from(field.0)]),
            Self::Operands | Self::Results => None,
        }
    }
}

#[cold]
#[track_caller]
pub(super) fn malformed(op: Op, ir: &Ir, field: &str) -> ! {
    panic!("`{field}` of this `{}` is not as declared; verify the op to learn more", op.name(ir))
}

macro_rules! value_getters {
    ($field:ident, $all:ident) => {
        impl $field {
            #[doc = concat!("Where the field's values are among the op's ", stringify!($all), ".")]
            pub fn range(self, op: Op, ir: &Ir) -> Range<usize> {
                self.locate(op.view(ir)).1
            }

            /// The field's values.
            pub fn values(self, op: Op, ir: &Ir) -> &[Value] {
                self.among(op.view(ir))
            }

            #[inline(always)]
            pub(crate) fn among(self, op: OpView<'_>) -> &[Value] {
                let (all, range) = self.locate(op);
                all.get(range).unwrap_or_default()
            }

            /// As [`Parts::locate`], but looks up no more than it needs.
            #[inline(always)]
            fn locate(self, op: OpView<'_>) -> (&[Value], Range<usize>) {
                let (all, sizing) = (op.$all(), op.layout().$all);
                let slots = if let Sizing::Stored(_) = sizing { op.slots() } else { &[] };
                (all, sizing.range(op.def().decl.$all, self.0.into(), all.len(), slots))
            }

            #[doc = concat!("The field that has the value at `index` among the op's ", stringify!($all), ",")]
            /// with its declaration.
            pub fn holding(op: Op, ir: &Ir, index: usize) -> Option<(Self, &'static ValueDef)> {
                let parts = op.parts(ir);
                let mut fields = (0..).map(Self).zip(parts.def.decl.$all);
                fields.find(|&(field, _)| parts.locate(field.into()).1.contains(&index))
            }

            /// The value of an optional field.
            #[inline]
            pub fn optional(self, op: Op, ir: &Ir) -> Option<Value> {
                self.values(op, ir).first().copied()
            }

            /// The value of a single field.
            #[inline]
            pub fn single(self, op: Op, ir: &Ir) -> Value {
                self.optional(op, ir).unwrap_or_else(|| self.malformed(op, ir))
            }

            /// The type of a single field, whose constraint is `C`.
            #[inline]
            pub fn ty<C: TypeConstraint + ?Sized>(self, op: Op, ir: &Ir) -> C::Handle {
                C::check(self.single(op, ir).ty(ir)).unwrap_or_else(|| self.malformed(op, ir))
            }

            fn malformed(self, op: Op, ir: &Ir) -> ! {
                malformed(op, ir, op.def(ir).decl.$all[usize::from(self.0)].name)
            }
        }
    };
}

value_getters!(OperandField, operands);
value_getters!(ResultField, results);

impl OperandField {
    /// The index of the field's first value among the op's operands.
    pub fn index(self, op: Op, ir: &Ir) -> usize {
        self.range(op, ir).start
    }

    /// The inner lists of a `Vec<Vec<_>>` field.
    pub fn groups(self, op: Op, ir: &Ir) -> Vec<&[Value]> {
        let mut rest = self.values(op, ir);
        let next = |&size: &i32| rest.split_off(..size as usize).unwrap_or_default();
        self.group_sizes(op, ir).iter().map(next).collect()
    }

    /// Where the inner list at `index` is among the op's operands.
    pub(crate) fn group_range(self, op: Op, ir: &Ir, index: usize) -> Range<usize> {
        let start = self.range(op, ir).start;
        let inner = long_segment(self.group_sizes(op, ir), index);
        start + inner.start..start + inner.end
    }

    pub(crate) fn group_sizes(self, op: Op, ir: &Ir) -> &'static [i32] {
        self.group_slot(op.def(ir)).map_or(&[], |slot| sizes(op.slots(ir)[slot]))
    }

    pub(crate) fn group_slot(self, def: &OpDef) -> Option<usize> {
        match def.decl.operands[usize::from(self.0)].arity {
            Arity::Nested(slot) => Some(slot.into()),
            _ => None,
        }
    }

    /// Replaces the field's values, and keeps the segment sizes.
    pub fn set(self, op: Op, ir: &mut Ir, values: &[Value]) {
        let range = self.range(op, ir);
        if let (Sizing::Stored(slot), true) = (op.layout(ir).operands, range.len() != values.len())
        {
            let old = sizes(op.slots(ir)[slot]).iter().enumerate();
            let new = |(at, &size)| if at == self.0.into() { values.len() } else { size as usize };
            op.set_slot(ir, slot, Some(sizes_attr(old.map(new))));
        }
        op.splice_operands(ir, range, values);
    }

    /// Replaces the inner lists of a `Vec<Vec<_>>` field.
    pub fn set_groups(self, op: Op, ir: &mut Ir, groups: &[&[Value]]) {
        self.set(op, ir, &groups.concat());
        if let Some(slot) = self.group_slot(op.def(ir)) {
            op.set_slot(ir, slot, Some(sizes_attr(groups.iter().map(|group| group.len()))));
        }
    }
}

impl<K: ?Sized> Clone for AttrField<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: ?Sized> Copy for AttrField<K> {}

impl<K: ?Sized> AttrField<K> {
    /// The field at `index` among the attribute fields.
    pub const fn new(index: u8) -> Self {
        Self(index, PhantomData)
    }

    /// Its index among the attribute fields.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The stored attribute.
    #[inline]
    pub fn attr(self, op: Op, ir: &Ir) -> Option<Attr> {
        op.slots(ir)[self.index()]
    }
}

impl<K: AttrKind + ?Sized> AttrField<K> {
    /// The value, or else the default, of a field that has one or the other.
    #[inline]
    pub fn value(self, op: Op, ir: &Ir) -> K::Value<'static> {
        let value = attr_or_default(op, ir, self.index()).and_then(K::unwrap);
        let name = || op.def(ir).decl.attrs[self.index()].name;
        value.or(K::WHEN_ABSENT).unwrap_or_else(|| malformed(op, ir, name()))
    }

    /// The value, if one is stored.
    #[inline]
    pub fn optional(self, op: Op, ir: &Ir) -> Option<K::Value<'static>> {
        self.attr(op, ir).and_then(K::unwrap)
    }

    /// Stores a value, or removes it.
    pub fn set(self, op: Op, ir: &mut Ir, value: Option<K::Value<'_>>) {
        op.set_slot(ir, self.index(), value.and_then(stored::<K>));
    }
}

fn attr_or_default(op: Op, ir: &Ir, slot: usize) -> Option<Attr> {
    let op = op.view(ir);
    op.slots()[slot].or_else(|| op.layout().properties[slot].default)
}

impl AttrField<FlatSymbolRef> {
    /// The reference as it is stored, which costs less than making one from the name.
    pub fn reference(self, op: Op, ir: &Ir) -> SymbolRefAttr {
        AttrField::<SymbolRefAttr>::new(self.0).value(op, ir)
    }
}

/// The range of the field at `index`, where the one field of varying length takes what is left.
#[inline]
pub(crate) fn range_among(
    mut varies: impl ExactSizeIterator<Item = bool>,
    index: usize,
    count: usize,
) -> Range<usize> {
    let fields = varies.len();
    range_beside(varies.position(|varies| varies).unwrap_or(fields), fields, index, count)
}

impl RegionField {
    /// The field's regions.
    pub fn regions(self, op: Op, ir: &Ir) -> &[Region] {
        self.among(op.view(ir))
    }

    #[inline(always)]
    pub(crate) fn among(self, op: OpView<'_>) -> &[Region] {
        let (index, all) = (usize::from(self.0), op.regions());
        let varies = op.def().decl.regions.iter().map(|field| field.arity == Arity::Variadic);
        let range = match op.layout().has_variadic_regions {
            true => range_among(varies, index, all.len()),
            false => index..index + 1,
        };
        all.get(range).unwrap_or_default()
    }

    /// The region of a single or optional field. An optional one may have no block.
    pub fn single(self, op: Op, ir: &Ir) -> Region {
        let name = || op.def(ir).decl.regions[usize::from(self.0)].name;
        *self.regions(op, ir).first().unwrap_or_else(|| malformed(op, ir, name()))
    }
}

impl SuccessorField {
    /// Where the field's blocks are among the op's successors.
    #[inline]
    pub fn range(self, op: Op, ir: &Ir) -> Range<usize> {
        self.range_in(op.view(ir))
    }

    #[inline(always)]
    fn range_in(self, op: OpView<'_>) -> Range<usize> {
        let varies = op.def().decl.successors.iter().map(|field| field.arity != Arity::Single);
        range_among(varies, self.0.into(), op.successors().len())
    }

    #[inline(always)]
    pub(crate) fn among(self, op: OpView<'_>) -> &[Block] {
        op.successors().get(self.range_in(op)).unwrap_or_default()
    }

    /// The field's blocks.
    pub fn blocks(self, op: Op, ir: &Ir) -> &[Block] {
        self.among(op.view(ir))
    }

    /// The block of a single field.
    pub fn single(self, op: Op, ir: &Ir) -> Block {
        let name = || op.def(ir).decl.successors[usize::from(self.0)].name;
        *self.blocks(op, ir).first().unwrap_or_else(|| malformed(op, ir, name()))
    }
}
