//! Replacing a part of a tensor.

use ir_core::Sliced;
use ir_core::prelude::*;
use ir_core::traits::CombinesInParallel;

use crate::extract_slice::{check_slice, more_static, reduced, refine_sizes};
use crate::{Cast, ExtractSlice};

/// Puts `source` into a [`Slice`] of `dest`.
#[family(
    dialect = crate::TensorDialect,
    format = "$source `into` $dest `` $part attr-dict `:` type($source) `into` type($dest)",
    verify_signature = |op, ir| check_slice(op.part(), ir, op.dest_type(ir), op.source_type(ir)),
    canonicalize(SliceInsertion::make_static, SliceInsertion::bypass_source_cast),
)]
pub struct SliceInsertion {
    /// The new elements. Its type may leave out dimensions of size one.
    #[operand(read, same_element = dest)]
    source: RankedTensor,
    #[operand(write)]
    dest: RankedTensor,
    #[family]
    part: Sliced,
}

impl SliceInsertion {
    /// Takes up constant operands, and what a cast of `dest` forgets.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (slice, dest, ty) = more_static(self.part(), rw, self.dest(rw), self.source_type(rw))?;
        // Nothing but updates may stand beside a parallel one.
        let is_parallel = |op: &Op| op.has_trait::<CombinesInParallel>(rw);
        let point = InsertPoint::Before(self.parent_op(rw).filter(is_parallel).unwrap_or(*self));
        let source = self.source(rw);
        let source = Cast::create(&mut rw.at(point), source, ty);
        self.set_source(rw, source);
        self.set_dest(rw, dest);
        self.part().set_slice(rw, &slice);
        if let Some(&result) = self.results(rw).first() {
            rw.retype(result, dest.ty(rw), Cast::create);
        }
        Some(())
    }

    fn bypass_source_cast(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (source, mut slice) = (self.source(rw).more_static(rw)?, self.part().slice(rw));
        refine_sizes(&mut slice, self.source_type(rw), source.ty(rw).cast::<RankedTensorType>()?);
        slice.fits(self.dest_type(rw).shape()).then(|| {
            self.set_source(rw, source);
            self.part().set_slice(rw, &slice);
        })
    }
}

/// Gives `dest` with a [`Slice`] of it replaced.
#[op(
    family = SliceInsertion,
    traits(NoMemoryEffect),
    speculatable = |op, ir| op.slice(ir).is_within(op.dest_type(ir).shape()),
    evaluate = |op, ir, source: Elements, source_type, dest: Elements, offsets, sizes, strides| {
        reduced(dest.slice(&offsets, &sizes, &strides)?, op.static_sizes(ir), source_type)?.copy_from(&source)
    },
    fold = InsertSlice::fold_known,
)]
pub struct InsertSlice {
    #[result(in_place_of = dest, print_as = "inserted_slice")]
    result: RankedTensor,
}

#[model]
impl SliceLike for InsertSlice {}

impl InsertSlice {
    /// Describes the op that puts `source` into `slice` of `dest`.
    pub fn of_slice(source: Value, dest: Value, slice: &Slice) -> InsertSliceBuilder {
        Self::build(source, dest, &slice.offsets, &slice.sizes, &slice.strides)
    }

    fn fold_known(self, ir: &mut Ir) -> Option<Folded> {
        let (source, dest, slice) = (self.source(ir), self.dest(ir), self.slice(ir));
        if source.ty(ir) == dest.ty(ir) && slice.covers(ir, dest) {
            return Some(source.into());
        }
        let is_put_back =
            |it: ExtractSlice| it.source(ir) == dest && it.slice(ir).is_same(ir, &slice);
        if self.static_sizes(ir).contains(&0) || source.defined_by(ir).is_some_and(is_put_back) {
            return Some(dest.into());
        }
        let is_replaced = |it: &Self| *it != self && it.slice(ir).is_same(ir, &slice);
        self.set_dest(ir, dest.defined_by(ir).filter(is_replaced)?.dest(ir));
        Some(Folded::InPlace)
    }
}

/// Replaces a [`Slice`] of a shared output of the parallel loop around it.
#[op(
    family = SliceInsertion,
    traits(SideEffects),
    verify = |op, ir| {
        let is_placed = op.parent_op(ir).is_some_and(|it| it.has_trait::<CombinesInParallel>(ir));
        ensure!(is_placed, "must stand directly in an op such as `scf.forall.in_parallel`");
        Ok(())
    },
)]
pub struct ParallelInsertSlice;

#[model]
impl SliceLike for ParallelInsertSlice {}
