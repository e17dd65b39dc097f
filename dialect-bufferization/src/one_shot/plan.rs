//! What the analysis decides for one unit. The checker replays it, and the rewrite carries it out.

use ir_core::prelude::*;
use smallvec::SmallVec;

use crate::CopyReason;

#[derive(Clone, Default)]
pub(super) struct Plan {
    /// The buffer type of each tensor.
    pub types: SideTable<Value, Option<Type>>,
    /// The arguments and results that become buffers where they stand.
    pub retyped: Vec<Value>,
    /// In an order in which each definition comes before its uses.
    pub actions: Vec<Action>,
}

#[derive(Clone)]
pub(super) enum Action {
    Op {
        op: Op,
        operands: SmallVec<[OperandPlan; 2]>,
        treatment: Treatment,
    },
    /// These uses of one tensor read a copy that is made at `point`, right after its definition.
    Snapshot {
        point: InsertPoint,
        uses: Vec<Use>,
        reason: Box<CopyReason>,
    },
}

/// What happens to an op once it has its operands.
#[derive(Clone)]
pub(super) enum Treatment {
    Keep,
    /// Its model builds it on buffers.
    Model,
    /// Likewise, for an insertion that must copy the tensor that is defined there.
    Insert(Location),
    /// It has nothing to do, and its result, if any, is this operand. It is an insertion whose source
    /// is already in place, or a free of a buffer that is still needed.
    Drop(usize),
    /// A call. Each tensor result has a type, and may be known to be the buffer of an operand.
    Call(Vec<(Value, Type, Option<usize>)>),
}

/// How an op gets one of its tensor operands.
#[derive(Clone)]
pub(super) struct OperandPlan {
    pub index: usize,
    pub substitute: Option<Box<Substitute>>,
    pub form: Form,
}

/// The type in which an op gets an operand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// That of its buffer.
    Buffer,
    Cast(Type),
    /// That of the buffer of the phi that it flows into.
    Like(Value),
    /// The op stays on tensors, so the buffer is wrapped in a tensor of this type.
    Tensor(Type),
    /// Both the op and the operand's definition stay on tensors.
    Unchanged,
}

/// What an op gets in place of an operand's own buffer.
#[derive(Clone)]
pub(super) enum Substitute {
    /// A new buffer, whose contents do not matter.
    Fresh(Type),
    Copy(Type, CopyReason),
    /// A new buffer with this scalar everywhere.
    Filled(Type, Mixed),
    /// The buffer of another operand, which is not read afterwards.
    Operand(usize),
    /// A copy in the buffer of this loop-carried tensor, which is not read afterwards.
    CopyInto(Value, CopyReason),
}
