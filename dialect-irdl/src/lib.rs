//! IRDL, MLIR's language for defining dialects as IR: its ops, [`load`] to make dialects out of it at
//! run time, and [`emit`] to write a dialect in it.

mod constraint;
mod definition;
mod emit;
mod fields;
mod load;
mod rule;

use ir_core::prelude::*;

pub use self::constraint::*;
pub use self::definition::*;
pub use self::emit::emit;
pub use self::fields::*;
pub use self::load::load;

/// Defines dialects.
#[dialect(name = "irdl", trusted_syntax)]
pub struct Irdl;

/// A variable that stands for one type or attribute, and a constraint on it.
#[ty(dialect = Irdl)]
pub struct AttributeType;

/// A constraint on a region.
#[ty(dialect = Irdl)]
pub struct RegionType;
