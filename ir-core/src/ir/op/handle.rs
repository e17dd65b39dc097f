//! Typed handles of ops.

use std::ops::Deref;

use crate::ir::op::OpDef;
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

    /// Wraps an op of this kind without a check. [`Op::cast`] checks.
    fn from_op(op: Op) -> Self;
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

impl Op {
    /// Whether this op is a `T`.
    #[inline]
    pub fn is<T: OpHandle>(self, ir: &Ir) -> bool {
        self.def(ir) == T::DEF
    }

    /// This op as a `T`, if it is one.
    #[inline]
    pub fn cast<T: OpHandle>(self, ir: &Ir) -> Option<T> {
        self.is::<T>(ir).then(|| T::from_op(self))
    }
}
