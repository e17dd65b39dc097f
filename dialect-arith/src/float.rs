//! Arithmetic on floats. Each result is rounded once, to the nearest value and on a tie to the even one.

use ir_core::prelude::*;

use crate::fold::{fold_elementwise, input_of, is, pair, uniform};
use crate::{Arith, FastMathFlags, FloatLike};

/// Declares ops that give a float for two of the same type.
macro_rules! float_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Arith,
            format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
            $($args)*
        )]
        pub struct $name {
            #[operand]
            lhs: FloatLike,
            #[operand(same_type = lhs)]
            rhs: FloatLike,
            #[attr(default = FastMathFlags::NONE)]
            fastmath: FastMathFlags,
            #[result(same_type = lhs)]
            result: FloatLike,
        }
    )*};
}

float_ops! {
    /// The sum of two floats.
    #[op(name = "addf", traits(Pure, Commutative, Elementwise), fold = |op, ir| {
        // Adding a positive zero would turn a negative one positive.
        fold_binary(op, ir, |it| it.is_zero() && it.is_negative(), |a, b| Some(a + b))
    })]
    pub struct AddF;

    /// The difference of two floats.
    #[op(name = "subf", traits(Pure, Elementwise), fold = |op, ir| {
        fold_binary(op, ir, |it| it.is_zero() && !it.is_negative(), |a, b| Some(signed(a)? - b))
    })]
    pub struct SubF;

    /// The product of two floats.
    #[op(
        name = "mulf",
        traits(Pure, Commutative, Elementwise),
        fold = MulF::folded,
        canonicalize(cancel_negations::<MulF>),
    )]
    pub struct MulF;

    /// The quotient of two floats.
    #[op(
        name = "divf",
        traits(Pure, Elementwise),
        fold = |op, ir| fold_binary(op, ir, is_one, |a, b| Some(a / divisor(b)?)),
        canonicalize(cancel_negations::<DivF>),
    )]
    pub struct DivF;

    /// What is left of `lhs` after the quotient that is rounded towards zero. It has the sign of `lhs`.
    #[op(
        name = "remf",
        traits(Pure, Elementwise),
        fold = |op, ir| fold_elementwise(op, ir, |[a, b]| Some(signed(a)? % divisor(b)?)),
    )]
    pub struct RemF;

    /// The greater of two floats, or NaN if either is. Negative zero is less than positive zero.
    #[op(name = "maximumf", traits(Pure, Commutative, Idempotent, Elementwise), fold = |op, ir| {
        fold_binary(op, ir, |it| it.is_infinite() && it.is_negative(), |a, b| Some(a.maximum(b)))
    })]
    pub struct MaximumF;

    /// The lesser of two floats, or NaN if either is. Negative zero is less than positive zero.
    #[op(name = "minimumf", traits(Pure, Commutative, Idempotent, Elementwise), fold = |op, ir| {
        fold_binary(op, ir, |it| it.is_infinite() && !it.is_negative(), |a, b| Some(a.minimum(b)))
    })]
    pub struct MinimumF;

    /// The greater of two floats. If one is a NaN, it is the other.
    #[op(name = "maxnumf", traits(Pure, Commutative, Idempotent, Elementwise), fold = |op, ir| {
        fold_binary(op, ir, Float::is_nan, |a, b| Some(a.max_number(b)))
    })]
    pub struct MaxNumF;

    /// The lesser of two floats. If one is a NaN, it is the other.
    #[op(name = "minnumf", traits(Pure, Commutative, Idempotent, Elementwise), fold = |op, ir| {
        fold_binary(op, ir, Float::is_nan, |a, b| Some(a.min_number(b)))
    })]
    pub struct MinNumF;
}

/// The float with the other sign.
#[op(
    dialect = Arith,
    name = "negf",
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    traits(Pure, Elementwise),
    fold = |op, ir| match input_of::<NegF>(ir, op.operand(ir)) {
        Some(original) => Some(original.into()),
        None => fold_elementwise(op, ir, |[a]| Some(-signed(a)?)),
    },
)]
pub struct NegF {
    #[operand]
    operand: FloatLike,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(same_type = operand)]
    result: FloatLike,
}

impl MulF {
    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        // Without these flags, a product with zero may be a NaN or a zero of either sign.
        let zero_absorbs = self.fastmath(ir).contains(FastMathFlags::NNAN | FastMathFlags::NSZ);
        if zero_absorbs && is(ir, self.rhs(ir), |it: &Float| it.is_zero()) {
            return Some(self.rhs(ir).into());
        }
        fold_binary(self, ir, is_one, |a, b| Some(a * b))
    }
}

/// Folds an op that gives its left operand when the right one `is_neutral`, and that is otherwise
/// computed by `compute`.
fn fold_binary(
    op: impl AsOp,
    ir: &Ir,
    is_neutral: fn(Float) -> bool,
    compute: fn(Float, Float) -> Option<Float>,
) -> Option<Mixed> {
    let [lhs, rhs] = pair(ir, op.op());
    match uniform(ir, rhs) {
        Some(number) if is_neutral(number) => Some(lhs.into()),
        _ => fold_elementwise(op, ir, |[a, b]| compute(a, b)),
    }
}

fn is_one(number: Float) -> bool {
    number == Float::one(number.format())
}

/// `number`, if its format has the zero and the negative values that a result may need.
fn signed(number: Float) -> Option<Float> {
    number.format().has_sign().then_some(number)
}

/// `number`, unless it is a zero in a format that has nothing to give for a division by that.
fn divisor(number: Float) -> Option<Float> {
    (!number.is_zero() || number.format().has_nan()).then_some(number)
}

/// `-a * -b` is `a * b`, and `-a / -b` is `a / b`.
#[pattern]
fn cancel_negations<T: OpHandle>(op: T, rw: &mut Rewriter) -> Option<()> {
    let [a, b] = pair(rw, op).map(|operand| input_of::<NegF>(rw, operand));
    for (index, original) in [a?, b?].into_iter().enumerate() {
        op.op().set_operand(rw, index, original);
    }
    Some(())
}
