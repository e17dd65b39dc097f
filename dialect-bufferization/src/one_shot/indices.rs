//! Compares slices. An index is a constant plus at most one unknown, and equal computations are one
//! unknown.

use ir_core::bufferize::{IndexSum, Slice};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const DEEPEST_COMPUTATION: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Term {
    unknown: Option<Value>,
    constant: i64,
}

impl Term {
    fn constant(constant: i64) -> Self {
        Self { unknown: None, constant }
    }

    fn as_constant(self) -> Option<i64> {
        self.unknown.is_none().then_some(self.constant)
    }

    fn plus(self, other: Self) -> Option<Self> {
        let constant = self.constant.checked_add(other.constant)?;
        let is_linear = self.unknown.is_none() || other.unknown.is_none();
        is_linear.then_some(Self { unknown: self.unknown.or(other.unknown), constant })
    }

    fn is_at_most(self, other: Self) -> bool {
        self.unknown == other.unknown && self.constant <= other.constant
    }
}

/// The indices of a slice along one dimension.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Extent {
    offset: Term,
    size: Term,
    stride: Term,
}

impl Extent {
    /// One past the last index.
    fn end(self) -> Option<Term> {
        let length = match self.stride.as_constant().filter(|&stride| stride > 0)? {
            1 => self.size,
            stride => {
                let steps = self.size.as_constant()?.checked_sub(1)?;
                Term::constant(steps.checked_mul(stride)?.checked_add(1)?)
            }
        };
        self.offset.plus(length)
    }

    fn ends_before(self, other: Self) -> bool {
        let rises = other.stride.as_constant().is_some_and(|stride| stride > 0);
        rises && self.end().is_some_and(|end| end.is_at_most(other.offset))
    }

    /// As the even and the odd indices do.
    fn interleaves(self, other: Self) -> bool {
        let gap = self.offset.constant.checked_sub(other.offset.constant);
        let remainder =
            gap.zip(self.stride.as_constant()).and_then(|(gap, by)| gap.checked_rem(by));
        (self.stride, self.offset.unknown) == (other.stride, other.offset.unknown)
            && remainder.is_some_and(|remainder| remainder != 0)
    }

    fn contains(self, other: Self) -> bool {
        let ends = other.end().zip(self.end());
        self == other
            || self.stride == Term::constant(1)
                && self.offset.is_at_most(other.offset)
                && ends.is_some_and(|(inner, outer)| inner.is_at_most(outer))
    }
}

/// A slice in a form that can be compared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Window(SmallVec<[Extent; 2]>);

impl Window {
    fn pairs(&self, other: &Self) -> Option<impl Iterator<Item = (Extent, Extent)>> {
        (self.0.len() == other.0.len()).then(|| self.0.iter().copied().zip(other.0.iter().copied()))
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        let apart =
            |(a, b): (Extent, Extent)| a.ends_before(b) || b.ends_before(a) || a.interleaves(b);
        self.pairs(other).is_some_and(|mut pairs| pairs.any(apart))
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.pairs(other).is_some_and(|mut pairs| pairs.all(|(a, b)| a.contains(b)))
    }

    /// Whether it has an unknown, and so may be another window in another iteration of a loop.
    pub fn varies(&self) -> bool {
        self.0.iter().flat_map(|it| [it.offset, it.size, it.stride]).any(|it| it.unknown.is_some())
    }
}

/// Whether `slice` is known to be all of a `tensor`.
pub(super) fn is_whole(slice: &Slice, tensor: Type, ir: &Ir) -> bool {
    let all = |list: &[Mixed], value| list.iter().all(|it| it.constant_int(ir) == Some(value));
    let sizes = slice.sizes.iter().map(|size| size.constant_int(ir));
    tensor.shape().is_some_and(|shape| sizes.eq(shape.iter().map(|&size| Some(size))))
        && tensor.has_static_shape()
        && all(&slice.offsets, 0)
        && all(&slice.strides, 1)
}

/// The terms of the values that were asked about.
#[derive(Default)]
pub(super) struct Indices {
    terms: FxHashMap<Value, Term>,
    /// The first op with each hash of its properties and each list of operands.
    computations: FxHashMap<(u64, SmallVec<[Term; 2]>), Op>,
}

impl Indices {
    pub fn window(&mut self, slice: &Slice, ir: &Ir) -> Window {
        let mut term = |index: Mixed| match index {
            Mixed::Value(value) => self.term(value, ir, DEEPEST_COMPUTATION),
            Mixed::Attr(_) => Term::constant(index.constant_int(ir).unwrap_or_default()),
        };
        let dims = slice.offsets.iter().zip(&slice.sizes).zip(&slice.strides);
        let extents = dims.map(|((&offset, &size), &stride)| Extent {
            offset: term(offset),
            size: term(size),
            stride: term(stride),
        });
        Window(extents.collect())
    }

    fn term(&mut self, value: Value, ir: &Ir, depth: usize) -> Term {
        if let Some(&term) = self.terms.get(&value) {
            return term;
        }
        let computed = if depth > 0 { self.computed(value, ir, depth - 1) } else { None };
        let term = computed.unwrap_or(Term { unknown: Some(value), constant: 0 });
        self.terms.insert(value, term);
        term
    }

    fn computed(&mut self, value: Value, ir: &Ir, depth: usize) -> Option<Term> {
        let op = value.defining_op(ir).filter(|_| value.ty(ir) == Type::index())?;
        if let Some(constant) = value.constant_int(ir) {
            return Some(Term::constant(constant));
        }
        if let Some((base, constant)) =
            op.interface::<dyn IndexSum>(ir).and_then(|it| it.as_sum(ir))
        {
            return self.term(base, ir, depth).plus(Term::constant(constant));
        }
        // An op with no operands may depend on where it stands without saying so.
        let is_function = op.has_trait::<NoMemoryEffect>(ir)
            && op.is_effect_free(ir)
            && !op.is_bound_to_parent(ir)
            && op.regions(ir).is_empty()
            && op.results(ir).len() == 1
            && !op.operands(ir).is_empty();
        if !is_function {
            return None;
        }
        let operands =
            op.operands(ir).iter().map(|&operand| self.term(operand, ir, depth)).collect();
        let first = *self.computations.entry((op.properties_hash(ir), operands)).or_insert(op);
        first
            .has_same_properties(ir, op)
            .then(|| Term { unknown: Some(first.results(ir)[0]), constant: 0 })
    }
}
