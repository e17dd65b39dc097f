//! The `llvm` dialect: LLVM IR as ops, with block arguments in the place of phi nodes and ops in the
//! place of constants.
//!
//! The instructions stand at the root of this crate, and the intrinsics in [`intr`]. [`LlvmIr`] writes
//! a module as the text that LLVM reads.
//!
//! A back end may
//! rely on a verified op to meet LLVM's rules for its types. Ops, types and attributes of MLIR's
//! dialect that are not defined here, such as debug information, are kept as they are written.

mod aggregate;
mod atomic;
mod attributes;
mod branch;
mod call;
mod cast;
mod compare;
mod constant;
mod constraints;
mod exception;
mod export;
mod float;
mod function;
mod global;
mod indirect;
mod integer;
pub mod intr;
mod memory;
mod syntax;
mod target;
mod types;

use ir_core::hooks::{UnknownAttributes, UnknownOps, UnknownTypes};
use ir_core::prelude::*;

pub use self::aggregate::*;
pub use self::atomic::*;
pub use self::attributes::*;
pub use self::branch::*;
pub use self::call::*;
pub use self::cast::*;
pub use self::compare::*;
pub use self::constant::*;
pub use self::constraints::*;
pub use self::exception::*;
pub use self::export::{ExportOptions, LlvmIr};
pub use self::float::*;
pub use self::function::*;
pub use self::global::*;
pub use self::indirect::*;
// The prelude has an `And` and an `Or` too, so a glob would not export these.
pub use self::integer::{And, Or, *};
pub use self::memory::*;
pub use self::target::*;
pub use self::types::*;

/// The `llvm` dialect.
#[dialect(name = "llvm", trusted_syntax)]
pub struct Llvm;

/// Two numbers of one type, and a third.
#[family(dialect = crate::Llvm, format = "$lhs `,` $rhs attr-dict `:` type($result)", traits(Elementwise))]
pub struct Binary<Number> {
    #[operand]
    lhs: Number,
    #[operand(same_type = lhs)]
    rhs: Number,
    #[result(same_type = lhs)]
    result: Number,
}

#[model]
impl UnknownOps for Llvm {}

#[model]
impl UnknownTypes for Llvm {}

#[model]
impl UnknownAttributes for Llvm {}
