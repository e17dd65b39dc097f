//! Comparisons.

mod float;
mod integer;

pub use self::float::*;
pub use self::integer::*;
