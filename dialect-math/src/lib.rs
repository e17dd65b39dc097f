//! The `math` dialect: elementary functions, on scalars and on each element of a vector or tensor.
//!
//! Each op has an `evaluate`, which calls the same function of the C library as compiled code does.

mod classify;
mod exact;
mod integer;
mod transcendental;

use dialect_arith::{Arith, FloatBinary, FloatUnary};
use ir_core::prelude::*;

pub use self::classify::*;
pub use self::exact::*;
pub use self::integer::*;
pub use self::transcendental::*;

/// The `math` dialect.
#[dialect(name = "math", requires(Arith))]
pub struct Math;

/// A function of one float.
#[family(family = FloatUnary, dialect = Math)]
pub struct Unary;

/// A function of two floats.
#[family(family = FloatBinary, dialect = Math)]
pub struct Binary;

#[model]
impl MaterializeConstant for Math {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        Arith.materialize(rw, value, ty)
    }
}

#[model]
impl Inlining for Math {}
