//! Lowers the affine dialect to arith, scf, memref and vector.

mod arithmetic;

use dialect_affine as affine;
use dialect_affine::{AffineValueMap, DmaPlace};
use dialect_arith::{AndI, Arith, AtomicRmwKind, CmpI, CmpIPredicate, Constant};
use dialect_memref as memref;
use dialect_scf as scf;
use dialect_vector as vector;
use ir_core::AffineOperator::{Add, FloorDiv, Mod, Mul};
use ir_core::prelude::*;
use ir_core::{Signedness, UnrealizedConversionCast};

use self::arithmetic::Arithmetic;
use crate::scf::inline_body;

/// Turns the ops of the affine dialect into arithmetic, scf loops and plain accesses.
#[pass(creates(Arith, scf::Scf, memref::MemRefDialect, vector::VectorDialect))]
pub struct LowerAffine;

impl Pass for LowerAffine {
    fn run(&self, root: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        state.preserve_all_unless(root.for_each_scope(ir, &lower_affine)?);
        Ok(())
    }
}

/// Lowers the ops in `scope`, and tells whether there were any.
pub(crate) fn lower_affine(scope: Op, ir: &mut Ir) -> Result<bool> {
    // A terminator goes with the op around it.
    let is_affine =
        |op: &Op| op.def(ir).dialect() == Some(affine::Affine::DEF) && !op.is::<affine::Yield>(ir);
    let ops: Vec<Op> = scope.ops_in_scope(ir).filter(is_affine).collect();
    let math = &mut Arithmetic::default();
    for &op in &ops {
        let rw = &mut Rewriter::before(ir, op);
        let results = match op.cast::<affine::Parallel>(rw) {
            Some(op) => Some(parallel(op, math, rw)?),
            None => index(op, math, rw)
                .or_else(|| access(op, math, rw))
                .or_else(|| control(op, math, rw)),
        };
        if let Some(results) = results {
            rw.replace(op, results);
        }
    }
    Ok(!ops.is_empty())
}

/// The results of an op that computes indices.
fn index(op: Op, math: &mut Arithmetic, rw: &mut Rewriter) -> Option<Vec<Value>> {
    Some(if let Some(op) = op.cast::<affine::Apply>(rw) {
        math.results(&op.value_map(rw), rw)
    } else if let Some(choice) = op.cast::<affine::Extremum>(rw) {
        let map = choice.value_map(rw);
        vec![if op.is::<affine::Min>(rw) { math.least(&map, rw) } else { math.greatest(&map, rw) }]
    } else if let Some(op) = op.cast::<affine::LinearizeIndex>(rw) {
        let (digits, basis) = (op.multi_index(rw).to_vec(), op.basis(rw));
        let Some((&outermost, inner)) = digits.split_first() else {
            return Some(vec![math.number(0, rw)]);
        };
        let pairs = inner.iter().zip(&basis[basis.len() - inner.len()..]);
        vec![pairs.fold(outermost, |index, (&digit, &size)| {
            let scaled = math.binary(Mul, index, size, rw);
            math.binary(Add, scaled, digit.into(), rw)
        })]
    } else {
        let op = op.cast::<affine::DelinearizeIndex>(rw)?;
        let mut digits = vec![op.linear_index(rw); op.multi_index(rw).len()];
        for (inner, size) in (1..digits.len()).rev().zip(op.basis(rw).into_iter().rev()) {
            digits[inner] = math.binary(Mod, digits[0], size, rw);
            digits[0] = math.binary(FloorDiv, digits[0], size, rw);
        }
        digits
    })
}

/// Creates the counterpart of an op that accesses memory, and gives its results.
fn access(op: Op, math: &mut Arithmetic, rw: &mut Rewriter) -> Option<Vec<Value>> {
    let Some(subscripts) = op.cast::<affine::Subscripted>(rw) else { return dma(op, math, rw) };
    let at = &math.results(&subscripts.value_map(rw), rw);
    let new = if let Some(op) = op.cast::<affine::Load>(rw) {
        memref::Load::build(op.memref(rw), at).create(rw).op()
    } else if let Some(op) = op.cast::<affine::Store>(rw) {
        memref::Store::build(op.value(rw), op.memref(rw), at).create(rw).op()
    } else if let Some(op) = op.cast::<affine::VectorLoad>(rw) {
        vector::Load::build(op.memref(rw), at, op.result(rw).ty(rw)).create(rw).op()
    } else if let Some(op) = op.cast::<affine::VectorStore>(rw) {
        vector::Store::build(op.value(rw), op.memref(rw), at).create(rw).op()
    } else {
        let op = op.cast::<affine::Prefetch>(rw)?;
        let (is_write, hint, is_data) =
            (op.is_write(rw), op.locality_hint(rw), op.is_data_cache(rw));
        memref::Prefetch::build(op.memref(rw), at, is_write, hint, is_data).create(rw).op()
    };
    Some(new.results(rw).to_vec())
}

fn dma(op: Op, math: &mut Arithmetic, rw: &mut Rewriter) -> Option<Vec<Value>> {
    if let Some(op) = op.cast::<affine::DmaWait>(rw) {
        let (tag, count) = (op.tag(rw)?, *op.operands(rw).last()?);
        memref::DmaWait::build(tag.memref, &math.results(&tag.indices, rw), count).create(rw);
    } else {
        let op = op.cast::<affine::DmaStart>(rw)?;
        let (places, counts) = (op.places(rw)?, op.counts(rw).to_vec());
        let operands = |it: DmaPlace| [vec![it.memref], math.results(&it.indices, rw)].concat();
        let [source, target, tag] = places.map(operands);
        memref::DmaStart::build(&[&source, &target, &counts[..1], &tag, &counts[1..]].concat())
            .create(rw);
    }
    Some(Vec::new())
}

/// Moves the regions of an `affine.for` or `affine.if` into its counterpart, and gives the results of that.
fn control(op: Op, math: &mut Arithmetic, rw: &mut Rewriter) -> Option<Vec<Value>> {
    let new = if let Some(op) = op.cast::<affine::For>(rw) {
        let (lower, upper) =
            (math.greatest(&op.lower_bound(rw), rw), math.least(&op.upper_bound(rw), rw));
        let step = math.number(op.step(rw), rw);
        scf::For::build(lower, upper, step, op.inits(rw)).create(rw).op()
    } else {
        let condition = holds(op.cast(rw)?, math, rw);
        scf::If::build(condition, &Vec::from_iter(op.result_types(rw))).create(rw).op()
    };
    for index in 0..op.regions(rw).len() {
        let (from, to) = (op.regions(rw)[index], new.regions(rw)[index]);
        if let Some(end) = rw.move_blocks(from, to, None).and_then(|block| block.last_op(rw)) {
            scf::Yield::build(end.operands(rw)).replace(&mut Rewriter::before(rw, end), end);
        }
    }
    Some(new.results(rw).to_vec())
}

fn holds(op: affine::If, math: &mut Arithmetic, rw: &mut Rewriter) -> Value {
    let (set, zero) = (op.condition(rw), math.number(0, rw));
    let values = math.results(&AffineValueMap::new(set.to_map(), op.operands(rw)), rw);
    let mut all = None;
    for (constraint, value) in set.constraints().zip(values) {
        let predicate = if constraint.is_equality { CmpIPredicate::Eq } else { CmpIPredicate::Sge };
        let holds = CmpI::build(predicate, value, zero).value(rw);
        all = Some(all.map_or(holds, |all| AndI::build(all, holds).value(rw)));
    }
    all.expect("a set has a constraint")
}

fn parallel(op: affine::Parallel, math: &mut Arithmetic, rw: &mut Rewriter) -> Result<Vec<Value>> {
    let mut grid: [Vec<Value>; 3] = Default::default();
    let mut ranges: Vec<_> = op.ranges(rw).into_iter().zip(op.steps(rw).iter()).collect();
    let rank = ranges.len();
    if rank == 0 {
        // An `scf.parallel` needs a variable.
        ranges.push(([0, 1].map(AffineValueMap::constant), 1));
    }
    for ([lower, upper], step) in ranges {
        if step <= 0 {
            return Err(op.error(rw, format_args!("needs a positive step, found {step}")));
        }
        let range = [math.greatest(&lower, rw), math.least(&upper, rw), math.number(step, rw)];
        grid.iter_mut().zip(range).for_each(|(list, value)| list.push(value));
    }
    let kinds: Vec<AtomicRmwKind> = op.reductions(rw).iter().collect();
    let types: Vec<_> = op.result_types(rw).collect();
    let identity = |(kind, &ty): (&AtomicRmwKind, &Type)| match kind.identity(signless(ty)) {
        Some(identity) => Constant::build(identity).value(rw),
        None => rw.value(dialect_ub::Poison::build(signless(ty))),
    };
    let inits: Vec<_> = kinds.iter().zip(&types).map(identity).collect();
    let body = |rw: &mut Rewriter, variables: &[Value]| {
        let values = inline_body(op.region(rw), &variables[..rank], rw);
        values.into_iter().map(|value| retyped(value, signless(value.ty(rw)), rw)).collect()
    };
    let combine =
        |rw: &mut Rewriter, index: usize, total, value| kinds[index].create(rw, total, value);
    let new = scf::Parallel::create(rw, grid.each_ref().map(Vec::as_slice), &inits, body, combine);
    let results = new.results(rw).to_vec();
    Ok(results.into_iter().zip(types).map(|(total, ty)| retyped(total, ty, rw)).collect())
}

/// A reduction may be of signed or unsigned integers, which arith does not take.
fn signless(ty: Type) -> Type {
    ty.cast::<IntegerType>()
        .map_or(ty, |it| IntegerType::new(it.width(), Signedness::Signless).into())
}

fn retyped(value: Value, ty: Type, rw: &mut Rewriter) -> Value {
    if value.ty(rw) == ty {
        value
    } else {
        UnrealizedConversionCast::build(&[value], &[ty]).value(rw)
    }
}
