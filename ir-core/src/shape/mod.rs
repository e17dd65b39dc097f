//! What ops on tensors and ops on memrefs have in common: slices, regrouped dimensions, casts and sizes.

mod cast;
mod extent;
mod reassociation;
mod regrouping;
mod sizes;
mod slice;

pub use self::cast::CreateCast;
pub use self::extent::Extent;
pub use self::reassociation::Reassociation;
pub use self::regrouping::{Regrouping, Regroups};
pub use self::sizes::{
    DimLike, Measure, NonZeroRank, ResultSizes, check_dynamic_sizes, check_indices,
    check_output_shape, check_shape_operand,
};
pub use self::slice::{Slice, SliceFields, SliceLike, dropped_dims, without_dropped};
