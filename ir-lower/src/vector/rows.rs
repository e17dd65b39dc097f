//! Takes lowered vectors apart into rows, and makes rows out of the lanes of others.

use dialect_llvm as llvm;
use ir_core::eval::{Indices, indices};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::build::{extract, insert, integer, poison};
use crate::types::llvm_type;

/// A row and an index into it, or `None` for poison.
pub(super) type Lane = Option<(Value, i64)>;

/// The sizes of the arrays that hold the rows of `ty`, and the type of a row. A scalar and a vector of
/// rank 0 count as one row of one lane.
pub(super) fn split(ty: impl Into<Type>) -> (&'static [i64], VectorType) {
    let ty = ty.into();
    let (shape, element) = (ty.shape().unwrap_or_default(), llvm_type(ty.element_or_self()));
    let last = ty.cast::<VectorType>().and_then(|it| it.dims().next_back()).unwrap_or((1, false));
    (&shape[..shape.len().saturating_sub(1)], row_type(last, element))
}

pub(super) fn row_type(dim: (i64, bool), element: Type) -> VectorType {
    VectorType::new(&[1], element).with_dims([dim])
}

pub(super) fn width(row: VectorType) -> i64 {
    row.shape()[0]
}

/// The row-major position of `index` in `shape`. Indices that are left out are 0.
pub(super) fn position(shape: &[i64], index: &[i64]) -> i64 {
    let index = index.iter().chain(std::iter::repeat(&0));
    shape.iter().zip(index).fold(0, |position, (size, at)| position * size + at)
}

/// A lowered vector or scalar. Each of its parts is extracted once, when it is first needed.
pub(super) struct Rows {
    value: Value,
    /// The shape that it had before the conversion.
    pub shape: &'static [i64],
    pub row: VectorType,
    rows: FxHashMap<i64, Value>,
    lines: FxHashMap<(i64, i64, VectorType), Value>,
}

impl Rows {
    /// `value` is an operand as it was before the conversion.
    pub fn of(rw: &mut Converter<'_>, value: Value) -> Self {
        let ty = value.ty(rw);
        Self::new(rw.converted(value)[0], ty)
    }

    /// `value` is what something of type `ty` was converted to.
    pub fn new(value: Value, ty: Type) -> Self {
        let (shape, (_, row)) = (ty.shape().unwrap_or_default(), split(ty));
        Self { value, shape, row, rows: FxHashMap::default(), lines: FxHashMap::default() }
    }

    fn is_scalar(&self, ir: &Ir) -> bool {
        self.value.ty(ir) == self.row.element()
    }

    /// The row that has this number in row-major order.
    pub fn nth(&mut self, rw: &mut Rewriter<'_>, number: i64) -> Value {
        if self.is_scalar(rw) {
            return splat(rw, self.value, self.row);
        }
        *self.rows.entry(number).or_insert_with(|| {
            let mut path = Indices::from_slice(&self.shape[..self.shape.len().saturating_sub(1)]);
            path.iter_mut()
                .rfold(number, |rest, size| rest / std::mem::replace(size, rest % *size));
            extract(rw, self.value, &path)
        })
    }

    /// The row at `outer`, which has an index for each dimension but the last.
    pub fn at(&mut self, rw: &mut Rewriter<'_>, outer: &[i64]) -> Value {
        self.nth(rw, position(self.shape, outer) / width(self.row))
    }

    /// Where the element at this row-major position is.
    pub fn lane(&mut self, rw: &mut Rewriter<'_>, position: i64) -> Lane {
        Some((self.nth(rw, position / width(self.row)), position % width(self.row)))
    }

    /// The element at this row-major position.
    pub fn element(&mut self, rw: &mut Rewriter<'_>, position: i64) -> Value {
        if self.is_scalar(rw) {
            return self.value;
        }
        let row = self.nth(rw, position / width(self.row));
        element(rw, row, position % width(self.row))
    }

    /// A row as long as `like`, of the elements that are `stride` apart from the position `start` on.
    /// If it is scalable, it must repeat one element or be one of the rows.
    pub fn line(
        &mut self,
        rw: &mut Rewriter<'_>,
        start: i64,
        stride: i64,
        like: VectorType,
    ) -> Value {
        let ty = like.with_element(self.row.element());
        if let Some(&known) = self.lines.get(&(start, stride, ty)) {
            return known;
        }
        let line = if ty.is_scalable() && self.row.is_scalable() {
            self.nth(rw, start / width(self.row))
        } else if ty.is_scalable() || self.is_scalar(rw) {
            let element = self.element(rw, start);
            splat(rw, element, ty)
        } else {
            let lanes = Vec::from_iter((0..width(ty)).map(|at| self.lane(rw, start + at * stride)));
            pick(rw, &lanes, ty.element())
        };
        *self.lines.entry((start, stride, ty)).or_insert(line)
    }
}

pub(super) fn element(rw: &mut Rewriter<'_>, row: Value, lane: i64) -> Value {
    llvm::ExtractElement::build(row, integer(rw, lane, Type::i64())).value(rw)
}

pub(super) fn with_element(rw: &mut Rewriter<'_>, row: Value, lane: i64, element: Value) -> Value {
    llvm::InsertElement::build(row, element, integer(rw, lane, Type::i64())).value(rw)
}

/// The row of type `ty` whose elements `element` gives.
pub(super) fn from_elements(
    rw: &mut Rewriter<'_>,
    ty: VectorType,
    mut element: impl FnMut(&mut Rewriter<'_>, i64) -> Value,
) -> Value {
    (0..width(ty)).fold(poison(rw, *ty), |row, lane| {
        let element = element(rw, lane);
        with_element(rw, row, lane, element)
    })
}

/// A row as long as `like` that has `scalar` in each lane.
pub(super) fn splat(rw: &mut Rewriter<'_>, scalar: Value, like: VectorType) -> Value {
    let empty = poison(rw, *like.with_element(scalar.ty(rw)));
    let first = with_element(rw, empty, 0, scalar);
    if width(like) == 1 && !like.is_scalable() {
        return first;
    }
    rw.value(llvm::ShuffleVector::build(first, empty, &vec![0; width(like) as usize]))
}

/// The row `0, 1, 2, ..` of type `ty`.
pub(super) fn counting(rw: &mut Rewriter<'_>, ty: VectorType) -> Value {
    if ty.is_scalable() {
        return rw.value(llvm::intr::StepVector::build(ty));
    }
    let numbers =
        Vec::from_iter((0..width(ty)).map(|it| IntegerAttr::new(ty.element(), it).into()));
    rw.value(llvm::Constant::build(DenseElementsAttr::new(ty, &numbers).into(), ty))
}

/// The row of these lanes, whose elements are of type `element_type`.
pub(super) fn pick(rw: &mut Rewriter<'_>, lanes: &[Lane], element_type: Type) -> Value {
    let ty = VectorType::new(&[lanes.len() as i64], element_type);
    let sources = || lanes.iter().flatten().map(|&(row, _)| row);
    let Some(first) = sources().next() else { return poison(rw, *ty) };
    let second = sources().find(|&row| row != first).unwrap_or(first);
    let is_in_place = |(lane, at): (&Lane, i64)| lane.is_none_or(|it| it == (first, at));
    if first.ty(rw) == *ty && lanes.iter().zip(0..).all(is_in_place) {
        return first;
    }
    if sources().all(|row| row == first || row == second) {
        // A shuffle takes two rows of one length.
        let [a, b] = [first, second].map(|row| width(split(row.ty(rw)).1));
        let [lhs, rhs] = [(first, a), (second, b)].map(|(row, length)| {
            let padded = Vec::from_iter((0..a.max(b)).map(|at| (at < length).then_some((row, at))));
            pick(rw, &padded, element_type)
        });
        let index = |lane: &Lane| {
            lane.map_or(-1, |(row, at)| if row == first { at } else { a.max(b) + at })
        };
        let mask = Vec::from_iter(lanes.iter().map(|lane| index(lane) as i32));
        return rw.value(llvm::ShuffleVector::build(lhs, rhs, &mask));
    }
    if sources().zip(sources().skip(1)).all(|(row, next)| row != next) {
        let set = lanes.iter().zip(0..).filter_map(|(&lane, to)| Some((lane?, to)));
        return set.fold(poison(rw, *ty), |result, ((row, from), to)| {
            let moved = element(rw, row, from);
            with_element(rw, result, to, moved)
        });
    }
    // Halving keeps the masks of the shuffles, taken together, from growing with the square of the length.
    let halves =
        lanes.chunks(lanes.len().div_ceil(2)).map(|it| (pick(rw, it, element_type), it.len()));
    let joined = Vec::from_iter(
        halves.flat_map(|(row, length)| (0..length as i64).map(move |at| Some((row, at)))),
    );
    pick(rw, &joined, element_type)
}

/// What a value of type `ty` is converted to, where `row` gives the row at each index of its arrays.
pub(super) fn assemble(
    rw: &mut Rewriter<'_>,
    ty: impl Into<Type>,
    mut row: impl FnMut(&mut Rewriter<'_>, &[i64]) -> Value,
) -> Value {
    let ty = ty.into();
    let (outer, _) = split(ty);
    if outer.is_empty() {
        let row = row(rw, &[]);
        return if ty.is_vector() { row } else { element(rw, row, 0) };
    }
    indices(outer).fold(poison(rw, llvm_type(ty)), |whole, index| {
        let row = row(rw, &index);
        insert(rw, whole, row, &index)
    })
}

/// Like [`assemble`], where `lane` tells where the element at each row-major position comes from.
pub(super) fn from_lanes(
    rw: &mut Rewriter<'_>,
    ty: VectorType,
    mut lane: impl FnMut(&mut Rewriter<'_>, i64) -> Lane,
) -> Value {
    let (_, row) = split(ty);
    assemble(rw, ty, |rw, outer| {
        let start = position(ty.shape(), outer);
        let lanes = Vec::from_iter((start..start + width(row)).map(|at| lane(rw, at)));
        pick(rw, &lanes, row.element())
    })
}
