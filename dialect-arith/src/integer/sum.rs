//! Sums and differences.
//!
//! The patterns make ops without overflow flags: a regrouped sum can overflow where the first did not.

use ir_core::prelude::*;

use crate::fold::{
    create_uniform, either_order, filled, fold_binary, is, operands_of, other, pair, uniform,
};
use crate::{Arith, Constant, IntegerLike, IntegerOverflowFlags, MulI};

wrapping_ops! {
    /// The sum of two integers.
    #[op(
        name = "addi",
        traits(Pure, Commutative, Elementwise),
        fold = AddI::folded,
        canonicalize(merge_offsets::<AddI>, add_negation),
    )]
    pub struct AddI;

    /// The difference of two integers.
    #[op(
        name = "subi",
        traits(Pure, Elementwise),
        fold = SubI::folded,
        canonicalize(merge_offsets::<SubI>, subtract_minuend),
    )]
    pub struct SubI;
}

impl AddI {
    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        // `(a - b) + b` is `a`.
        let minuend = either_order(pair(ir, self), |difference, addend| {
            let [a, b] = operands_of::<SubI>(ir, difference)?;
            (b == addend).then(|| a.into())
        });
        minuend.or_else(|| fold_binary(self, ir, Int::is_zero, |a, b| Some(a + b)))
    }
}

impl SubI {
    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        let [lhs, rhs] = pair(ir, self);
        if lhs == rhs {
            return filled(ir, lhs, 0);
        }
        // `(a + b) - b` is `a`, and `a - (a - b)` is `b`.
        let addend = operands_of::<AddI>(ir, lhs).and_then(|sum| other(sum, rhs));
        let subtrahend = operands_of::<SubI>(ir, rhs).and_then(|[a, b]| (a == lhs).then_some(b));
        let left_over = addend.or(subtrahend).map(Mixed::from);
        left_over.or_else(|| fold_binary(self, ir, Int::is_zero, |a, b| Some(a - b)))
    }
}

/// A sum or difference with one constant, as `offset + value` or `offset - value`.
struct Offset {
    value: Value,
    is_negated: bool,
    offset: Int,
}

impl Offset {
    fn of(ir: &Ir, result: Value) -> Option<Self> {
        if let Some([value, offset]) = operands_of::<AddI>(ir, result) {
            return Some(Self { value, is_negated: false, offset: uniform(ir, offset)? });
        }
        let [lhs, rhs] = operands_of::<SubI>(ir, result)?;
        Some(match uniform::<Int>(ir, rhs) {
            Some(constant) => Self { value: lhs, is_negated: false, offset: -&constant },
            None => Self { value: rhs, is_negated: true, offset: uniform(ir, lhs)? },
        })
    }
}

/// `(x + 1) + 2` is `x + 3`, and likewise for any mix of sums and differences.
#[pattern]
fn merge_offsets<T: OpHandle>(op: T, rw: &mut Rewriter) -> Option<()> {
    let result = op.op().results(rw)[0];
    let outer = Offset::of(rw, result)?;
    let inner = Offset::of(rw, outer.value)?;
    let offset = match outer.is_negated {
        true => &outer.offset - &inner.offset,
        false => &outer.offset + &inner.offset,
    };
    let only_subtracts = [result, outer.value].iter().all(|it| it.defined_by::<SubI>(rw).is_some());
    let ty = result.ty(rw);
    if outer.is_negated != inner.is_negated {
        let offset = create_uniform(rw, ty, offset)?;
        rw.replace_with(op, SubI::build(offset, inner.value));
    } else if only_subtracts && !outer.is_negated {
        let offset = create_uniform(rw, ty, -&offset)?;
        rw.replace_with(op, SubI::build(inner.value, offset));
    } else {
        let offset = create_uniform(rw, ty, offset)?;
        rw.replace_with(op, AddI::build(inner.value, offset));
    }
    Some(())
}

/// `a + b * -1` is `a - b`.
#[pattern]
fn add_negation(op: AddI, rw: &mut Rewriter) -> Option<()> {
    let difference = either_order(pair(rw, op), |a, product| {
        let [b, factor] = operands_of::<MulI>(rw, product)?;
        is(rw, factor, Int::is_all_ones).then(|| SubI::build(a, b))
    })?;
    rw.replace_with(op, difference);
    Some(())
}

/// `(a - b) - a` is `0 - b`.
#[pattern]
fn subtract_minuend(op: SubI, rw: &mut Rewriter) -> Option<()> {
    let [_, b] = operands_of::<SubI>(rw, op.lhs(rw)).filter(|&[a, _]| a == op.rhs(rw))?;
    let zero = Constant::materialize(rw, filled(rw, b, 0)?);
    rw.replace_with(op, SubI::build(zero, b));
    Some(())
}
