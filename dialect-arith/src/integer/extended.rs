//! Sums and products that keep the bits which do not fit.

use ir_core::prelude::*;

use crate::fold::{filled, fold_result, is, pair, unsigned, within_limit};
use crate::{AddI, Arith, BoolLike, IntegerLike, MulI};

/// The wrapped sum of two unsigned integers, and whether it wrapped.
#[op(
    dialect = Arith,
    name = "addui_extended",
    format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
    traits(Pure, Commutative, Elementwise),
    fold = AddUIExtended::folded,
    canonicalize(AddUIExtended::drop_unused_overflow),
)]
pub struct AddUIExtended {
    #[operand]
    lhs: IntegerLike,
    #[operand(same_type = lhs)]
    rhs: IntegerLike,
    #[result(same_type = lhs, print_as = "sum")]
    sum: IntegerLike,
    #[result(print_as = "overflow")]
    overflow: BoolLike,
}

impl AddUIExtended {
    fn folded(self, ir: &mut Ir) -> Option<Vec<Mixed>> {
        let (sum, overflow) = (self.sum(ir), self.overflow(ir));
        if is(ir, self.rhs(ir), Int::is_zero) {
            return Some(vec![self.lhs(ir).into(), filled(ir, overflow, 0)?]);
        }
        let wraps = |[a, b]: [&Int; 2]| Some((a + b).cmp_unsigned(a).is_lt().into());
        Some(vec![
            fold_result(*self, ir, sum, within_limit(|[a, b]| Some(a + b)))?,
            fold_result(*self, ir, overflow, within_limit(wraps))?,
        ])
    }

    fn drop_unused_overflow(self, rw: &mut Rewriter<'_>) -> Option<()> {
        keep_first_result(*self, rw, AddI::build)
    }
}

/// Declares ops that give the two halves of a product.
macro_rules! product_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Arith,
            format = "$lhs `,` $rhs attr-dict `:` type($lhs)",
            traits(Pure, Commutative, Elementwise),
            canonicalize($name::drop_unused_high),
            $($args)*
        )]
        pub struct $name {
            #[operand]
            lhs: IntegerLike,
            #[operand(same_type = lhs)]
            rhs: IntegerLike,
            #[result(same_type = lhs, print_as = "low")]
            low: IntegerLike,
            #[result(same_type = lhs, print_as = "high")]
            high: IntegerLike,
        }

        impl $name {
            fn drop_unused_high(self, rw: &mut Rewriter<'_>) -> Option<()> {
                keep_first_result(*self, rw, MulI::build)
            }
        }
    )*};
}

product_ops! {
    /// Both halves of the product of two signed integers.
    #[op(name = "mulsi_extended", fold = |op, ir| fold_product(*op, ir, |a, b| Some(a.mul_high_signed(b))))]
    pub struct MulSIExtended;

    /// Both halves of the product of two unsigned integers.
    #[op(name = "mului_extended", fold = MulUIExtended::folded)]
    pub struct MulUIExtended;
}

impl MulUIExtended {
    fn folded(self, ir: &mut Ir) -> Option<Vec<Mixed>> {
        let [lhs, rhs] = pair(ir, self);
        if is(ir, rhs, Int::is_one) {
            return Some(vec![lhs.into(), filled(ir, lhs, 0)?]);
        }
        fold_product(*self, ir, |a, b| Some(unsigned(a)?.mul_high_unsigned(unsigned(b)?)))
    }
}

fn fold_product(op: Op, ir: &Ir, high: fn(&Int, &Int) -> Option<Int>) -> Option<Vec<Mixed>> {
    let ([_, rhs], results) = (pair(ir, op), op.results(ir));
    if is(ir, rhs, Int::is_zero) {
        return Some(vec![rhs.into(); 2]);
    }
    Some(vec![
        fold_result(op, ir, results[0], within_limit(|[a, b]| Some(a * b)))?,
        fold_result(op, ir, results[1], within_limit(|[a, b]| high(a, b)))?,
    ])
}

/// Replaces an op whose second result is not used with the plain op that gives the first.
fn keep_first_result<B: BuildOp>(
    op: Op,
    rw: &mut Rewriter<'_>,
    build: fn(Value, Value) -> B,
) -> Option<()> {
    let (&[first, second], [lhs, rhs]) = (op.results(rw).first_chunk()?, pair(rw, op));
    if second.is_used(rw) {
        return None;
    }
    let plain = rw.value(build(lhs, rhs));
    rw.replace_uses(first, plain);
    rw.erase(op);
    Some(())
}
