//! LLVM's intrinsic functions. The op `llvm.intr.sqrt` calls `llvm.sqrt`.
//!
//! [`CallIntrinsic`](crate::CallIntrinsic) reaches those that have no op.

mod control;
mod float;
mod integer;
mod matrix;
mod memory;
mod predicated;
mod vector;

use ir_core::prelude::*;

pub use self::control::*;
pub use self::float::*;
pub use self::integer::*;
pub use self::matrix::*;
pub use self::memory::*;
pub use self::predicated::*;
pub use self::vector::*;

/// An op that calls the intrinsic function of its name.
#[family(dialect = crate::Llvm, format = "`(` operands `)` attr-dict `:` functional-type(operands, results)")]
pub struct Intrinsic;

/// A function of one number.
#[family(family = Intrinsic, traits(Pure, Elementwise))]
pub struct Unary<Number> {
    #[operand]
    input: Number,
    #[result(same_type = input)]
    result: Number,
}

/// A function of two numbers of one type.
#[family(family = Intrinsic, traits(Pure, Elementwise))]
pub struct Binary<Number> {
    #[operand]
    lhs: Number,
    #[operand(same_type = lhs)]
    rhs: Number,
    #[result(same_type = lhs)]
    result: Number,
}

/// A function of three numbers of one type.
#[family(family = Intrinsic, traits(Pure, Elementwise))]
pub struct Ternary<Number> {
    #[operand]
    a: Number,
    #[operand(same_type = a)]
    b: Number,
    #[operand(same_type = a)]
    c: Number,
    #[result(same_type = a)]
    result: Number,
}
