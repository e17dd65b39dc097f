//! Replacing a part of a tensor.

use ir_core::prelude::*;
use ir_core::{SliceFields, traits::CombinesInParallel};

use crate::extract_slice::{check_slice, more_static, refine_sizes};
use crate::{Cast, ExtractSlice};

macro_rules! insertion {
    ($(#[$doc:meta])* $name:ident -> $builder:ident, [$($args:tt)*], {$($result:tt)*}) => {
        $(#[$doc])*
        #[op(
            dialect = crate::TensorDialect,
            format = "$source `into` $dest `` custom<DynamicIndexList>($offsets, $static_offsets) \
                      custom<DynamicIndexList>($sizes, $static_sizes) \
                      custom<DynamicIndexList>($strides, $static_strides) \
                      attr-dict `:` type($source) `into` type($dest)",
            canonicalize($name::make_static, $name::bypass_source_cast),
            $($args)*
        )]
        pub struct $name {
            /// The new elements. Its type may leave out dimensions of size one.
            #[operand(read, same_element = dest)]
            source: RankedTensor,
            #[operand(write)]
            dest: RankedTensor,
            #[operand]
            offsets: Vec<Index>,
            #[operand]
            sizes: Vec<Index>,
            #[operand]
            strides: Vec<Index>,
            #[attr]
            static_offsets: Vec<i64>,
            #[attr]
            static_sizes: Vec<i64>,
            #[attr]
            static_strides: Vec<i64>,
            $($result)*
        }

        #[model]
        impl SliceLike for $name {
            fn slice_fields(&self) -> SliceFields {
                SliceFields::starting_at(Self::OFFSETS, Self::STATIC_OFFSETS)
            }
        }

        impl $name {
            /// Describes the op that puts `source` into `slice` of `dest`.
            pub fn of_slice(source: Value, dest: Value, slice: &Slice) -> $builder {
                let [offsets, sizes, strides] = slice.split();
                Self::build(source, dest, &offsets.1, &sizes.1, &strides.1, &offsets.0, &sizes.0, &strides.0)
            }

            fn verify_slice(self, ir: &Ir) -> Result {
                check_slice(&self, ir, self.dest_type(ir), self.source_type(ir))
            }

            /// Takes up constant operands, and what a cast of `dest` forgets.
            fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
                let (slice, dest, ty) = more_static(&self, rw, self.dest(rw), self.source_type(rw))?;
                // Nothing but updates may stand beside a parallel one.
                let is_parallel = |op: &Op| op.has_trait::<CombinesInParallel>(rw);
                let point = InsertPoint::Before(self.parent_op(rw).filter(is_parallel).unwrap_or(*self));
                let source = self.source(rw);
                let source = Cast::create(&mut rw.at(point), source, ty);
                self.set_source(rw, source);
                self.set_dest(rw, dest);
                self.set_slice(rw, &slice);
                if let Some(&result) = self.results(rw).first() {
                    rw.retype(result, dest.ty(rw), Cast::create);
                }
                Some(())
            }

            fn bypass_source_cast(self, rw: &mut Rewriter<'_>) -> Option<()> {
                let (source, mut slice) = (self.source(rw).more_static(rw)?, self.slice(rw));
                refine_sizes(&mut slice, self.source_type(rw), source.ty(rw).cast::<RankedTensorType>()?);
                slice.fits(self.dest_type(rw).shape()).then(|| self.set_source(rw, source))?;
                self.set_slice(rw, &slice);
                Some(())
            }
        }
    };
}

insertion! {
    /// Gives `dest` with a [`Slice`] of it replaced.
    InsertSlice -> InsertSliceBuilder,
    [traits(Pure), verify = InsertSlice::verify_slice, fold = InsertSlice::fold_known],
    {
        #[result(in_place_of = dest, print_as = "inserted_slice")]
        result: RankedTensor,
    }
}

impl InsertSlice {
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
        let replaced = dest
            .defined_by::<Self>(ir)
            .filter(|&it| it != self && it.slice(ir).is_same(ir, &slice))?;
        self.set_dest(ir, replaced.dest(ir));
        Some(Folded::InPlace)
    }
}

insertion! {
    /// Replaces a [`Slice`] of a shared output of the parallel loop around it.
    ParallelInsertSlice -> ParallelInsertSliceBuilder,
    [traits(SideEffects), verify = ParallelInsertSlice::verify_parent],
    {}
}

impl ParallelInsertSlice {
    fn verify_parent(self, ir: &Ir) -> Result {
        let is_placed =
            self.parent_op(ir).is_some_and(|parent| parent.has_trait::<CombinesInParallel>(ir));
        ensure!(is_placed, "must stand directly in an op such as `scf.forall.in_parallel`");
        self.verify_slice(ir)
    }
}
