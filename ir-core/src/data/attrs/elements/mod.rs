//! Attributes that hold many elements: dense, sparse, in a resource blob, or as a plain array.

mod array;
mod dense;
mod elementwise;
pub(crate) mod hex;
mod literal;
mod packed;
pub(crate) mod payload;
mod resource;
mod scalar;
mod sparse;

pub use self::array::DenseArrayAttr;
pub use self::dense::DenseElementsAttr;
pub use self::payload::DenseBytes;
pub use self::resource::DenseResourceAttr;
pub use self::scalar::Scalar;
pub use self::sparse::SparseElementsAttr;
use crate::data::attrs::Attr;

impl Attr {
    /// Whether this is one of the attributes of this module.
    pub(crate) fn holds_bytes(self) -> bool {
        let is_dense = self.is::<DenseArrayAttr>() || self.is::<DenseElementsAttr>();
        is_dense || self.is::<SparseElementsAttr>() || self.is::<DenseResourceAttr>()
    }
}
