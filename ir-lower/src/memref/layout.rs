//! The offset, sizes and strides of a view, from those of its source, as indices or as llvm's words.

use dialect_arith::{self as arith, CmpIPredicate};
use dialect_llvm as llvm;
use dialect_memref::{CollapseShape, ExpandShape, SubView};
use ir_core::prelude::*;
use ir_core::{Reassociation, without_dropped};

use crate::word::Word;

/// A size, stride or offset, whose arithmetic makes no op for what is known.
pub(super) trait Number: Copy {
    fn known(number: i64) -> Self;
    fn sum(rw: &mut Rewriter<'_>, a: Self, b: Self) -> Self;
    fn product(rw: &mut Rewriter<'_>, a: Self, b: Self) -> Self;
    /// `then` if `size` is one, and else `otherwise`.
    fn if_one(rw: &mut Rewriter<'_>, size: Self, then: Self, otherwise: Self) -> Self;
}

impl Number for Word {
    fn known(number: i64) -> Self {
        number.into()
    }

    fn sum(rw: &mut Rewriter<'_>, a: Self, b: Self) -> Self {
        a.plus(rw, b)
    }

    fn product(rw: &mut Rewriter<'_>, a: Self, b: Self) -> Self {
        a.times(rw, b)
    }

    fn if_one(rw: &mut Rewriter<'_>, size: Self, then: Self, otherwise: Self) -> Self {
        if_equal(rw, size, 1, then, otherwise)
    }
}

/// `then` if `word` is `number`, and else `otherwise`.
pub(super) fn if_equal(
    rw: &mut Rewriter<'_>,
    word: Word,
    number: i64,
    then: Word,
    otherwise: Word,
) -> Word {
    match word {
        Word::Known(it) if it == number => then,
        Word::Known(_) => otherwise,
        Word::Value(word) => {
            let [number, then, otherwise] = [number.into(), then, otherwise].map(|it| it.value(rw));
            let is_equal = rw.value(llvm::ICmp::build(llvm::ICmpPredicate::Eq, word, number));
            rw.value(llvm::Select::build(is_equal, then, otherwise)).into()
        }
    }
}

impl Number for Mixed {
    fn known(number: i64) -> Self {
        Self::index(number)
    }

    fn sum(rw: &mut Rewriter<'_>, a: Self, b: Self) -> Self {
        arith::add_indices(rw, a, b)
    }

    fn product(rw: &mut Rewriter<'_>, a: Self, b: Self) -> Self {
        match (a.constant_int(rw), b.constant_int(rw)) {
            (Some(a), Some(b)) => arith::Constant::mixed_index(rw, a.wrapping_mul(b)),
            (Some(0), _) | (_, Some(1)) => a,
            (_, Some(0)) | (Some(1), _) => b,
            _ => {
                let [a, b] = [a, b].map(|it| arith::Constant::materialize(rw, it));
                rw.value(arith::MulI::build(a, b)).into()
            }
        }
    }

    fn if_one(rw: &mut Rewriter<'_>, size: Self, then: Self, otherwise: Self) -> Self {
        if let Some(size) = size.constant_int(rw) {
            return if size == 1 { then } else { otherwise };
        }
        let [size, one, then, otherwise] =
            [size, Self::index(1), then, otherwise].map(|it| arith::Constant::materialize(rw, it));
        let is_one = rw.value(arith::CmpI::build(CmpIPredicate::Eq, size, one));
        rw.value(arith::Select::build(is_one, then, otherwise)).into()
    }
}

pub(super) struct Layout<N> {
    pub offset: N,
    pub sizes: Vec<N>,
    pub strides: Vec<N>,
}

/// What an op does to a layout.
pub(super) enum Change<N> {
    Slice { lists: [Vec<N>; 3], dropped: Vec<bool> },
    Expand { groups: Reassociation, sizes: Vec<N> },
    Collapse { groups: Reassociation, is_dense: bool },
}

impl<N> Change<N> {
    /// That of a `subview`, an `expand_shape` or a `collapse_shape`, whose lists `read` converts.
    pub fn of(
        op: Op,
        rw: &mut Converter<'_>,
        read: impl Fn(&mut Converter<'_>, Vec<Mixed>) -> Vec<N>,
    ) -> Option<Self> {
        if let Some(op) = op.cast::<SubView>(rw) {
            let (Slice { offsets, sizes, strides }, dropped) = (op.slice(rw), op.dropped_dims(rw)?);
            Some(Self::Slice { lists: [offsets, sizes, strides].map(|it| read(rw, it)), dropped })
        } else if let Some(op) = op.cast::<ExpandShape>(rw) {
            let (groups, sizes) = (op.reassociation(rw), op.output_shape(rw));
            Some(Self::Expand { groups, sizes: read(rw, sizes) })
        } else {
            let op = op.cast::<CollapseShape>(rw)?;
            let is_dense = op.src_type(rw).has_identity_layout();
            Some(Self::Collapse { groups: op.reassociation(rw), is_dense })
        }
    }
}

impl<N: Number> Layout<N> {
    /// Elements that lie row by row from the start.
    pub fn dense(rw: &mut Rewriter<'_>, sizes: Vec<N>) -> Self {
        let mut strides = vec![N::known(1); sizes.len()];
        fill_outwards(rw, &sizes, &mut strides);
        Self { offset: N::known(0), sizes, strides }
    }

    pub fn changed(self, rw: &mut Rewriter<'_>, change: Change<N>) -> Self {
        let Self { mut offset, sizes: old_sizes, strides: old } = self;
        match change {
            Change::Slice { lists: [offsets, sizes, mut strides], dropped } => {
                for ((first, stride), old) in offsets.into_iter().zip(&mut strides).zip(old) {
                    let skipped = N::product(rw, first, old);
                    offset = N::sum(rw, offset, skipped);
                    *stride = N::product(rw, *stride, old);
                }
                let [sizes, strides] = [sizes, strides].map(|it| without_dropped(&it, &dropped));
                Self { offset, sizes, strides }
            }
            Change::Expand { groups, sizes } => {
                let mut strides = vec![N::known(1); sizes.len()];
                for (group, old) in groups.groups().zip(old) {
                    strides[group.end - 1] = old;
                    fill_outwards(rw, &sizes[group.clone()], &mut strides[group]);
                }
                Self { offset, sizes, strides }
            }
            Change::Collapse { groups, is_dense } => {
                let (mut sizes, mut strides) = (Vec::new(), Vec::new());
                for group in groups.groups() {
                    let (mut size, mut stride) = (old_sizes[group.start], old[group.start]);
                    for dim in group.skip(1) {
                        size = N::product(rw, size, old_sizes[dim]);
                        // The stride of a dimension of size one may be anything.
                        stride = match is_dense {
                            true => old[dim],
                            false => N::if_one(rw, old_sizes[dim], stride, old[dim]),
                        };
                    }
                    sizes.push(size);
                    strides.push(stride);
                }
                Self { offset, sizes, strides }
            }
        }
    }
}

/// Sets all strides but the last so that they leave no gap.
fn fill_outwards<N: Number>(rw: &mut Rewriter<'_>, sizes: &[N], strides: &mut [N]) {
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = N::product(rw, strides[dim], sizes[dim]);
    }
}
