//! Families of ops: what `#[family]` declares.
//!
//! A member has all the fields of its family, side by side and in their order. So the family's
//! handle finds a field by adding the position of the first one, which the member's declaration has.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::def::{IR_CORE_OPS, OpDecl, OpDef};
use super::field::{ArgumentField, AttrField, OperandField, RegionField};
use super::field::{ResultField, SuccessorField};
use super::layout::Layout;
use super::{AsOp, MixedField, OpClass};
use crate::data::diagnostic::{Error, Result};
use crate::ir::storage::{Ir, Op};

/// The handle of any op of one family. `#[family]` implements it.
pub trait Family: OpClass + AsOp {
    /// The family.
    const DEF: &'static FamilyDef;

    /// What a member inherits where it says nothing itself.
    #[doc(hidden)]
    const DEFAULTS: OpDecl;

    /// `op` as a member. It fails for an op that lists the family among its traits.
    #[doc(hidden)]
    fn member(op: Op, ir: &Ir) -> Result<Self> {
        let name = Self::DEF.name;
        let error = || Error::new(format!("lists `{name}` as a trait; write `family = {name}`"));
        op.cast(ir).ok_or_else(error)
    }

    /// The key that this op has for the family's `field`.
    #[inline]
    fn key<K: FieldKey>(self, ir: &Ir, field: K) -> K {
        let first = Self::DEF.position_in(self.op().layout(ir));
        field.after(first.expect("the op is a member of the family"))
    }
}

/// A family of ops. Its address is its identity.
pub struct FamilyDef {
    /// The name of its struct.
    pub name: &'static str,
    /// The families that all its members are in too.
    families: &'static [Membership],
}

/// A family of an op, and how many of the op's fields stand before those of the family.
#[derive(Clone, Copy)]
pub struct Membership(pub &'static FamilyDef, pub FieldCounts);

/// A number of operand, result, attribute, region, successor and argument fields.
pub type FieldCounts = [u8; 6];

impl FamilyDef {
    /// A family that has the fields of `families` among its own.
    pub const fn new(name: &'static str, families: &'static [Membership]) -> Self {
        Self { name, families }
    }

    /// Whether ops of the kind `def` are in this family.
    #[inline]
    pub fn includes(&self, def: &OpDef) -> bool {
        self.position_in(def.layout()).is_some()
    }

    /// The linked ops of this family, in no particular order.
    pub fn members(&self) -> &[&'static OpDef] {
        static MEMBERS: LazyLock<FxHashMap<usize, Vec<&OpDef>>> = LazyLock::new(|| {
            let (mut members, mut pending) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
            for &def in IR_CORE_OPS {
                pending.extend(def.decl.families);
                while let Some(&Membership(family, _)) = pending.pop() {
                    let list = members.entry(std::ptr::from_ref(family).addr()).or_default();
                    list.extend((list.last() != Some(&def)).then_some(def));
                    pending.extend(family.families);
                }
            }
            members
        });
        MEMBERS.get(&std::ptr::from_ref(self).addr()).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn position_in(&self, layout: &Layout) -> Option<FieldCounts> {
        layout.families.iter().find(|it| std::ptr::eq(it.0, self)).map(|it| it.1)
    }
}

impl Membership {
    /// `families`, each followed by those that it is in.
    pub(super) fn closure(families: &[Self]) -> Vec<Self> {
        let mut all = Vec::new();
        for &Self(family, outer) in families {
            let shifted =
                |Self(it, inner)| Self(it, std::array::from_fn(|role| outer[role] + inner[role]));
            all.push(Self(family, outer));
            all.extend(Self::closure(family.families).into_iter().map(shifted));
        }
        all
    }
}

/// The key of a field of any role.
pub trait FieldKey: Copy {
    /// The key of this field once that many others are put before it.
    #[must_use]
    fn after(self, counts: FieldCounts) -> Self;
}

macro_rules! field_keys {
    ($($key:ident: $role:literal),*) => {$(
        impl FieldKey for $key {
            #[inline]
            fn after(self, counts: FieldCounts) -> Self {
                Self(self.0 + counts[$role])
            }
        }
    )*};
}

field_keys!(OperandField: 0, ResultField: 1, RegionField: 3, SuccessorField: 4, ArgumentField: 5);

impl<K: ?Sized> FieldKey for AttrField<K> {
    #[inline]
    fn after(self, counts: FieldCounts) -> Self {
        Self::new(self.index() as u8 + counts[2])
    }
}

impl FieldKey for MixedField {
    #[inline]
    fn after(self, counts: FieldCounts) -> Self {
        Self::new(self.values.after(counts), self.statics.after(counts))
    }
}

/// The impls that an op's handle gets from [`OpHandle`](crate::OpHandle), for a family's.
#[doc(hidden)]
#[macro_export]
macro_rules! __family_handle {
    ($name:ident) => {
        impl $crate::OpClass for $name {
            const CLASS: $crate::Class = $crate::Class::Family(<Self as $crate::Family>::DEF);

            fn wrap(op: $crate::Op) -> Self {
                Self(op)
            }
        }

        impl $crate::AsOp for $name {
            fn op(&self) -> $crate::Op {
                self.0
            }
        }

        impl $crate::Implementor<$crate::Op> for $name {
            const KIND: $crate::Kind = $crate::Kind::Family(<Self as $crate::Family>::DEF);

            fn wrap(op: $crate::Op) -> Self {
                Self(op)
            }
        }
    };
}
