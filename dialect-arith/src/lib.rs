//! The `arith` dialect: constants, arithmetic, comparisons and casts, on scalars and on each element
//! of a vector or tensor.
//!
//! Ops that have the same fields and format form a family. A small `macro_rules!` states the family's
//! part of `#[op]` once, and each member adds its name, traits, folder and patterns.

mod attributes;
mod cast;
mod compare;
mod constant;
mod float;
mod fold;
mod integer;
mod select;

use dialect_ub::Ub;
use ir_core::prelude::*;

pub use self::attributes::*;
pub use self::cast::*;
pub use self::compare::*;
pub use self::constant::*;
pub use self::float::*;
pub use self::fold::{fold_elementwise, fold_integers};
pub use self::integer::*;
pub use self::select::*;

/// The `arith` dialect.
#[dialect(name = "arith", trusted_syntax, requires(Ub))]
pub struct Arith;

/// A signless integer or `index`, or a vector or tensor of such.
pub type IntegerLike = Like<Or<SignlessInteger, Index>>;

/// A float, or a vector or tensor of floats.
pub type FloatLike = Like<AnyFloat>;

/// `i1`, or a vector or tensor of `i1`.
pub type BoolLike = Like<I1>;

/// The type that has an `i1` for each element of `ty`.
pub fn bool_like(ty: Type) -> Type {
    ty.with_element(Type::i1())
}

#[model]
impl Inlining for Arith {}
