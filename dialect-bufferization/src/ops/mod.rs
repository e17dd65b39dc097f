//! The dialect's ops.

mod alloc_tensor;
mod boundary;
mod materialize;
mod ownership;

pub use self::alloc_tensor::*;
pub use self::boundary::*;
pub use self::materialize::*;
pub use self::ownership::*;
