//! Replacing a part of a tensor.

use ir_core::prelude::*;

use crate::extract_slice::check_slice;

macro_rules! insertion {
    ($(#[$doc:meta])* $name:ident -> $builder:ident, [$($args:tt)*], {$($result:tt)*}) => {
        $(#[$doc])*
        #[op(
            dialect = crate::TensorDialect,
            format = "$source `into` $dest `` custom<DynamicIndexList>($offsets, $static_offsets) \
                      custom<DynamicIndexList>($sizes, $static_sizes) \
                      custom<DynamicIndexList>($strides, $static_strides) \
                      attr-dict `:` type($source) `into` type($dest)",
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
        }
    };
}

insertion! {
    /// Gives `dest` with a [`Slice`] of it replaced.
    InsertSlice -> InsertSliceBuilder,
    [traits(Pure), verify = InsertSlice::verify_slice],
    {
        #[result(in_place_of = dest, print_as = "inserted_slice")]
        result: RankedTensor,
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
