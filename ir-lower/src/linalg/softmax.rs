//! Lowers `linalg.softmax` to three loops over each row, which need no buffer of their own.

use dialect_arith::{AddF, Constant, DivF, MaxNumF, SubF};
use dialect_linalg::Softmax;
use dialect_math::Exp;
use dialect_memref::{Dim, Load, Store};
use dialect_scf::For;
use ir_core::prelude::*;
use ir_core::stack;

pub(super) fn to_loops(op: Softmax, rw: &mut Rewriter<'_>) -> Result<bool> {
    if !op.operand_types(rw).all(|ty| ty.is::<MemRefType>()) {
        return Ok(false);
    }
    let element = op.input_type(rw).element();
    let Some(ty) = element.cast::<FloatType>() else { bail!("needs floats, found {element}") };
    let [zero, one] = [0, 1].map(|it| Constant::index(it).value(rw));
    let sizes = Dim::sizes(rw, op.input(rw)).into_iter();
    let bounds = sizes.map(|size| [zero, Constant::materialize(rw, size), one]).collect::<Vec<_>>();
    let starts = [-Float::largest(ty.format()), Float::zero(ty.format())];
    let [least, no_sum] = starts.map(|it| Constant::build(FloatAttr::new(it).into()).value(rw));
    Rows { op, bounds: &bounds, least, no_sum }.create(rw, &mut vec![zero; bounds.len()], 0);
    rw.erase(op);
    Ok(true)
}

struct Rows<'a> {
    op: Softmax,
    /// The loop over each dimension.
    bounds: &'a [[Value; 3]],
    least: Value,
    no_sum: Value,
}

impl Rows<'_> {
    /// Goes over the rows whose `index` is given for the dimensions before `dim`.
    fn create(&self, rw: &mut Rewriter<'_>, index: &mut [Value], dim: usize) {
        if dim == index.len() {
            self.row(rw, index);
        } else if dim as i64 == self.op.dimension(rw) {
            self.create(rw, index, dim + 1);
        } else {
            For::create(rw, self.bounds[dim], &[], |rw, counter, _| {
                index[dim] = counter;
                stack::grow(|| self.create(rw, index, dim + 1));
                Vec::new()
            });
        }
    }

    fn row(&self, rw: &mut Rewriter<'_>, index: &mut [Value]) {
        let (input, output, dim) =
            (self.op.input(rw), self.op.output(rw), self.op.dimension(rw) as usize);
        let greatest = For::create(rw, self.bounds[dim], &[self.least], |rw, counter, greatest| {
            index[dim] = counter;
            vec![MaxNumF::build(Load::build(input, index).value(rw), greatest[0]).value(rw)]
        });
        let greatest = greatest.op().results(rw)[0];
        let sum = For::create(rw, self.bounds[dim], &[self.no_sum], |rw, counter, sum| {
            index[dim] = counter;
            let power = SubF::build(Load::build(input, index).value(rw), greatest).value(rw);
            let exponential = Exp::build(power).value(rw);
            Store::build(exponential, output, index).create(rw);
            vec![AddF::build(exponential, sum[0]).value(rw)]
        });
        let sum = sum.op().results(rw)[0];
        For::create(rw, self.bounds[dim], &[], |rw, counter, _| {
            index[dim] = counter;
            let share = DivF::build(Load::build(output, index).value(rw), sum).value(rw);
            Store::build(share, output, index).create(rw);
            Vec::new()
        });
    }
}
