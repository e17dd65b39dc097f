//! What ops on tensors and ops on memrefs have in common: slices, regrouped dimensions, casts and sizes.

mod cast;
mod extent;
mod reassociation;
mod regrouping;
mod sizes;
mod slice;

pub use self::cast::{CreateCast, ShapeCasting};
pub use self::extent::Extent;
pub use self::reassociation::Reassociation;
pub use self::regrouping::{Expansion, Regroup, Regrouping};
pub use self::sizes::{
    DimLike, Dimension, Measure, NonZeroRank, ResultSizes, check_indices, check_shape_operand,
};
pub use self::slice::{Slice, SliceFields, SliceLike, Sliced, dropped_dims, without_dropped};
