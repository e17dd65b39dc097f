//! Typed handles of ops.

use std::ops::Deref;

use crate::ir::op::{FamilyDef, OpDef};
use crate::ir::storage::{Ir, Op};

/// Something that stands for an op: an [`Op`], a typed handle, or a model of an interface.
pub trait AsOp {
    /// The op.
    fn op(&self) -> Op;
}

impl AsOp for Op {
    #[inline]
    fn op(&self) -> Op {
        *self
    }
}

/// An op that is known to be of one kind. `#[op]` implements it.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an op", note = "declare it with `#[op]`")]
pub trait OpHandle: Deref<Target = Op> + Copy + 'static {
    /// The kind.
    const DEF: &'static OpDef;

    /// The struct's constructor.
    #[doc(hidden)]
    const WRAP: fn(Op) -> Self;

    /// What its operand fields hold, as a tuple.
    #[doc(hidden)]
    type Operands;

    /// What its result fields hold, as a tuple.
    #[doc(hidden)]
    type Results;

    /// Wraps an op of this kind without a check. [`Op::cast`] checks.
    #[inline]
    fn from_op(op: Op) -> Self {
        (Self::WRAP)(op)
    }
}

#[diagnostic::do_not_recommend]
impl<H: OpHandle> AsOp for H {
    #[inline]
    fn op(&self) -> Op {
        **self
    }
}

impl<H: OpHandle> From<H> for Op {
    #[inline]
    fn from(handle: H) -> Self {
        *handle
    }
}

impl OpDef {
    /// The description of `T`.
    pub fn of<T: OpHandle>() -> &'static Self {
        T::DEF
    }
}

/// A set of kinds of ops.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Class {
    /// All kinds.
    Any,
    /// One kind.
    Kind(&'static OpDef),
    /// The members of a family.
    Family(&'static FamilyDef),
}

impl Class {
    /// Whether the kind `def` is in the set.
    #[inline]
    pub fn includes(self, def: &OpDef) -> bool {
        match self {
            Self::Any => true,
            Self::Kind(kind) => kind == def,
            Self::Family(family) => family.includes(def),
        }
    }

    /// The kinds in the set, unless it has all.
    pub fn kinds(&self) -> Option<&[&'static OpDef]> {
        match self {
            Self::Any => None,
            Self::Kind(kind) => Some(std::slice::from_ref(kind)),
            Self::Family(family) => Some(family.members()),
        }
    }
}

/// What an op can be cast to, and a pattern can start from: the handle of an op or of a family, or
/// [`Op`] itself.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op",
    note = "expected a struct with `#[op]` or `#[family]`, or `Op` for any op"
)]
pub trait OpClass: Copy + 'static {
    /// The kinds that it stands for.
    const CLASS: Class;

    /// Wraps an op of such a kind without a check.
    fn wrap(op: Op) -> Self;
}

#[diagnostic::do_not_recommend]
impl<H: OpHandle> OpClass for H {
    const CLASS: Class = Class::Kind(H::DEF);

    #[inline]
    fn wrap(op: Op) -> Self {
        H::from_op(op)
    }
}

impl OpClass for Op {
    const CLASS: Class = Class::Any;

    #[inline]
    fn wrap(op: Op) -> Self {
        op
    }
}

impl Op {
    /// Whether this op is a `T`, or of the family `T`.
    #[inline]
    pub fn is<T: OpClass>(self, ir: &Ir) -> bool {
        match T::CLASS {
            Class::Family(family) => family.position_in(self.layout(ir)).is_some(),
            class => class.includes(self.def(ir)),
        }
    }

    /// This op as a `T`, if it is one.
    #[inline]
    pub fn cast<T: OpClass>(self, ir: &Ir) -> Option<T> {
        self.is::<T>(ir).then(|| T::wrap(self))
    }
}

/// The impls that the handle of an op and that of a family share.
#[doc(hidden)]
#[macro_export]
macro_rules! __op_handle {
    ($name:ident) => {
        impl ::core::marker::Copy for $name {}
        #[automatically_derived]
        impl ::core::clone::Clone for $name {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl ::core::cmp::Eq for $name {}
        impl ::core::cmp::PartialEq for $name {
            fn eq(&self, other: &Self) -> ::core::primitive::bool {
                self.0 == other.0
            }
        }
        impl ::core::hash::Hash for $name {
            fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) {
                ::core::hash::Hash::hash(&self.0, state)
            }
        }
        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_tuple(::core::stringify!($name)).field(&self.0).finish()
            }
        }
        impl ::core::ops::Deref for $name {
            type Target = $crate::Op;
            fn deref(&self) -> &$crate::Op {
                &self.0
            }
        }
    };
}
