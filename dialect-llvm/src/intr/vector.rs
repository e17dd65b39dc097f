//! Reductions, and other functions of whole vectors.

use ir_core::prelude::*;

use super::Intrinsic;
use crate::{FastMath, LlvmFloat, StructType, VectorOf};

/// An op that combines the integers of a vector.
#[family(family = Intrinsic, generic_syntax, traits(Pure))]
pub struct IntegerReduction {
    #[operand]
    input: VectorOf<SignlessInteger>,
    #[result(element_of = input)]
    result: SignlessInteger,
}

/// The sum.
#[op(family = IntegerReduction, name = "intr.vector.reduce.add")]
pub struct ReduceAdd;

/// The product.
#[op(family = IntegerReduction, name = "intr.vector.reduce.mul")]
pub struct ReduceMul;

/// The bits that are set in all.
#[op(family = IntegerReduction, name = "intr.vector.reduce.and")]
pub struct ReduceAnd;

/// The bits that are set in any.
#[op(family = IntegerReduction, name = "intr.vector.reduce.or")]
pub struct ReduceOr;

/// The bits that are set in an odd number.
#[op(family = IntegerReduction, name = "intr.vector.reduce.xor")]
pub struct ReduceXor;

/// The greatest signed integer.
#[op(family = IntegerReduction, name = "intr.vector.reduce.smax")]
pub struct ReduceSMax;

/// The least signed integer.
#[op(family = IntegerReduction, name = "intr.vector.reduce.smin")]
pub struct ReduceSMin;

/// The greatest unsigned integer.
#[op(family = IntegerReduction, name = "intr.vector.reduce.umax")]
pub struct ReduceUMax;

/// The least unsigned integer.
#[op(family = IntegerReduction, name = "intr.vector.reduce.umin")]
pub struct ReduceUMin;

/// An op that picks one float of a vector.
#[family(family = Intrinsic, traits(Pure))]
pub struct FloatReduction {
    #[operand]
    input: VectorOf<LlvmFloat>,
    #[family]
    flags: FastMath,
    #[result(element_of = input)]
    result: LlvmFloat,
}

/// The greatest float that is a number.
#[op(family = FloatReduction, name = "intr.vector.reduce.fmax")]
pub struct ReduceFMax;

/// The least float that is a number.
#[op(family = FloatReduction, name = "intr.vector.reduce.fmin")]
pub struct ReduceFMin;

/// The greatest float, or NaN if any is.
#[op(family = FloatReduction, name = "intr.vector.reduce.fmaximum")]
pub struct ReduceFMaximum;

/// The least float, or NaN if any is.
#[op(family = FloatReduction, name = "intr.vector.reduce.fminimum")]
pub struct ReduceFMinimum;

/// An op that combines `start` with each float of a vector, in order unless its flags have `reassoc`.
#[family(family = Intrinsic, generic_syntax, traits(Pure))]
pub struct OrderedReduction {
    #[operand(element_of = input)]
    start: LlvmFloat,
    #[operand]
    input: VectorOf<LlvmFloat>,
    #[family]
    flags: FastMath,
    #[result(element_of = input)]
    result: LlvmFloat,
}

/// The sum.
#[op(family = OrderedReduction, name = "intr.vector.reduce.fadd")]
pub struct ReduceFAdd;

/// The product.
#[op(family = OrderedReduction, name = "intr.vector.reduce.fmul")]
pub struct ReduceFMul;

/// The factor by which scalable vectors are longer than their types say.
#[op(family = Intrinsic, name = "intr.vscale", generic_syntax, traits(Pure))]
pub struct VScale {
    #[result]
    result: SignlessInteger,
}

/// The vector 0, 1, 2 and so on.
#[op(family = Intrinsic, name = "intr.stepvector", format = "attr-dict `:` type($result)", traits(Pure))]
pub struct StepVector {
    #[result]
    result: VectorOf<SignlessInteger>,
}

/// For each lane, whether `base` plus its number is less than `end`.
#[op(
    family = Intrinsic,
    name = "intr.get.active.lane.mask",
    format = "$base `,` $end attr-dict `:` type($base) `,` type($end) `to` type($result)",
    traits(Pure),
)]
pub struct ActiveLaneMask {
    #[operand]
    base: SignlessInteger,
    #[operand(same_type = base)]
    end: SignlessInteger,
    #[result]
    result: VectorOf<I1>,
}

/// The part of a vector that starts at `position`.
#[op(
    family = Intrinsic,
    name = "intr.vector.extract",
    format = "$source `[` $position `]` attr-dict `:` type($result) `from` type($source)",
    traits(Pure),
    verify = |op, ir| check_part(op.result_type(ir), op.position(ir), op.source_type(ir)),
)]
pub struct VectorExtract {
    #[operand]
    source: VectorOf,
    #[attr(name = "pos")]
    position: NonNegative,
    #[result(same_element = source)]
    result: VectorOf,
}

/// `dest`, with `source` in the part that starts at `position`.
#[op(
    family = Intrinsic,
    name = "intr.vector.insert",
    format = "$source `,` $dest `[` $position `]` attr-dict `:` type($source) `into` type($result)",
    traits(Pure),
    verify = |op, ir| check_part(op.source_type(ir), op.position(ir), op.dest_type(ir)),
)]
pub struct VectorInsert {
    #[operand]
    dest: VectorOf,
    #[operand(same_element = dest)]
    source: VectorOf,
    #[attr(name = "pos")]
    position: NonNegative,
    #[result(same_type = dest)]
    result: VectorOf,
}

fn check_part(part: VectorType, position: i64, whole: VectorType) -> Result {
    let (lanes, end) = (part.shape()[0], whole.shape()[0]);
    let is_inside = match (part.is_scalable(), whole.is_scalable()) {
        (false, true) => true,
        (true, false) => false,
        _ => position <= end - lanes,
    };
    ensure!(is_inside && position % lanes == 0, "{whole} has no part of type {part} at {position}");
    Ok(())
}

/// The elements of two vectors in turn.
#[op(family = Intrinsic, name = "intr.vector.interleave2", generic_syntax, traits(Pure))]
pub struct Interleave2 {
    #[operand]
    lhs: VectorOf,
    #[operand(same_type = lhs)]
    rhs: VectorOf,
    #[result(ty = resized(lhs, |lanes| lanes.checked_mul(2)))]
    result: VectorOf,
}

/// The elements of a vector at even positions, and those at odd ones.
#[op(family = Intrinsic, name = "intr.vector.deinterleave2", generic_syntax, traits(Pure))]
pub struct Deinterleave2 {
    #[operand]
    input: VectorOf,
    #[result(ty = halves(input))]
    result: StructType,
}

fn halves(vector: VectorType) -> Option<StructType> {
    let half = resized(vector, |lanes| (lanes % 2 == 0).then_some(lanes / 2))?;
    Some(StructType::literal(&[*half, *half]))
}

fn resized(vector: VectorType, lanes: fn(i64) -> Option<i64>) -> Option<VectorType> {
    let (count, is_scalable) = vector.dims().next()?;
    Some(vector.with_dims([(lanes(count)?, is_scalable)]))
}
