//! The `cf` dialect: branches between the blocks of one region, and `cf.assert`.
//!
//! A branch declares which operands become the arguments of each successor. From that follow its
//! verifier, its bufferization and its place in a dataflow analysis.

mod assert;
mod branch;
mod conditional;
mod edge;
mod switch;

use dialect_arith::Arith;
use ir_core::prelude::*;

pub use self::assert::*;
pub use self::branch::*;
pub use self::conditional::*;
pub use self::switch::*;

/// The `cf` dialect.
#[dialect(name = "cf", trusted_syntax, requires(Arith))]
pub struct Cf;

#[model]
impl Inlining for Cf {}
