//! Chains of ops that only pick, repeat or reorder the elements of one vector.
//!
//! Number the elements of a vector in row-major order. What a broadcast, transposition, slice, extraction
//! or most shape casts make of it is then an offset, and a stride for each dimension:
//!
//! ```text
//! %v : vector<2x3xf32>                          offset 0, sizes 2x3, strides 3, 1
//! %t = vector.transpose %v, [1, 0]              offset 0, sizes 3x2, strides 1, 3
//! %e = vector.extract %t[2, 1]                  offset 5
//! ```
//!
//! So any two of these ops are merged by one pattern: it composes them, and looks for one op that has
//! the same offset and strides. Here that is `vector.extract %v[1, 2]`.

mod simplify;

use ir_core::eval::Indices;
use ir_core::prelude::*;

pub(crate) use self::simplify::repeated;
use crate::{Broadcast, Extract, ExtractStridedSlice, ShapeCast, Transpose};

/// An op whose result has only elements of its first operand.
#[family(canonicalize(simplify::keep_uniform, simplify::look_through_source))]
pub struct Rearrangement;

/// Which elements of `source` a vector or scalar has. Scalable dimensions count as of their least size.
#[derive(Clone, Debug)]
pub struct View {
    /// A vector or a scalar.
    pub source: Value,
    offset: i64,
    sizes: Indices,
    strides: Indices,
}

fn shape_of(ty: Type) -> &'static [i64] {
    ty.shape().unwrap_or_default()
}

impl View {
    /// All of `source`, unless it has too many elements to count.
    fn whole(source: Value, ir: &Ir) -> Option<Self> {
        let sizes = Indices::from_slice(shape_of(source.ty(ir)));
        let (mut strides, mut count) = (sizes.clone(), 1_i64);
        for stride in strides.iter_mut().rev() {
            (*stride, count) = (count, count.checked_mul(*stride)?);
        }
        Some(Self { source, offset: 0, sizes, strides })
    }

    /// The result of `op` as a view of its first operand, if it is a [`Rearrangement`] that
    /// strides can describe.
    pub fn of(op: Op, ir: &Ir) -> Option<Self> {
        Self::whole(op.cast::<Rearrangement>(ir)?.operands(ir)[0], ir)?.then(op, ir)
    }

    /// The row-major position in `source` of the element at `index`.
    pub fn position(&self, index: &[i64]) -> i64 {
        self.offset + index.iter().zip(&self.strides).map(|(at, stride)| at * stride).sum::<i64>()
    }

    /// What `op`, which is a view, makes of this.
    fn then(self, op: Op, ir: &Ir) -> Option<Self> {
        let shape = shape_of(op.results(ir)[0].ty(ir));
        if let Some(transpose) = op.cast::<Transpose>(ir) {
            Some(self.transpose(transpose.permutation(ir)))
        } else if let Some(slice) = op.cast::<ExtractStridedSlice>(ir) {
            Some(self.block(&Vec::from_iter(slice.offsets(ir).iter()), shape))
        } else if let Some(extract) = op.cast::<Extract>(ir) {
            // Where an element is repeated, the index does not matter.
            let known = |(&at, &stride): (&i64, &i64)| {
                if stride == 0 { Some(0) } else { (at >= 0).then_some(at) }
            };
            let at: Indices = extract
                .static_position(ir)
                .iter()
                .zip(&self.strides)
                .map(known)
                .collect::<Option<_>>()?;
            self.block(&at, &self.sizes[at.len()..]).reshape(shape)
        } else if op.is::<Broadcast>(ir) {
            self.broadcast(shape)
        } else {
            self.reshape(shape)
        }
    }

    /// The block that has `sizes` in the last dimensions, and starts at `offsets` in the first ones.
    fn block(&self, offsets: &[i64], sizes: &[i64]) -> Self {
        let strides = self.strides[self.strides.len() - sizes.len()..].into();
        Self { source: self.source, offset: self.position(offsets), sizes: sizes.into(), strides }
    }

    fn transpose(&self, order: &[i64]) -> Self {
        let pick = |list: &Indices| order.iter().map(|&dim| list[dim as usize]).collect();
        Self { sizes: pick(&self.sizes), strides: pick(&self.strides), ..*self }
    }

    fn broadcast(&self, sizes: &[i64]) -> Option<Self> {
        let mut strides = Indices::from_elem(0, sizes.len().checked_sub(self.sizes.len())?);
        for ((&old, &stride), &new) in
            self.sizes.iter().zip(&self.strides).zip(&sizes[strides.len()..])
        {
            if old != 1 && old != new {
                return None;
            }
            strides.push(if old == 1 { 0 } else { stride });
        }
        Some(Self { sizes: sizes.into(), strides, ..*self })
    }

    /// The same elements in another shape, if strides can say that.
    fn reshape(&self, sizes: &[i64]) -> Option<Self> {
        let mut runs = self.runs().into_iter();
        let (mut strides, (mut left, mut step)) = (Indices::from_elem(0, sizes.len()), (1, 0_i64));
        for (&size, stride) in sizes.iter().zip(&mut strides).rev().filter(|(size, _)| **size > 1) {
            if left == 1 {
                (left, step) = runs.next()?;
            }
            if left % size != 0 {
                return None;
            }
            (*stride, left, step) = (step, left / size, step.saturating_mul(size));
        }
        (left == 1 && runs.next().is_none()).then(|| Self { sizes: sizes.into(), strides, ..*self })
    }

    /// The size and stride of each run of dimensions that are walked like one, the innermost first.
    fn runs(&self) -> Vec<(i64, i64)> {
        let mut runs: Vec<(i64, i64)> = Vec::new();
        for (&size, &stride) in self.sizes.iter().zip(&self.strides).rev().filter(|it| *it.0 > 1) {
            match runs.last_mut() {
                Some((count, step)) if count.saturating_mul(*step) == stride => {
                    *count = count.saturating_mul(size)
                }
                _ => runs.push((size, stride)),
            }
        }
        runs
    }

    fn is_same(&self, other: &Self) -> bool {
        (self.offset, &self.sizes, self.runs()) == (other.offset, &other.sizes, other.runs())
    }

    /// The index in `whole`, which is all of the source, of the first element.
    fn start(&self, whole: &Self) -> Indices {
        whole
            .sizes
            .iter()
            .zip(&whole.strides)
            .map(|(size, stride)| self.offset / stride % size)
            .collect()
    }

    /// For each dimension, that of `whole` along which it runs, unless it has one element or repeats.
    fn axes(&self, whole: &Self) -> Option<Vec<Option<usize>>> {
        let start = self.start(whole);
        let axis = |(&size, &stride): (&i64, &i64)| {
            let fits = |&dim: &usize| {
                whole.strides[dim] == stride && start[dim] + size <= whole.sizes[dim]
            };
            if size == 1 || stride == 0 {
                Some(None)
            } else {
                (0..start.len()).find(fits).map(Some)
            }
        };
        self.sizes.iter().zip(&self.strides).map(axis).collect()
    }

    /// Makes it as a value of type `ty`, if at most one op does that.
    fn build(&self, rw: &mut Rewriter<'_>, ty: Type) -> Option<Value> {
        let (source, whole) = (self.source, Self::whole(self.source, rw)?);
        let (start, rank) = (self.start(&whole), whole.sizes.len());
        let is = |other: Option<Self>| other.is_some_and(|other| self.is_same(&other));
        if source.ty(rw) == ty && self.is_same(&whole) {
            return Some(source);
        }
        if ty.is_vector() && is(whole.broadcast(&self.sizes)) {
            return Some(rw.value(Broadcast::build(source, ty.cast::<VectorType>()?)));
        }
        let depth = rank.checked_sub(self.sizes.len());
        if let Some(depth) = depth.filter(|_| !ty.is_vector() || !self.sizes.is_empty())
            && is(Some(whole.block(&start[..depth], &whole.sizes[depth..])))
        {
            let position = Vec::from_iter(start[..depth].iter().map(|&at| Mixed::index(at)));
            return Some(rw.value(Extract::build(source, &position, ty)));
        }
        if is(whole.reshape(&self.sizes)) {
            return Some(rw.value(ShapeCast::build(source, ty.cast::<VectorType>()?)));
        }
        if depth != Some(0) || rank == 0 {
            return None;
        }
        let axes = self.axes(&whole)?;
        if is(Some(whole.block(&start, &self.sizes)))
            && axes.iter().zip(0..).all(|(axis, dim)| axis.is_none_or(|it| it == dim))
        {
            let (offsets, sizes) = (List::new(start), List::new(self.sizes.clone()));
            return Some(rw.value(ExtractStridedSlice::build(
                source,
                offsets,
                sizes,
                List::new(vec![1; rank]),
            )));
        }
        let mut spare = (0..rank).filter(|&dim| whole.sizes[dim] == 1);
        let order: Vec<i64> = axes
            .iter()
            .map(|axis| Some(axis.or_else(|| spare.next())? as i64))
            .collect::<Option<_>>()?;
        let is_permutation = AffineMap::permutation(&order).is_some();
        (is_permutation && is(Some(whole.transpose(&order))))
            .then(|| rw.value(Transpose::build(source, &order)))
    }
}
