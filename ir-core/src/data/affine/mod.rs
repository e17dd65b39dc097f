//! Affine expressions, maps and integer sets: interned, simplified as they are built, and with their text.

mod build;
mod expr;
mod flatten;
mod map;
mod parse;
mod permutation;
mod print;
mod set;

pub use expr::{AffineExpr, AffineKind, AffineOperator};
pub use map::AffineMap;
pub use set::{AffineConstraint, IntegerSet};
