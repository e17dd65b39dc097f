//! Ops that give an `index` for two.

use dialect_arith::{divide, signed_remainder};
use ir_core::eval::{evaluate_constants, fold_only_if};
use ir_core::prelude::*;

use crate::{IndexDialect, low_half};

/// An op that gives an `index` for two.
#[family(dialect = IndexDialect, format = "$lhs `,` $rhs attr-dict")]
pub struct Binary {
    #[operand]
    lhs: Index,
    #[operand]
    rhs: Index,
    #[result]
    result: Index,
}

/// Whether `compute` gives a 32-bit target the low half of what it gives a 64-bit one.
fn is_portable(lhs: &Int, rhs: &Int, compute: impl Fn(&Int, &Int) -> Option<Int>) -> bool {
    compute(&low_half(lhs), &low_half(rhs)) == compute(lhs, rhs).as_ref().map(low_half)
}

/// The sum, which wraps.
#[op(family = Binary, traits(Pure, Commutative), evaluate = |lhs: Int, rhs: Int| lhs + rhs)]
pub struct Add;

/// The difference, which wraps.
#[op(family = Binary, traits(Pure), evaluate = |lhs: Int, rhs: Int| lhs - rhs)]
pub struct Sub;

/// The product, which wraps.
#[op(family = Binary, traits(Pure, Commutative), evaluate = |lhs: Int, rhs: Int| lhs * rhs)]
pub struct Mul;

/// The bits that are set in both values.
#[op(family = Binary, traits(Pure, Commutative, Idempotent), evaluate = |lhs: Int, rhs: Int| lhs & rhs)]
pub struct And;

/// The bits that are set in either value.
#[op(family = Binary, traits(Pure, Commutative, Idempotent), evaluate = |lhs: Int, rhs: Int| lhs | rhs)]
pub struct Or;

/// The bits in which two values differ.
#[op(family = Binary, name = "xor", traits(Pure, Commutative), evaluate = |lhs: Int, rhs: Int| lhs ^ rhs)]
pub struct XOr;

rules! {
    canonicalize = IndexDialect;

    add_zero: Add(x, 0) => x;
    subtract_zero: Sub(x, 0) => x;
    multiply_by_zero: Mul(_, zero @ 0) => zero;
    multiply_by_one: Mul(x, 1) => x;

    merge_add: Add(Add(x, const(a: Int)), const(b: Int)) => Add(x, const(a + b));
    merge_mul: Mul(Mul(x, const(a: Int)), const(b: Int)) => Mul(x, const(a * b));
    merge_and: And(And(x, const(a: Int)), const(b: Int)) => And(x, const(a & b));
    merge_or: Or(Or(x, const(a: Int)), const(b: Int)) => Or(x, const(a | b));
    merge_xor: XOr(XOr(x, const(a: Int)), const(b: Int)) => XOr(x, const(a ^ b));
}

/// An op that is undefined if it divides by zero, or if the quotient overflows.
#[family(family = Binary, traits(NoMemoryEffect))]
pub struct Division;

#[model]
impl Speculation for Division {
    fn is_speculatable(&self, ir: &Ir) -> bool {
        self.rhs(ir).constant_int(ir).is_some_and(|divisor| !matches!(divisor as i32, 0 | -1))
    }
}

fn division(lhs: Int, rhs: Int, compute: fn(&Int, &Int) -> Option<Int>) -> Result<Int> {
    fold_only_if(is_portable(&lhs, &rhs, compute))?;
    divide(&lhs, &rhs, compute)
}

/// The signed quotient, rounded towards zero.
#[op(family = Division, name = "divs", evaluate = |lhs: Int, rhs: Int| division(lhs, rhs, Int::div_signed))]
pub struct DivS;

/// The unsigned quotient, rounded down.
#[op(family = Division, name = "divu", evaluate = |lhs: Int, rhs: Int| division(lhs, rhs, Int::div_unsigned))]
pub struct DivU;

/// The signed quotient, rounded up.
#[op(family = Division, name = "ceildivs", evaluate = |lhs: Int, rhs: Int| division(lhs, rhs, Int::ceil_div_signed))]
pub struct CeilDivS;

/// The unsigned quotient, rounded up.
#[op(family = Division, name = "ceildivu", evaluate = |lhs: Int, rhs: Int| division(lhs, rhs, Int::ceil_div_unsigned))]
pub struct CeilDivU;

/// The signed quotient, rounded down.
#[op(family = Division, name = "floordivs", evaluate = |lhs: Int, rhs: Int| division(lhs, rhs, Int::floor_div_signed))]
pub struct FloorDivS;

/// The signed remainder, which has the sign of `lhs`.
#[op(family = Division, name = "rems", evaluate = |lhs: Int, rhs: Int| division(lhs, rhs, signed_remainder))]
pub struct RemS;

/// The unsigned remainder.
#[op(family = Division, name = "remu", evaluate = |lhs: Int, rhs: Int| division(lhs, rhs, Int::rem_unsigned))]
pub struct RemU;

/// A shift, which gives poison unless the amount is less than the width.
#[family(family = Binary, traits(Pure))]
pub struct Shift;

fn shift(lhs: Int, rhs: Int, by: fn(&Int, u32) -> Int) -> Result<Option<Int>> {
    let compute = |bits: &Int, amount: &Int| Some(by(bits, amount.to_shift_amount()?));
    fold_only_if(is_portable(&lhs, &rhs, compute)).map(|()| compute(&lhs, &rhs))
}

/// Shifts towards the highest bit.
#[op(family = Shift, evaluate = |lhs: Int, rhs: Int| shift(lhs, rhs, Int::shift_left))]
pub struct Shl;

/// Shifts towards the lowest bit, filling with the sign.
#[op(family = Shift, name = "shrs", evaluate = |lhs: Int, rhs: Int| shift(lhs, rhs, Int::shift_right_signed))]
pub struct ShrS;

/// Shifts towards the lowest bit, filling with zeros.
#[op(family = Shift, name = "shru", evaluate = |lhs: Int, rhs: Int| shift(lhs, rhs, Int::shift_right_unsigned))]
pub struct ShrU;

/// An op that gives one of two values.
#[family(family = Binary, traits(Pure, Commutative, Idempotent), canonicalize(merge_bounds))]
pub struct Extremum;

fn extremum(lhs: Int, rhs: Int, pick: fn(Int, Int) -> Int) -> Result<Int> {
    fold_only_if(is_portable(&lhs, &rhs, |a, b| Some(pick(a.clone(), b.clone()))))?;
    Ok(pick(lhs, rhs))
}

/// The greater of two signed values.
#[op(family = Extremum, name = "maxs", evaluate = |lhs: Int, rhs: Int| extremum(lhs, rhs, Int::max_signed))]
pub struct MaxS;

/// The greater of two unsigned values.
#[op(family = Extremum, name = "maxu", evaluate = |lhs: Int, rhs: Int| extremum(lhs, rhs, Int::max_unsigned))]
pub struct MaxU;

/// The lesser of two signed values.
#[op(family = Extremum, name = "mins", evaluate = |lhs: Int, rhs: Int| extremum(lhs, rhs, Int::min_signed))]
pub struct MinS;

/// The lesser of two unsigned values.
#[op(family = Extremum, name = "minu", evaluate = |lhs: Int, rhs: Int| extremum(lhs, rhs, Int::min_unsigned))]
pub struct MinU;

/// `max(max(x, 1), 2)` is `max(x, 2)`, where the two constants fold.
#[pattern]
fn merge_bounds(op: Extremum, rw: &mut Rewriter) -> Option<()> {
    let inner = op.lhs(rw).defined_by::<Extremum>(rw).filter(|it| it.def(rw) == op.def(rw))?;
    // In a graph region an op can be its own operand.
    let x = Some(inner.lhs(rw)).filter(|&x| x != inner.result(rw))?;
    let bounds = [inner.rhs(rw).constant_datum(rw)?, op.rhs(rw).constant_datum(rw)?];
    if evaluate_constants(*op, rw, &bounds)?[0] == bounds[0] {
        op.set_rhs(rw, inner.rhs(rw));
    }
    op.set_lhs(rw, x);
    Some(())
}
