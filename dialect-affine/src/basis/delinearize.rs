//! `affine.delinearize_index`.

use dialect_arith::Constant;
use ir_core::prelude::*;
use ir_core::{MixedField, directives::ParenIndexList};

use super::{Basis, LinearizeIndex, Sizes, basis_of, number};
use crate::Affine;

/// Splits an index into its digits in a basis, outermost first.
#[op(
    dialect = Affine,
    format = "$linear_index `into` custom<ParenIndexList>($dynamic_basis, $static_basis) attr-dict \
              `:` type($multi_index)",
    traits(Pure),
    verify = |op, ir| {
        let bad = op.static_basis(ir).iter().find(|&&size| size <= 0 && size != DYNAMIC);
        bad.map_or(Ok(()), |size| bail!("needs a positive basis, found {size}"))?;
        BASIS.verify(op.op(), ir, op.multi_index(ir).len())
    },
    fold = DelinearizeIndex::fold_digits,
    canonicalize(drop_unit_sizes, cancel_equal_tail, split_last_digit),
)]
pub struct DelinearizeIndex {
    #[operand]
    linear_index: Index,
    #[operand]
    dynamic_basis: Vec<Index>,
    #[attr]
    static_basis: Vec<i64>,
    #[result]
    multi_index: Vec<Index>,
}

const BASIS: Basis =
    Basis(MixedField::new(DelinearizeIndex::DYNAMIC_BASIS, DelinearizeIndex::STATIC_BASIS));

impl DelinearizeIndex {
    /// Describes one with `count` results: as many as `basis` has sizes, or one more.
    pub fn build_mixed(index: Value, basis: &[Mixed], count: usize) -> DelinearizeIndexBuilder {
        let (statics, values) = Mixed::split(basis);
        Self::build(index, &values, &statics, &vec![Type::index(); count])
    }

    /// The basis.
    pub fn basis(self, ir: &Ir) -> Vec<Mixed> {
        BASIS.0.get(self.op(), ir)
    }

    pub(super) fn sizes(self, ir: &Ir) -> Sizes {
        BASIS.sizes(self.op(), ir, self.multi_index(ir).len())
    }

    /// The digits of `index`, of which there may be none.
    pub(super) fn digits(rw: &mut Rewriter, index: Value, sizes: &[Option<Mixed>]) -> Vec<Value> {
        if sizes.len() <= 1 {
            return vec![index; sizes.len()];
        }
        rw.create(Self::build_mixed(index, &basis_of(sizes), sizes.len())).multi_index(rw).to_vec()
    }

    fn fold_digits(self, ir: &mut Ir) -> Option<Folded> {
        if self.multi_index(ir).len() == 1 {
            return Some(self.linear_index(ir).into());
        }
        BASIS.fold_constants(self.op(), ir).or_else(|| {
            let (mut rest, mut digits) = (self.linear_index(ir).constant_int(ir)?, Vec::new());
            for &size in self.sizes(ir).get(1..)?.iter().rev() {
                let size = number(size, ir).filter(|&size| size > 0)?;
                digits.push(rest.rem_euclid(size));
                rest = rest.div_euclid(size);
            }
            digits.push(rest);
            Some(digits.into_iter().rev().map(Mixed::index).collect::<Vec<_>>().into())
        })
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
