//! Functions of integers.

use ir_core::prelude::*;

use super::{Binary, Intrinsic, Ternary, Unary};
use crate::{IntegerLike, StructType, check_same_lanes};

/// The number of bits that are set.
#[op(family = Unary<IntegerLike>, name = "intr.ctpop")]
pub struct CtPop;

/// The bits in reverse order.
#[op(family = Unary<IntegerLike>, name = "intr.bitreverse")]
pub struct BitReverse;

/// The bytes in reverse order.
#[op(family = Unary<IntegerLike>, name = "intr.bswap", verify = |op, ir| {
    let ty = op.input_type(ir);
    let is_even = ty.element_or_self().bit_width().is_some_and(|width| width % 16 == 0);
    ensure!(is_even, "needs an even number of bytes, found {ty}");
    Ok(())
})]
pub struct ByteSwap;

/// The magnitude of a signed integer.
#[op(family = Unary<IntegerLike>, name = "intr.abs", generic_syntax)]
pub struct Abs {
    /// Whether the least integer gives poison, and not itself.
    #[attr]
    is_int_min_poison: bool,
}

/// An op that counts the zeros at one end of an integer.
#[family(family = Unary<crate::IntegerLike>, generic_syntax)]
pub struct CountZeros {
    /// Whether zero gives poison, and not the width.
    #[attr]
    is_zero_poison: bool,
}

/// The number of zeros above the highest one.
#[op(family = CountZeros, name = "intr.ctlz")]
pub struct Ctlz;

/// The number of zeros below the lowest one.
#[op(family = CountZeros, name = "intr.cttz")]
pub struct Cttz;

/// The greater signed integer.
#[op(family = Binary<IntegerLike>, name = "intr.smax")]
pub struct SMax;

/// The lesser signed integer.
#[op(family = Binary<IntegerLike>, name = "intr.smin")]
pub struct SMin;

/// The greater unsigned integer.
#[op(family = Binary<IntegerLike>, name = "intr.umax")]
pub struct UMax;

/// The lesser unsigned integer.
#[op(family = Binary<IntegerLike>, name = "intr.umin")]
pub struct UMin;

/// The signed integer that is nearest to the sum.
#[op(family = Binary<IntegerLike>, name = "intr.sadd.sat")]
pub struct SAddSat;

/// The unsigned integer that is nearest to the sum.
#[op(family = Binary<IntegerLike>, name = "intr.uadd.sat")]
pub struct UAddSat;

/// The signed integer that is nearest to the difference.
#[op(family = Binary<IntegerLike>, name = "intr.ssub.sat")]
pub struct SSubSat;

/// The unsigned integer that is nearest to the difference.
#[op(family = Binary<IntegerLike>, name = "intr.usub.sat")]
pub struct USubSat;

/// The signed integer that is nearest to `lhs` times 2 to the power of `rhs`.
#[op(family = Binary<IntegerLike>, name = "intr.sshl.sat")]
pub struct SShlSat;

/// The unsigned integer that is nearest to `lhs` times 2 to the power of `rhs`.
#[op(family = Binary<IntegerLike>, name = "intr.ushl.sat")]
pub struct UShlSat;

/// The high half of `a` and `b` joined, after a shift to the left by `c` modulo the width.
#[op(family = Ternary<IntegerLike>, name = "intr.fshl")]
pub struct Fshl;

/// The low half of `a` and `b` joined, after a shift to the right by `c` modulo the width.
#[op(family = Ternary<IntegerLike>, name = "intr.fshr")]
pub struct Fshr;

/// An op that gives a wrapped result, and whether it wrapped.
#[family(family = Intrinsic, generic_syntax, traits(Pure))]
pub struct WithOverflow {
    #[operand]
    lhs: IntegerLike,
    #[operand(same_type = lhs)]
    rhs: IntegerLike,
    #[result(ty = StructType::literal(&[lhs, crate::bool_like(lhs)]))]
    result: StructType,
}

/// The sum of signed integers.
#[op(family = WithOverflow, name = "intr.sadd.with.overflow")]
pub struct SAddWithOverflow;

/// The sum of unsigned integers.
#[op(family = WithOverflow, name = "intr.uadd.with.overflow")]
pub struct UAddWithOverflow;

/// The difference of signed integers.
#[op(family = WithOverflow, name = "intr.ssub.with.overflow")]
pub struct SSubWithOverflow;

/// The difference of unsigned integers.
#[op(family = WithOverflow, name = "intr.usub.with.overflow")]
pub struct USubWithOverflow;

/// The product of signed integers.
#[op(family = WithOverflow, name = "intr.smul.with.overflow")]
pub struct SMulWithOverflow;

/// The product of unsigned integers.
#[op(family = WithOverflow, name = "intr.umul.with.overflow")]
pub struct UMulWithOverflow;

/// An op that gives -1, 0 or 1 as `lhs` is less than, equal to or greater than `rhs`.
#[family(family = Intrinsic, traits(Pure), verify = |op, ir| check_same_lanes(op.lhs_type(ir), op.result_type(ir)))]
pub struct ThreeWay {
    #[operand]
    lhs: IntegerLike,
    #[operand(same_type = lhs)]
    rhs: IntegerLike,
    #[result]
    result: IntegerLike,
}

/// The order of two signed integers.
#[op(family = ThreeWay, name = "intr.scmp")]
pub struct SCmp;

/// The order of two unsigned integers.
#[op(family = ThreeWay, name = "intr.ucmp")]
pub struct UCmp;
