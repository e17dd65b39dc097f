//! Ops that give an `index` for two. Dividing by zero is undefined, and so is a quotient that
//! overflows; a shift by the width or more gives poison.

use dialect_arith::CmpIPredicate::{self, Sgt, Slt, Ugt, Ult};
use ir_core::prelude::*;

use crate::{Constant, IndexDialect, constant, low_half};

/// An op of this family.
trait Binary: OpHandle {
    /// Its result in either width, where that is defined.
    const COMPUTE: fn(&Int, &Int) -> Option<Int>;

    /// Its result, if that is the same on both kinds of target.
    fn portable_result(lhs: &Int, rhs: &Int) -> Option<Int> {
        let narrow = Self::COMPUTE(&low_half(lhs), &low_half(rhs))?;
        Self::COMPUTE(lhs, rhs).filter(|wide| low_half(wide) == narrow)
    }

    fn sides(self, ir: &Ir) -> [Value; 2];
}

/// Declares ops of this family, each with what it computes.
macro_rules! binary_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident = $compute:expr;)*) => {$(
        $(#[doc = $doc])*
        #[op(dialect = IndexDialect, format = "$lhs `,` $rhs attr-dict", $($args)*)]
        pub struct $name {
            #[operand]
            lhs: Index,
            #[operand]
            rhs: Index,
            #[result]
            result: Index,
        }

        impl Binary for $name {
            const COMPUTE: fn(&Int, &Int) -> Option<Int> = $compute;

            fn sides(self, ir: &Ir) -> [Value; 2] {
                [self.lhs(ir), self.rhs(ir)]
            }
        }
    )*};
}

binary_ops! {
    /// The sum, which wraps.
    #[op(
        name = "add",
        traits(Pure, Commutative),
        canonicalize(merge_constants::<Add>),
        fold = fold_sum,
    )]
    pub struct Add = |a, b| Some(a + b);

    /// The difference, which wraps.
    #[op(name = "sub", traits(Pure), fold = fold_sum)]
    pub struct Sub = |a, b| Some(a - b);

    /// The product, which wraps.
    #[op(
        name = "mul",
        traits(Pure, Commutative),
        canonicalize(merge_constants::<Mul>),
        fold = Mul::folded,
    )]
    pub struct Mul = |a, b| Some(a * b);

    /// The signed quotient, rounded towards zero.
    #[op(name = "divs", traits(NoMemoryEffect), fold = fold_constants)]
    pub struct DivS = Int::div_signed;

    /// The unsigned quotient, rounded down.
    #[op(name = "divu", traits(NoMemoryEffect), fold = fold_constants)]
    pub struct DivU = Int::div_unsigned;

    /// The signed quotient, rounded up.
    #[op(name = "ceildivs", traits(NoMemoryEffect), fold = fold_constants)]
    pub struct CeilDivS = Int::ceil_div_signed;

    /// The unsigned quotient, rounded up.
    #[op(name = "ceildivu", traits(NoMemoryEffect), fold = fold_constants)]
    pub struct CeilDivU = Int::ceil_div_unsigned;

    /// The signed quotient, rounded down.
    #[op(name = "floordivs", traits(NoMemoryEffect), fold = fold_constants)]
    pub struct FloorDivS = Int::floor_div_signed;

    /// The signed remainder, which has the sign of `lhs`.
    #[op(name = "rems", traits(NoMemoryEffect), fold = fold_constants)]
    pub struct RemS = Int::rem_signed;

    /// The unsigned remainder.
    #[op(name = "remu", traits(NoMemoryEffect), fold = fold_constants)]
    pub struct RemU = Int::rem_unsigned;

    /// The greater of two signed values.
    #[op(
        name = "maxs",
        traits(Pure, Commutative, Idempotent),
        canonicalize(merge_constants::<MaxS>),
        fold = fold_constants,
    )]
    pub struct MaxS = |a, b| pick(a, Sgt, b);

    /// The greater of two unsigned values.
    #[op(
        name = "maxu",
        traits(Pure, Commutative, Idempotent),
        canonicalize(merge_constants::<MaxU>),
        fold = fold_constants,
    )]
    pub struct MaxU = |a, b| pick(a, Ugt, b);

    /// The lesser of two signed values.
    #[op(
        name = "mins",
        traits(Pure, Commutative, Idempotent),
        canonicalize(merge_constants::<MinS>),
        fold = fold_constants,
    )]
    pub struct MinS = |a, b| pick(a, Slt, b);

    /// The lesser of two unsigned values.
    #[op(
        name = "minu",
        traits(Pure, Commutative, Idempotent),
        canonicalize(merge_constants::<MinU>),
        fold = fold_constants,
    )]
    pub struct MinU = |a, b| pick(a, Ult, b);

    /// Shifts towards the highest bit.
    #[op(name = "shl", traits(Pure), fold = fold_constants)]
    pub struct Shl = |a, b| Some(a.shift_left(amount(b)?));

    /// Shifts towards the lowest bit, filling with the sign.
    #[op(name = "shrs", traits(Pure), fold = fold_constants)]
    pub struct ShrS = |a, b| Some(a.shift_right_signed(amount(b)?));

    /// Shifts towards the lowest bit, filling with zeros.
    #[op(name = "shru", traits(Pure), fold = fold_constants)]
    pub struct ShrU = |a, b| Some(a.shift_right_unsigned(amount(b)?));

    /// The bits that are set in both values.
    #[op(
        name = "and",
        traits(Pure, Commutative, Idempotent),
        canonicalize(merge_constants::<And>),
        fold = fold_constants,
    )]
    pub struct And = |a, b| Some(a & b);

    /// The bits that are set in either value.
    #[op(
        name = "or",
        traits(Pure, Commutative, Idempotent),
        canonicalize(merge_constants::<Or>),
        fold = fold_constants,
    )]
    pub struct Or = |a, b| Some(a | b);

    /// The bits in which two values differ.
    #[op(
        name = "xor",
        traits(Pure, Commutative),
        canonicalize(merge_constants::<XOr>),
        fold = fold_constants,
    )]
    pub struct XOr = |a, b| Some(a ^ b);
}

fn pick(a: &Int, predicate: CmpIPredicate, b: &Int) -> Option<Int> {
    Some(if predicate.holds(a, b) { a } else { b }.clone())
}

fn amount(shift: &Int) -> Option<u32> {
    u32::try_from(shift.to_u64()?).ok().filter(|&amount| amount < shift.width())
}

fn fold_constants<T: Binary>(op: T, ir: &mut Ir) -> Option<Mixed> {
    let [lhs, rhs] = op.sides(ir);
    Some(Mixed::index(T::portable_result(&constant(ir, lhs)?, &constant(ir, rhs)?)?.to_i64()?))
}

fn fold_sum(op: impl Binary, ir: &mut Ir) -> Option<Mixed> {
    let [lhs, rhs] = op.sides(ir);
    fold_constants(op, ir).or_else(|| (rhs.constant_int(ir)? == 0).then(|| lhs.into()))
}

impl Mul {
    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        match self.rhs(ir).constant_int(ir)? {
            0 => Some(self.rhs(ir).into()),
            1 => Some(self.lhs(ir).into()),
            _ => fold_constants(self, ir),
        }
    }
}

/// `(x + 1) + 2` is `x + 3`, and likewise for any op that is associative.
#[pattern]
fn merge_constants<T: Binary>(op: T, rw: &mut Rewriter) -> Option<()> {
    let [inner, second] = op.sides(rw);
    // In a graph region an op can be its own operand.
    let [x, first] = Some(inner.defined_by::<T>(rw)?.sides(rw)).filter(|&[x, _]| x != inner)?;
    let merged = T::portable_result(&constant(rw, first)?, &constant(rw, second)?)?;
    let merged = rw.value(Constant::build(merged.to_i64()?));
    op.op().set_operand(rw, 0, x);
    op.op().set_operand(rw, 1, merged);
    Some(())
}
