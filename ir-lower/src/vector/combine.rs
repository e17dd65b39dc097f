//! Reductions, products and scans. Each element of a result goes through the same operations, in the
//! same order, as in the interpreter.

use dialect_llvm::{self as llvm, FastMathFlags, intr};
use dialect_vector::{
    CombiningKind, Contraction, Fma, MultiDimReduction, OuterProduct, Reduction, Scan,
};
use ir_core::eval::{Indices, indices};
use ir_core::prelude::*;

use super::mask::{select, unmasked};
use super::rows::{self, Rows, assemble, from_lanes, position, row_type, splat, split, width};
use super::{MOST_ELEMENTS, check_fixed, check_number, check_types};
use crate::build::by_rows;
use crate::types::llvm_type;

rules! {
    conversion = pub(super) rules;

    lower_reduction: op @ Reduction => unmasked(*op, rw)?;
    lower_multi_reduction: op @ MultiDimReduction => unmasked(*op, rw)?;
    lower_contraction: op @ Contraction => unmasked(*op, rw)?;
    lower_outer_product: op @ OuterProduct => unmasked(*op, rw)?;
    lower_fma: op @ Fma => fma(op, rw)?;
    lower_scan: op @ Scan => scan(op, rw)?;
}

/// Combines two scalars, or two rows lane by lane.
fn combine(rw: &mut Rewriter<'_>, kind: CombiningKind, a: Value, b: Value) -> Value {
    use CombiningKind::*;
    let is_float = a.ty(rw).element_or_self().is_float();
    match kind {
        Add if is_float => rw.value(llvm::FAdd::build(a, b)),
        Mul if is_float => rw.value(llvm::FMul::build(a, b)),
        Add => rw.value(llvm::Add::build(a, b)),
        Mul => rw.value(llvm::Mul::build(a, b)),
        And => rw.value(llvm::And::build(a, b)),
        Or => rw.value(llvm::Or::build(a, b)),
        Xor => rw.value(llvm::XOr::build(a, b)),
        Minui => rw.value(intr::UMin::build(a, b)),
        Minsi => rw.value(intr::SMin::build(a, b)),
        Maxui => rw.value(intr::UMax::build(a, b)),
        Maxsi => rw.value(intr::SMax::build(a, b)),
        Minnumf => rw.value(intr::MinNum::build(a, b)),
        Maxnumf => rw.value(intr::MaxNum::build(a, b)),
        Minimumf => rw.value(intr::Minimum::build(a, b)),
        Maximumf => rw.value(intr::Maximum::build(a, b)),
    }
}

/// Combines the scalar `acc` with each lane of `row` in turn.
fn reduce(
    rw: &mut Rewriter<'_>,
    kind: CombiningKind,
    flags: FastMathFlags,
    acc: Value,
    row: Value,
) -> Value {
    use CombiningKind::*;
    let is_float = acc.ty(rw).is_float();
    let total = match kind {
        Add if is_float => return rw.value(intr::ReduceFAdd::build(acc, row).fastmath(flags)),
        Mul if is_float => return rw.value(intr::ReduceFMul::build(acc, row).fastmath(flags)),
        Add => rw.value(intr::ReduceAdd::build(row)),
        Mul => rw.value(intr::ReduceMul::build(row)),
        And => rw.value(intr::ReduceAnd::build(row)),
        Or => rw.value(intr::ReduceOr::build(row)),
        Xor => rw.value(intr::ReduceXor::build(row)),
        Minui => rw.value(intr::ReduceUMin::build(row)),
        Minsi => rw.value(intr::ReduceSMin::build(row)),
        Maxui => rw.value(intr::ReduceUMax::build(row)),
        Maxsi => rw.value(intr::ReduceSMax::build(row)),
        Minnumf => rw.value(intr::ReduceFMin::build(row)),
        Maxnumf => rw.value(intr::ReduceFMax::build(row)),
        Minimumf => rw.value(intr::ReduceFMinimum::build(row)),
        Maximumf => rw.value(intr::ReduceFMaximum::build(row)),
    };
    combine(rw, kind, acc, total)
}

/// The constant that `number` gives for the llvm type `ty`.
fn constant(rw: &mut Rewriter<'_>, ty: Type, number: impl FnOnce(Type) -> Datum) -> Value {
    let attr = number(ty).to_attr(ty).expect("a number has an attribute");
    rw.value(llvm::Constant::build(attr, ty))
}

/// `row` with elements of type `element`, where integers are signed.
pub(super) fn convert(rw: &mut Rewriter<'_>, row: Value, element: Type) -> Value {
    let (from, ty) = (row.ty(rw).element_or_self(), row.ty(rw).with_element(element));
    match (from.is_float(), element.is_float(), from.bit_width().cmp(&element.bit_width())) {
        _ if from == element => row,
        (false, true, _) => rw.value(llvm::SIToFP::build(row, ty)),
        (false, _, order) if order.is_lt() => rw.value(llvm::SExt::build(row, ty)),
        (false, ..) => rw.value(llvm::Trunc::build(row, ty)),
        (_, _, order) if order.is_lt() => rw.value(llvm::FPExt::build(row, ty)),
        (_, _, order) if order.is_gt() => rw.value(llvm::FPTrunc::build(row, ty)),
        // Both `f16` and `bf16` fit in `f32`.
        _ => {
            let wide = convert(rw, row, Type::f32());
            convert(rw, wide, element)
        }
    }
}

/// A vector with the loop that runs along each of its dimensions.
struct Indexed {
    rows: Rows,
    loops: Vec<usize>,
}

impl Indexed {
    /// Its elements from `point` on, along the loop `axis`.
    fn line(
        &mut self,
        rw: &mut Rewriter<'_>,
        point: &[i64],
        axis: usize,
        like: VectorType,
    ) -> Value {
        let start = Indices::from_iter(self.loops.iter().map(|&it| point[it]));
        let step = Indices::from_iter(self.loops.iter().map(|&it| i64::from(it == axis)));
        let [start, stride] = [start, step].map(|index| position(self.rows.shape, &index));
        self.rows.line(rw, start, stride, like)
    }
}

/// Loops that combine the product of some factors into the elements of a result.
struct Nest {
    kind: CombiningKind,
    flags: FastMathFlags,
    /// The size of each loop, and whether it is scalable.
    sizes: Vec<(i64, bool)>,
    /// The loops along the dimensions of the result, and the others.
    kept: Vec<usize>,
    reduced: Vec<usize>,
    /// The loop that is done a row at a time: the last of `kept` or of `reduced`.
    axis: usize,
    result: Type,
    factors: Vec<Indexed>,
    mask: Option<Indexed>,
}

impl Nest {
    /// Each of `factors` comes with the loops along its dimensions.
    fn new(
        rw: &mut Converter<'_>,
        kind: CombiningKind,
        factors: Vec<(Value, Vec<usize>)>,
        (result, kept): (Type, Vec<usize>),
        mask: Option<Value>,
    ) -> Option<Self> {
        let count = factors.iter().flat_map(|(_, loops)| loops).max().map_or(1, |last| last + 1);
        let mut sizes = vec![(1, false); count];
        for (factor, loops) in &factors {
            let ty = factor.ty(rw).cast::<VectorType>()?;
            check_number(ty.element(), rw)?;
            rw.require(
                !ty.element().is_float() || result.element_or_self().is_float(),
                "it adds floats to integers",
            )?;
            loops.iter().zip(ty.dims()).for_each(|(&it, dim)| sizes[it] = dim);
        }
        check_number(result.element_or_self(), rw)?;
        let reduced = Vec::from_iter((0..count).filter(|it| !kept.contains(it)));
        let is_innermost =
            |axis: &usize| factors.iter().all(|(_, loops)| loops.last() == Some(axis));
        let axis =
            *reduced.last().filter(|it| kept.is_empty() || is_innermost(it)).or(kept.last())?;
        let mut others = sizes.iter().enumerate().filter(|&(at, _)| at != axis).map(|(_, dim)| dim);
        let rows = others.try_fold(1_i64, |rows, &(size, scalable)| {
            rows.checked_mul(size).filter(|_| !scalable)
        });
        let is_small = rows.is_some_and(|rows| rows <= MOST_ELEMENTS);
        rw.require(
            is_small,
            format_args!("it takes a scalable number of steps, or more than {MOST_ELEMENTS}"),
        )?;
        let mask =
            mask.map(|mask| Indexed { rows: Rows::of(rw, mask), loops: (0..count).collect() });
        let factors = factors
            .into_iter()
            .map(|(it, loops)| Indexed { rows: Rows::of(rw, it), loops })
            .collect();
        Some(Self {
            kind,
            flags: FastMathFlags::NONE,
            sizes,
            kept,
            reduced,
            axis,
            result,
            factors,
            mask,
        })
    }

    fn element(&self) -> Type {
        llvm_type(self.result.element_or_self())
    }

    /// Combines into `total`, a row or a scalar, all terms for the part of the result that starts at `index`.
    fn accumulate(&mut self, rw: &mut Rewriter<'_>, mut total: Value, index: &[i64]) -> Value {
        let (kind, axis, element) = (self.kind, self.axis, self.element());
        let (row, mut point) = (row_type(self.sizes[axis], element), vec![0; self.sizes.len()]);
        self.kept.iter().zip(index).for_each(|(&it, &at)| point[it] = at);
        let stepped = Vec::from_iter(self.reduced.iter().copied().filter(|&it| it != axis));
        for step in indices(&Indices::from_iter(stepped.iter().map(|&it| self.sizes[it].0))) {
            stepped.iter().zip(step).for_each(|(&it, at)| point[it] = at);
            let mut term = None;
            for factor in &mut self.factors {
                let line = factor.line(rw, &point, axis, row);
                let line = convert(rw, line, element);
                term =
                    Some(term.map_or(line, |first| combine(rw, CombiningKind::Mul, first, line)));
            }
            let mut term = term.expect("there is a factor");
            let mask = self.mask.as_mut().map(|mask| mask.line(rw, &point, axis, row));
            if total.ty(rw).is_vector() {
                let next = combine(rw, kind, total, term);
                total = select(rw, mask, next, total);
                continue;
            }
            if mask.is_some() {
                let identity = constant(rw, element, |ty| kind.identity(ty));
                let identities = splat(rw, identity, row);
                term = select(rw, mask, term, identities);
            }
            total = reduce(rw, kind, self.flags, total, term);
        }
        total
    }

    /// The result. It starts as `first`, and `last` is combined into it at the end.
    fn emit(mut self, rw: &mut Converter<'_>, first: Option<Value>, last: Option<Value>) -> Value {
        let (kind, ty, (_, row)) = (self.kind, self.result, split(self.result));
        let mut first = match first {
            Some(first) => Rows::of(rw, first),
            None => Rows::new(constant(rw, row.element(), |ty| kind.start(ty)), row.element()),
        };
        if !ty.is_vector() && last.is_none() {
            let start = first.element(rw, 0);
            return self.accumulate(rw, start, &[]);
        }
        let mut last = last.map(|last| Rows::of(rw, last));
        assemble(rw, ty, |rw, outer| {
            let at = position(first.shape, outer);
            let total = if self.kept.last() == Some(&self.axis) {
                let start = first.line(rw, at, 1, row);
                self.accumulate(rw, start, outer)
            } else {
                rows::from_elements(rw, row, |rw, lane| {
                    let start = first.element(rw, at + lane);
                    self.accumulate(rw, start, &[outer, &[lane]].concat())
                })
            };
            last.as_mut().map_or(total, |last| {
                let last = last.at(rw, outer);
                combine(rw, kind, total, last)
            })
        })
    }
}

pub(super) fn reduction(
    op: Reduction,
    rw: &mut Converter<'_>,
    mask: Option<Value>,
) -> Option<Value> {
    let (kind, acc, ty) = (op.kind(rw), op.acc(rw), op.dest_type(rw));
    let (factor, flags) = ((op.vector(rw), vec![0]), crate::elementwise::fast(op.fastmath(rw)));
    let nest = Nest::new(rw, kind, vec![factor], (ty, Vec::new()), mask)?;
    Some(Nest { flags, ..nest }.emit(rw, acc, None))
}

pub(super) fn multi_reduction(
    op: MultiDimReduction,
    rw: &mut Converter<'_>,
    mask: Option<Value>,
) -> Option<Value> {
    let (kind, acc, ty) = (op.kind(rw), op.acc(rw), op.dest_type(rw));
    let is_valid = kind.check(ty.element_or_self()).is_ok();
    rw.require(is_valid, format_args!("`{kind}` is not for {ty}"))?;
    let loops = Vec::from_iter(0..op.source_type(rw).rank());
    let kept =
        loops.iter().copied().filter(|&it| !op.reduction_dims(rw).contains(&(it as i64))).collect();
    let factor = (op.source(rw), loops);
    Some(Nest::new(rw, kind, vec![factor], (ty, kept), mask)?.emit(rw, Some(acc), None))
}

pub(super) fn contraction(
    op: Contraction,
    rw: &mut Converter<'_>,
    mask: Option<Value>,
) -> Option<Value> {
    let (kind, acc, ty, [lhs, rhs, kept]) =
        (op.kind(rw), Some(op.acc(rw)), op.result_type(rw), op.operand_loops(rw));
    let (first, last) =
        if mask.is_none() && op.adds_acc_last(rw) { (None, acc) } else { (acc, None) };
    let factors = vec![(op.lhs(rw), lhs), (op.rhs(rw), rhs)];
    Some(Nest::new(rw, kind, factors, (ty, kept), mask)?.emit(rw, first, last))
}

pub(super) fn outer_product(
    op: OuterProduct,
    rw: &mut Converter<'_>,
    mask: Option<Value>,
) -> Option<Value> {
    let (kind, ty) = (op.kind(rw), op.result_type(rw));
    check_number(ty.element(), rw)?;
    let [mut lhs, mut rhs] = [op.lhs(rw), op.rhs(rw)].map(|it| Rows::of(rw, it));
    let [mut acc, mut mask] = [op.acc(rw), mask].map(|it| it.map(|it| Rows::of(rw, it)));
    let (_, row) = split(ty);
    Some(assemble(rw, ty, |rw, outer| {
        let a = outer.first().map_or((0, 1), |&at| (at, 0));
        let (a, b) = (lhs.line(rw, a.0, a.1, row), rhs.line(rw, 0, 1, row));
        let Some(acc) = acc.as_mut().map(|acc| acc.at(rw, outer)) else {
            return combine(rw, CombiningKind::Mul, a, b);
        };
        let total = if kind == CombiningKind::Add && ty.element().is_float() {
            rw.value(intr::Fma::build(a, b, acc))
        } else {
            let product = combine(rw, CombiningKind::Mul, a, b);
            combine(rw, kind, acc, product)
        };
        let mask = mask.as_mut().map(|mask| mask.at(rw, outer));
        select(rw, mask, total, acc)
    }))
}

fn fma(op: Fma, rw: &mut Converter<'_>) -> Option<Value> {
    let (ty, operands) = (op.result_type(rw), op.operands(rw).to_vec());
    check_types(op, rw)?;
    check_number(ty.element(), rw)?;
    let operands = rw.converted_all(&operands);
    Some(by_rows(rw, *ty, &operands, &mut |rw, _, it| {
        rw.value(intr::Fma::build(it[0], it[1], it[2]))
    }))
}

/// All elements that have one index along the scanned dimension are worked on as one row.
fn scan(op: Scan, rw: &mut Converter<'_>) -> Option<[Value; 2]> {
    let (ty, total_type, dim) =
        (op.source_type(rw), op.initial_value_type(rw), op.reduction_dim(rw) as usize);
    check_types(op, rw)?;
    check_fixed(ty, rw)?;
    check_fixed(total_type, rw)?;
    check_number(ty.element(), rw)?;
    let (kind, is_inclusive) = (op.kind(rw), op.inclusive(rw));
    let [mut source, mut initial] =
        [op.source(rw), op.initial_value(rw)].map(|it| Rows::of(rw, it));
    let (count, inner) = (ty.shape()[dim], ty.shape()[dim + 1..].iter().product::<i64>());
    let flat = VectorType::new(&[total_type.element_count()?], source.row.element());
    let mut totals = Vec::from_iter((!is_inclusive).then(|| initial.line(rw, 0, 1, flat)));
    for step in 0..count - totals.len() as i64 {
        let lane = |at| source.lane(rw, (at / inner * count + step) * inner + at % inner);
        let lanes = Vec::from_iter((0..width(flat)).map(lane));
        let next = rows::pick(rw, &lanes, flat.element());
        totals.push(totals.last().map_or(next, |&total| combine(rw, kind, total, next)));
    }
    let steps = from_lanes(rw, ty, |_, at| {
        Some((totals[(at / inner % count) as usize], at / inner / count * inner + at % inner))
    });
    Some([steps, from_lanes(rw, total_type, |_, at| Some((totals[count as usize - 1], at)))])
}
