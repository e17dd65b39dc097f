//! The option `checked`: puts a `cf.assert` before each op that can go out of bounds or divide by zero.

use dialect_arith::CmpIPredicate::{self, Eq, Ne, Sge, Ule, Ult};
use dialect_arith::{self as arith, AddI, AndI, CmpI, Constant, MulI, OrI, SubI};
use dialect_cf::Assert;
use dialect_index as index;
use dialect_memref as memref;
use dialect_vector as vector;
use ir_core::prelude::*;

use crate::convert::patterns;

/// Runs once loops are written out, so that each access is an op of its own.
pub(crate) fn insert_checks(scope: Op, ir: &mut Ir) -> Result<bool> {
    let list = patterns![
        load,
        store,
        atomic_rmw,
        generic_atomic_rmw,
        subview,
        cast,
        copy,
        allocation,
        vector_load,
        vector_store,
        transfer,
        masked_load,
        masked_store,
        division,
        index_division,
    ];
    let (types, target) = (TypeConverter::new(), ConversionTarget::new());
    Conversion::new(&types, &target).add(list).apply_in_scope(scope, ir)
}

fn compare(rw: &mut Rewriter, predicate: CmpIPredicate, a: Value, b: Value) -> Value {
    rw.folded_value(CmpI::build(predicate, a, b))
}

fn number(rw: &mut Rewriter, number: i64) -> Value {
    rw.value(Constant::index(number))
}

fn size(rw: &mut Rewriter, buffer: Value, dim: usize) -> Value {
    let dim = number(rw, dim as i64);
    rw.folded_value(memref::Dim::build(buffer, dim))
}

/// Asserts that `condition` holds, in each lane if it is a vector.
fn assert(rw: &mut Rewriter, mut condition: Value, message: &str) {
    if condition.constant_as(rw) == Some(true) {
        return;
    }
    if let Some(lanes) = condition.ty(rw).cast::<VectorType>() {
        let flat = lanes.with_dims([(lanes.shape().iter().product(), lanes.is_scalable())]);
        condition = rw.folded_value(vector::ShapeCast::build(condition, flat));
        condition = rw.value(vector::Reduction::build(vector::CombiningKind::And, condition));
    }
    rw.create(Assert::build(condition, StringAttr::new(message)));
}

/// Checks that `buffer` has a block of the shape `extent`, in its last dimensions, at `indices`.
fn access(rw: &mut Rewriter, buffer: Value, indices: Vec<Value>, extent: &[i64]) -> Option<()> {
    let mut extent = extent.iter().rev();
    for (dim, &index) in indices.iter().enumerate().rev() {
        access_along(rw, buffer, dim, index, extent.next().copied().unwrap_or(1));
    }
    Some(())
}

fn access_along(rw: &mut Rewriter, buffer: Value, dim: usize, index: Value, length: i64) {
    let size = size(rw, buffer, dim);
    let mut is_inside = compare(rw, Ult, index, size);
    if length > 1 {
        let end = AddI::build(index, number(rw, length)).folded_value(rw);
        is_inside = AndI::build(is_inside, compare(rw, Ule, end, size)).folded_value(rw);
    }
    assert(rw, is_inside, &out_of_bounds(dim));
}

fn out_of_bounds(dim: usize) -> String {
    format!("the index in dimension {dim} is out of bounds")
}

#[pattern]
fn load(op: memref::Load, rw: &mut Converter) -> Option<()> {
    let (buffer, indices) = (op.memref(rw), op.indices(rw).to_vec());
    access(rw, buffer, indices, &[])
}

#[pattern]
fn store(op: memref::Store, rw: &mut Converter) -> Option<()> {
    let (buffer, indices) = (op.memref(rw), op.indices(rw).to_vec());
    access(rw, buffer, indices, &[])
}

#[pattern]
fn atomic_rmw(op: memref::AtomicRmw, rw: &mut Converter) -> Option<()> {
    let (buffer, indices) = (op.memref(rw), op.indices(rw).to_vec());
    access(rw, buffer, indices, &[])
}

#[pattern]
fn generic_atomic_rmw(op: memref::GenericAtomicRmw, rw: &mut Converter) -> Option<()> {
    let (buffer, indices) = (op.memref(rw), op.indices(rw).to_vec());
    access(rw, buffer, indices, &[])
}

/// How many elements of `buffer` a vector covers in each dimension.
fn extent(ir: &Ir, buffer: Value, lanes: Value) -> &'static [i64] {
    let holds_vectors = buffer.ty(ir).element_or_self().is_vector();
    if holds_vectors { &[] } else { lanes.ty(ir).shape().unwrap_or_default() }
}

#[pattern]
fn vector_load(op: vector::Load, rw: &mut Converter) -> Option<()> {
    let (buffer, indices) = (op.base(rw), op.indices(rw).to_vec());
    let extent = extent(rw, buffer, op.result(rw));
    access(rw, buffer, indices, extent)
}

#[pattern]
fn vector_store(op: vector::Store, rw: &mut Converter) -> Option<()> {
    let (buffer, indices) = (op.base(rw), op.indices(rw).to_vec());
    let extent = extent(rw, buffer, op.value_to_store(rw));
    access(rw, buffer, indices, extent)
}

/// A transfer tests the dimensions that are not `in_bounds` itself.
#[pattern]
fn transfer(op: vector::Transfer, rw: &mut Converter) -> Option<()> {
    let (buffer, indices, ty) = op.block(rw);
    let (indices, map, in_bounds) = (indices.to_vec(), op.permutation_map(rw), op.in_bounds(rw));
    let is_masked = op.mask(rw).is_some() || op.parent_op(rw)?.is::<vector::Mask>(rw);
    if is_masked || !buffer.ty(rw).is_memref() {
        return None;
    }
    for (dim, index) in indices.into_iter().enumerate() {
        let along = map.results().iter().position(|it| it.as_dim() == Some(dim));
        if along.is_none_or(|it| in_bounds.get(it) == Some(true)) {
            access_along(rw, buffer, dim, index, along.map_or(1, |it| ty.shape()[it]));
        }
    }
    Some(())
}

#[pattern]
fn masked_load(op: vector::MaskedLoad, rw: &mut Converter) -> Option<()> {
    let (buffer, indices, mask) = (op.base(rw), op.indices(rw).to_vec(), op.mask(rw));
    masked_access(rw, buffer, &indices, mask)
}

#[pattern]
fn masked_store(op: vector::MaskedStore, rw: &mut Converter) -> Option<()> {
    let (buffer, indices, mask) = (op.base(rw), op.indices(rw).to_vec(), op.mask(rw));
    masked_access(rw, buffer, &indices, mask)
}

/// Checks the elements from `indices` on for which `mask`, of one dimension, is set.
fn masked_access(rw: &mut Rewriter, buffer: Value, indices: &[Value], mask: Value) -> Option<()> {
    let bits = mask.ty(rw).cast::<VectorType>().filter(|it| it.rank() == 1)?;
    let lanes = bits.with_element(Type::index());
    let all = Constant::filled(bits, -1)?.value(rw);
    for (dim, &index) in indices.iter().enumerate() {
        let [mut places, size] =
            [index, size(rw, buffer, dim)].map(|it| rw.value(vector::Broadcast::build(it, lanes)));
        if dim + 1 == indices.len() {
            places = AddI::build(places, vector::Step::build(lanes).value(rw)).value(rw);
        }
        let is_valid = arith::Select::build(mask, compare(rw, Ult, places, size), all).value(rw);
        assert(rw, is_valid, &out_of_bounds(dim));
    }
    Some(())
}

#[pattern]
fn subview(op: memref::SubView, rw: &mut Converter) -> Option<()> {
    let (source, slice) = (op.source(rw), op.slice(rw));
    for dim in 0..slice.sizes.len() {
        let [first, count, step] = [&slice.offsets, &slice.sizes, &slice.strides]
            .map(|list| Constant::materialize(rw, list[dim]));
        let (size, zero, one) = (size(rw, source, dim), number(rw, 0), number(rw, 1));
        let steps = SubI::build(count, one).folded_value(rw);
        let last = AddI::build(first, MulI::build(steps, step).folded_value(rw)).folded_value(rw);
        let ends = AndI::build(compare(rw, Ult, first, size), compare(rw, Ult, last, size));
        let is_inside = AndI::build(ends.folded_value(rw), compare(rw, Sge, count, zero));
        let is_valid = OrI::build(is_inside.folded_value(rw), compare(rw, Eq, count, zero));
        let is_valid = is_valid.folded_value(rw);
        assert(rw, is_valid, &format!("the view in dimension {dim} is out of bounds"));
    }
    Some(())
}

#[pattern]
fn cast(op: memref::Cast, rw: &mut Converter) -> Option<()> {
    let (source, shape) = (op.operands(rw)[0], op.results(rw)[0].ty(rw).shape()?);
    if source.ty(rw).rank().is_none() {
        let (rank, wanted) =
            (rw.value(memref::Rank::build(source)), number(rw, shape.len() as i64));
        let is_same = compare(rw, Eq, rank, wanted);
        assert(rw, is_same, &format!("the rank is not {}", shape.len()));
    }
    for (dim, &wanted) in shape.iter().enumerate().filter(|&(_, &size)| size != DYNAMIC) {
        let (found, size) = (size(rw, source, dim), number(rw, wanted));
        let is_same = compare(rw, Eq, found, size);
        assert(rw, is_same, &format!("the size of dimension {dim} is not {wanted}"));
    }
    Some(())
}

#[pattern]
fn copy(op: memref::Copy, rw: &mut Converter) -> Option<()> {
    let (source, target) = (op.source(rw), op.target(rw));
    for dim in 0..source.ty(rw).rank().min(target.ty(rw).rank())? {
        let (from, to) = (size(rw, source, dim), size(rw, target, dim));
        let is_same = compare(rw, Eq, from, to);
        assert(rw, is_same, &format!("the buffers differ in the size of dimension {dim}"));
    }
    Some(())
}

#[pattern]
fn allocation(op: memref::Allocation, rw: &mut Converter) -> Option<()> {
    for size in op.dynamic_sizes(rw).to_vec() {
        let zero = number(rw, 0);
        let is_valid = compare(rw, Sge, size, zero);
        assert(rw, is_valid, "a size is negative");
    }
    Some(())
}

#[pattern]
fn division(op: arith::Division, rw: &mut Converter) -> Option<()> {
    let is_signed = op.is::<arith::DivSI>(rw)
        || op.is::<arith::CeilDivSI>(rw)
        || op.is::<arith::FloorDivSI>(rw);
    let operands = [op.lhs(rw), op.rhs(rw)];
    divide(rw, operands, is_signed)
}

#[pattern]
fn index_division(op: index::Division, rw: &mut Converter) -> Option<()> {
    let is_signed =
        op.is::<index::DivS>(rw) || op.is::<index::CeilDivS>(rw) || op.is::<index::FloorDivS>(rw);
    let operands = [op.lhs(rw), op.rhs(rw)];
    divide(rw, operands, is_signed)
}

fn divide(rw: &mut Rewriter, [dividend, divisor]: [Value; 2], can_overflow: bool) -> Option<()> {
    let ty = divisor.ty(rw);
    let least = Attr::filled(ty, Int::signed_min(ty.element_or_self().int_width()?))?;
    let (zero, minus_one) = (Constant::zero(ty)?.value(rw), Constant::filled(ty, -1)?.value(rw));
    let is_defined = compare(rw, Ne, divisor, zero);
    assert(rw, is_defined, "division by zero");
    let is_other = compare(rw, Ne, divisor, minus_one);
    if can_overflow && is_other.constant_as(rw) != Some(true) {
        let least = rw.value(Constant::build(least));
        let fits = OrI::build(is_other, compare(rw, Ne, dividend, least)).folded_value(rw);
        assert(rw, fits, "the quotient overflows");
    }
    Some(())
}
