//! Ops that make a vector out of scalars or smaller vectors, or take it apart.

use dialect_arith::{CmpI, CmpIPredicate};
use ir_core::eval::{Each, fold_only_if, indices};
use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_of};
use crate::tile::{Tile, vector};
use crate::view::repeated;
use crate::{Extract, Fixed, Lanes, Rearrangement, VectorDialect, View};

/// Repeats a scalar, or a vector along new leading dimensions and along those of size 1.
#[op(
    family = Rearrangement,
    dialect = VectorDialect,
    format = "$source attr-dict `:` type($source) `to` type($vector)",
    traits(Pure),
    verify = Broadcast::verify_dims,
    evaluate = repeat(source, vector),
)]
pub struct Broadcast {
    #[operand(same_element = vector)]
    source: AnyType,
    #[result]
    vector: Vector,
}

impl Broadcast {
    fn verify_dims(self, ir: &Ir) -> Result {
        let (source, vector) = (self.source_type(ir), self.vector_type(ir));
        let (from, to) = (dims_of(source), dims_of(vector));
        let fits = from.iter().rev().zip(to.iter().rev()).all(|(a, b)| a == b || *a == (1, false));
        let is_shaped_right = source.is_vector() || source == vector.element();
        ensure!(
            is_shaped_right && fits && from.len() <= to.len(),
            "cannot repeat {source} to fill {vector}"
        );
        Ok(())
    }
}

fn repeat(Tile(source): Tile, ty: VectorType) -> Result<Elements> {
    // A constant would spell out each repetition.
    fold_only_if(source.is_splat() || ty.element_count() <= Some(64))?;
    let dims = source.sizes().iter().zip(source.strides());
    let mut strides = vec![0; ty.rank() - dims.len()];
    strides.extend(dims.map(|(&size, &stride)| if size == 1 { 0 } else { stride }));
    source.with_layout(source.offset(), ty.shape(), &strides)
}

/// The vector of these elements, in row-major order.
#[op(
    dialect = VectorDialect,
    format = "$elements attr-dict `:` type($dest)",
    traits(Pure),
    verify = |op, ir| check_element_count(op.dest_type(ir), op.elements(ir)),
    evaluate = |elements: Vec<Datum>| elements,
)]
pub struct FromElements {
    #[operand(element_of = dest)]
    elements: Vec<AnyType>,
    #[result]
    dest: Fixed,
}

fn check_element_count(vector: VectorType, elements: &[Value]) -> Result {
    let count = elements.len() as i64;
    ensure!(vector.element_count() == Some(count), "{vector} does not have {count} elements");
    Ok(())
}

/// The elements of a vector, in row-major order.
#[op(
    dialect = VectorDialect,
    format = "$source attr-dict `:` type($source)",
    traits(Pure),
    evaluate = |source: Elements| source.to_vec().map(Each),
)]
pub struct ToElements {
    #[operand]
    source: Vector,
    #[result(ty = element_types(source))]
    elements: Vec<AnyType>,
}

/// A few bytes of text must not stand for gigabytes of results.
const MOST_ELEMENTS: i64 = 1 << 16;

fn element_types(source: VectorType) -> Result<Vec<Type>> {
    match source.element_count() {
        Some(count @ ..=MOST_ELEMENTS) => Ok(vec![source.element(); count as usize]),
        _ => bail!("takes apart at most {MOST_ELEMENTS} elements, but {source} has more"),
    }
}

/// Picks rows of two vectors, which `mask` numbers as if they were one. An entry of -1 picks poison.
#[op(
    dialect = VectorDialect,
    format = "operands $mask attr-dict `:` type(operands)",
    traits(Pure),
    evaluate = shuffle(v1, v2, mask, vector),
)]
pub struct Shuffle {
    #[operand]
    v1: Fixed,
    #[operand(same_element = v1)]
    v2: Fixed,
    #[attr]
    mask: Vec<i64>,
    #[result(ty = shuffled(v1, v2, mask))]
    vector: Lanes,
}

fn rows(vector: VectorType) -> i64 {
    vector.shape().first().copied().unwrap_or(1)
}

fn shuffled(v1: VectorType, v2: VectorType, mask: &[i64]) -> Result<VectorType> {
    let row = |vector: VectorType| vector.shape().get(1..);
    ensure!(row(v1) == row(v2), "needs vectors with the same rows, found {v1} and {v2}");
    let count = rows(v1).saturating_add(rows(v2));
    if let Some(index) = mask.iter().find(|index| !(-1..count).contains(index)) {
        bail!("picks row {index}, but there are {count}");
    }
    vector_of([(mask.len() as i64, false)].into_iter().chain(v1.dims().skip(1)), v1.element())
}

fn shuffle(v1: Elements, v2: Elements, mask: &[i64], ty: VectorType) -> Result<Elements> {
    let first_rows = v1.sizes().first().copied().unwrap_or(1);
    vector(ty, |index| {
        let (source, row) = match mask[index[0] as usize] {
            -1 => return Ok(Datum::POISON),
            row if row < first_rows => (&v1, row),
            row => (&v2, row - first_rows),
        };
        source.get(&[&[row], &index[1..]].concat()[..source.sizes().len()])
    })
}

/// Alternates the elements of two vectors along the last dimension.
#[op(
    dialect = VectorDialect,
    format = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
    traits(Pure),
    evaluate = interleave(lhs, rhs, result),
)]
pub struct Interleave {
    #[operand]
    lhs: Vector,
    #[operand(same_type = lhs)]
    rhs: Vector,
    #[result(ty = doubled(lhs))]
    result: Lanes,
}

fn doubled(vector: VectorType) -> Result<VectorType> {
    let mut dims = dims_of(vector);
    let (size, scalable) = dims.pop().unwrap_or((1, false));
    dims.push((size.saturating_mul(2), scalable));
    vector_of(dims, vector.element())
}

fn interleave(lhs: Elements, rhs: Elements, ty: VectorType) -> Result<Elements> {
    vector(ty, |index| {
        let (outer, last) = (&index[..index.len() - 1], index[index.len() - 1]);
        let source = if last % 2 == 0 { &lhs } else { &rhs };
        source.get(&[outer, &[last / 2]].concat()[..source.sizes().len()])
    })
}

/// Splits a vector into its even and its odd elements along the last dimension.
#[op(
    dialect = VectorDialect,
    format = "$source attr-dict `:` type($source) `->` type($res1)",
    traits(Pure),
    evaluate = deinterleave(source, res1),
)]
pub struct Deinterleave {
    #[operand]
    source: Lanes,
    #[result(ty = halved(source), print_as = "res1")]
    res1: Lanes,
    #[result(same_type = res1, print_as = "res2")]
    res2: Lanes,
}

fn halved(vector: VectorType) -> Result<VectorType> {
    let mut dims = dims_of(vector);
    match dims.last_mut() {
        Some((size, _)) if *size % 2 == 0 => *size /= 2,
        _ => bail!("the last dimension of {vector} is odd"),
    }
    vector_of(dims, vector.element())
}

fn deinterleave(source: Elements, ty: VectorType) -> Result<(Elements, Elements)> {
    let mut strides = source.strides().to_vec();
    let step = strides[ty.rank() - 1];
    strides[ty.rank() - 1] *= 2;
    let half = |first| source.with_layout(source.offset() + first, ty.shape(), &strides);
    Ok((half(0)?, half(step)?))
}

/// The vector `0, 1, 2, ..`.
#[op(
    dialect = VectorDialect,
    format = "attr-dict `:` type($result)",
    traits(Pure),
    evaluate = |result: VectorType| Elements::from_values(Type::index(), result.shape(), 0..result.shape()[0]),
)]
pub struct Step {
    #[result]
    result: Rank<Vector<Index>, 1>,
}

/// The number that scalable dimensions are multiplied by on this machine. In the interpreter it is 1.
#[op(
    dialect = VectorDialect,
    name = "vscale",
    format = "attr-dict",
    traits(Pure),
    evaluate = || fold_only_if(false).map(|()| 1),
)]
pub struct VectorScale {
    #[result(print_as = "vscale")]
    res: Index,
}

/// Whether `mask` picks the rows from `first` on, in order.
fn counts_from(mask: &[i64], first: i64) -> bool {
    mask.iter().zip(first..).all(|(&a, b)| a == b)
}

/// The results of `op`, whose source repeats `small`.
fn repeat_elements(op: ToElements, small: Value, rw: &mut Rewriter<'_>) -> Option<Vec<Value>> {
    let view = View::of(op.source(rw).defining_op(rw)?, rw)?;
    let parts = match small.ty(rw).is_vector() {
        true => ToElements::build(small).create(rw).elements(rw).to_vec(),
        false => vec![small],
    };
    Some(indices(op.source_type(rw).shape()).map(|it| parts[view.position(&it) as usize]).collect())
}

/// What comparing each of the numbers below `count` with `bound` gives, if that is always the same.
fn compare_all(predicate: CmpIPredicate, count: i64, bound: u64) -> Option<bool> {
    let last = count as u64 - 1;
    let [first, rest @ ..] = [0, bound.min(last), last].map(|it| predicate.accepts(it.cmp(&bound)));
    (i64::try_from(bound).is_ok() && rest == [first; 2]).then_some(first)
}

rules! {
    canonicalize = VectorDialect;

    compare_step: CmpI(Step { result_type }, const(bound: u64)) { predicate }
        if !result_type.is_scalable() => const(compare_all(predicate, result_type.shape()[0], bound)?);
    broadcast_to_same: Broadcast(x) { vector_type } if x.ty(ir) == *vector_type => x;
    broadcast_twice: Broadcast(Broadcast(x)) => Broadcast(x, _);
    split_joined: ToElements(FromElements(elements)) => elements;
    split_repeated: op @ ToElements(Broadcast(x) { vector_type }) if !vector_type.is_scalable()
        => repeat_elements(op, x, rw)?;
    split_single: op @ ToElements(x) { source_type } if op.elements(ir).len() == 1 && !source_type.is_scalable()
        => Extract(x, &vec![Mixed::index(0); source_type.rank()], _);
    join_same: FromElements(elements) if elements.iter().all(|&it| it == elements[0])
        => Broadcast(elements[0], _);
    join_split: FromElements(elements) { dest_type }
        if let Some(split) = elements.first()?.defined_by::<ToElements>(ir)
            && split.elements(ir) == elements
            && split.source_type(ir) == dest_type
        => split.source(rw);
    shuffle_same: Shuffle(x @ Broadcast(scalar), y)
        if !scalar.ty(ir).is_vector() && repeated(x, ir) == repeated(y, ir) => Broadcast(scalar, _);
    extract_shuffled: op @ Extract(Shuffle(x, y) { mask, v1_type }, _) { static_position: &[at] }
        if at >= 0 && v1_type.rank() > 0 => {
            let (row, first_rows) = (mask[at as usize], rows(v1_type));
            let (source, row) = if row < first_rows { (x, row) } else { (y, row - first_rows) };
            Extract::build(source, &[Mixed::index(row)], op.result_type(rw)).value(rw)
        };
    shuffle_first: Shuffle(x, _) { mask, vector_type }
        if x.ty(ir) == *vector_type && counts_from(mask, 0) => x;
    shuffle_second: Shuffle(_, x) { mask, v1_type, vector_type }
        if x.ty(ir) == *vector_type && counts_from(mask, rows(v1_type)) => x;
}
