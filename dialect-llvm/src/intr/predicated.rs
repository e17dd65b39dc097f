//! Reductions of only some lanes of a vector.

use ir_core::prelude::*;

use super::Intrinsic;
use crate::LlvmFloat;

/// An op that combines `start` with the lanes before `length` whose bit in `mask` is set.
#[family(family = Intrinsic, generic_syntax, traits(Pure))]
pub struct PredicatedReduction<Number> {
    #[operand(element_of = input)]
    start: Number,
    #[operand]
    input: crate::VectorOf<Number>,
    #[operand(ty = crate::bool_like(input))]
    mask: crate::VectorOf<I1>,
    #[operand]
    length: I32,
    #[result(element_of = input)]
    result: Number,
}

/// The sum.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.add")]
pub struct VpReduceAdd;

/// The product.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.mul")]
pub struct VpReduceMul;

/// The bits that are set in all.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.and")]
pub struct VpReduceAnd;

/// The bits that are set in any.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.or")]
pub struct VpReduceOr;

/// The bits that are set in an odd number.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.xor")]
pub struct VpReduceXor;

/// The greatest signed integer.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.smax")]
pub struct VpReduceSMax;

/// The least signed integer.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.smin")]
pub struct VpReduceSMin;

/// The greatest unsigned integer.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.umax")]
pub struct VpReduceUMax;

/// The least unsigned integer.
#[op(family = PredicatedReduction<SignlessInteger>, name = "intr.vp.reduce.umin")]
pub struct VpReduceUMin;

/// The sum of floats, taken in order.
#[op(family = PredicatedReduction<LlvmFloat>, name = "intr.vp.reduce.fadd")]
pub struct VpReduceFAdd;

/// The product of floats, taken in order.
#[op(family = PredicatedReduction<LlvmFloat>, name = "intr.vp.reduce.fmul")]
pub struct VpReduceFMul;

/// The greatest float that is a number.
#[op(family = PredicatedReduction<LlvmFloat>, name = "intr.vp.reduce.fmax")]
pub struct VpReduceFMax;

/// The least float that is a number.
#[op(family = PredicatedReduction<LlvmFloat>, name = "intr.vp.reduce.fmin")]
pub struct VpReduceFMin;
