//! `affine.delinearize_index`.

use dialect_arith::Constant;
use ir_core::eval::Each;
use ir_core::prelude::*;

use super::{LinearizeIndex, Radix, Sizes, are_in_range, basis_of, number};
use crate::Affine;

/// Splits an index into its digits in a basis, outermost first. Each size must be positive.
#[op(
    dialect = Affine,
    format = "$linear_index `into` $radix attr-dict `:` type($multi_index)",
    traits(NoMemoryEffect),
    speculatable = |op, ir| op.dynamic_basis(ir).is_empty(),
    verify = |op, ir| {
        let bad = op.static_basis(ir).iter().find(|&&size| size <= 0 && size != DYNAMIC);
        bad.map_or(Ok(()), |size| bail!("needs a positive basis, found {size}"))?;
        op.radix().verify_digits(ir, op.multi_index(ir).len())
    },
    evaluate = |op, ir, linear_index: i64, basis: Vec<i64>| {
        split(linear_index, &basis, op.multi_index(ir).len())
    },
    fold = |op, ir| match op.multi_index(ir) {
        [_] => Some(op.linear_index(ir).into()),
        _ => op.radix().fold_constants(ir),
    },
    canonicalize(drop_unit_sizes, cancel_equal_tail, split_last_digit),
)]
pub struct DelinearizeIndex {
    #[operand]
    linear_index: Index,
    #[family]
    radix: Radix,
    #[result]
    multi_index: Vec<Index>,
}

fn split(index: i64, basis: &[i64], count: usize) -> Result<Option<Each<i64>>> {
    let (mut rest, mut digits) = (index, vec![index; count]);
    for (inner, &size) in (1..count).rev().zip(basis.iter().rev()) {
        ensure!(size > 0, "needs a positive basis, found {size}");
        (rest, digits[inner]) = (rest.div_euclid(size), rest.rem_euclid(size));
        digits[0] = rest;
    }
    Ok(are_in_range(&digits, basis).then_some(Each(digits)))
}

impl DelinearizeIndex {
    /// Describes one with `count` results: as many as `basis` has sizes, or one more.
    pub fn build_mixed(index: Value, basis: &[Mixed], count: usize) -> DelinearizeIndexBuilder {
        Self::build(index, basis, &vec![Type::index(); count])
    }

    pub(super) fn sizes(self, ir: &Ir) -> Sizes {
        self.radix().sizes(ir, self.multi_index(ir).len())
    }

    /// The digits of `index`, of which there may be none.
    pub(super) fn digits(rw: &mut Rewriter, index: Value, sizes: &[Option<Mixed>]) -> Vec<Value> {
        if sizes.len() <= 1 {
            return vec![index; sizes.len()];
        }
        rw.create(Self::build_mixed(index, &basis_of(sizes), sizes.len())).multi_index(rw).to_vec()
    }
}

/// A digit of size 1 is 0.
#[pattern]
fn drop_unit_sizes(op: DelinearizeIndex, rw: &mut Rewriter) -> Option<()> {
    let sizes = op.sizes(rw);
    let is_unit: Vec<_> = sizes.iter().map(|&size| number(size, rw) == Some(1)).collect();
    is_unit.contains(&true).then_some(())?;
    let kept: Sizes = sizes.into_iter().zip(&is_unit).filter(|it| !it.1).map(|it| it.0).collect();
    let zero = rw.value(Constant::index(0));
    let mut digits = DelinearizeIndex::digits(rw, op.linear_index(rw), &kept).into_iter();
    let digit = |&is_unit: &bool| if is_unit { zero } else { digits.next().unwrap_or(zero) };
    rw.replace(op, is_unit.iter().map(digit).collect::<Vec<_>>());
    Some(())
}

fn disjoint_source(op: DelinearizeIndex, ir: &Ir) -> Option<LinearizeIndex> {
    op.linear_index(ir).defined_by::<LinearizeIndex>(ir).filter(|source| source.disjoint(ir))
}

/// The last digits are those that went into the index, as far as the two bases end alike.
#[pattern]
fn cancel_equal_tail(op: DelinearizeIndex, rw: &mut Rewriter) -> Option<()> {
    let source = disjoint_source(op, rw)?;
    let (ours, theirs, inputs) = (op.sizes(rw), source.sizes(rw), source.multi_index(rw).to_vec());
    let pairs = ours.iter().rev().zip(theirs.iter().rev());
    let mut tail = pairs.take_while(|(a, b)| a == b && a.is_some()).count();
    // Our outermost digit takes all that is left, so it is theirs only if nothing else is.
    if tail == ours.len() && tail < theirs.len() {
        tail = tail.checked_sub(1)?;
    }
    (tail > 0).then_some(())?;
    let (head, their_head) = (ours.len() - tail, theirs.len() - tail);
    let rest = LinearizeIndex::number(rw, &inputs[..their_head], &theirs[..their_head], true);
    let digits = DelinearizeIndex::digits(rw, rest, &ours[..head]);
    rw.replace(op, [&digits, &inputs[their_head..]].concat());
    Some(())
}

/// Where our last digits together have the size of the last that went in, they are its digits.
#[pattern]
fn split_last_digit(op: DelinearizeIndex, rw: &mut Rewriter) -> Option<()> {
    let source = disjoint_source(op, rw)?;
    let (ours, theirs, inputs) = (op.sizes(rw), source.sizes(rw), source.multi_index(rw).to_vec());
    let (&last, others) = inputs.split_last()?;
    let (target, mut product, mut head) = (number(*theirs.last()?, rw)?, 1i64, ours.len());
    while product < target {
        head = head.checked_sub(1)?;
        product = product.checked_mul(number(ours[head], rw).filter(|&size| size > 0)?)?;
    }
    (product == target && ours.len() - head >= 2 && head > 0).then_some(())?;
    let rest = LinearizeIndex::number(rw, others, &theirs[..others.len()], true);
    let mut digits = DelinearizeIndex::digits(rw, rest, &ours[..head]);
    digits.extend(DelinearizeIndex::digits(rw, last, &ours[head..]));
    rw.replace(op, digits);
    Some(())
}
