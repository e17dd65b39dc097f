//! The immutable values that ops refer to: types, attributes, affine maps and locations, with
//! their text, and diagnostics.

pub(crate) mod affine;
pub(crate) mod attrs;
pub mod confined;
pub(crate) mod constraint;
pub(crate) mod diagnostic;
pub(crate) mod file_bytes;
pub(crate) mod location;
pub(crate) mod param;
pub(crate) mod resources;
pub(crate) mod text;
pub(crate) mod types;
