//! The `math` dialect: elementary functions, on scalars and on each element of a vector or tensor.

/// Declares ops that give a float for one of the same type.
macro_rules! unary_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Math,
            format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
            traits(Pure, Elementwise),
            $($args)*
        )]
        pub struct $name {
            #[operand]
            operand: FloatLike,
            #[attr(default = FastMathFlags::NONE)]
            fastmath: FastMathFlags,
            #[result(same_type = operand)]
            result: FloatLike,
        }
    )*};
}

/// Declares ops that give a float for two of the same type.
macro_rules! binary_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Math,
            format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
            traits(Pure, Elementwise),
            $($args)*
        )]
        pub struct $name {
            #[operand]
            lhs: FloatLike,
            #[operand(same_type = lhs)]
            rhs: FloatLike,
            #[attr(default = FastMathFlags::NONE)]
            fastmath: FastMathFlags,
            #[result(same_type = lhs)]
            result: FloatLike,
        }
    )*};
}

mod classify;
mod exact;
mod integer;
mod transcendental;

use dialect_arith::Arith;
use ir_core::prelude::*;

pub use self::classify::*;
pub use self::exact::*;
pub use self::integer::*;
pub use self::transcendental::*;

/// The `math` dialect.
#[dialect(name = "math", requires(Arith))]
pub struct Math;

#[model]
impl MaterializeConstant for Math {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        Arith.materialize(rw, value, ty)
    }
}

#[model]
impl Inlining for Math {}
