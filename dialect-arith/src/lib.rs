//! The `arith` dialect: constants, arithmetic, comparisons and casts, on scalars and on each element
//! of a vector or tensor.
//!
//! Ops with the same fields and format form a family, such as [`Wrapping`]. Each op says what it
//! computes in `evaluate`, which both folds and runs it, and the rules after it simplify it where not
//! all operands are constants. A rule may give a value where the op gave poison, but never the reverse.

mod attributes;
mod cast;
mod compare;
mod constant;
mod float;
mod integer;
mod ranges;
mod reduction;
mod select;

use dialect_ub::{Strict, Ub};
use ir_core::prelude::*;

pub use self::attributes::*;
pub use self::cast::*;
pub use self::compare::*;
pub use self::constant::*;
pub use self::float::*;
pub use self::integer::*;
pub use self::ranges::IntRangeOptimizations;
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

/// Two numbers of one type, and a third.
#[family(family = Strict, dialect = crate::Arith, format = "$lhs `,` $rhs attr-dict `:` type($result)")]
pub struct Binary<Number> {
    #[operand]
    lhs: Number,
    #[operand(same_type = lhs)]
    rhs: Number,
    #[result(same_type = lhs)]
    result: Number,
}

#[model]
impl Inlining for Arith {}
