//! The ops of the class `Kinds_BinaryOp`.

use ir_core::prelude::*;

use super::Kinds;

/// What the ops of the class `Kinds_BinaryOp` have in common.
#[family(dialect = Kinds, format = "$lhs `,` $rhs attr-dict `:` type($result)", traits(Pure))]
pub struct Binary<T> {
    #[operand]
    lhs: T,
    #[operand(same_type = lhs)]
    rhs: T,
    #[result(same_type = lhs)]
    result: T,
}

/// `kinds.and`.
#[op(family = Binary<SignlessInteger>, name = "and", traits(Commutative))]
pub struct AndOp;

/// `kinds.max`.
#[op(family = Binary<AnyFloat>)]
pub struct Max;
