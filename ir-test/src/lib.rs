//! Tests that follow from what a dialect declares.
//!
//! [`dialect`] is the self-test: it makes random programs of a dialect, and holds its text, traits,
//! folders, patterns, bufferization and lowerings against what its ops evaluate to.
//!
//! ```
//! # use ir_core::prelude::*;
//! #[dialect]
//! struct Bits;
//!
//! #[op(dialect = Bits, traits(Pure, Commutative), evaluate = |lhs: u8, rhs: u8| !(lhs & rhs))]
//! struct Nand {
//!     #[operand]
//!     lhs: I8,
//!     #[operand]
//!     rhs: I8,
//!     #[result]
//!     result: I8,
//! }
//!
//! # fn main() {
//! ir_test::dialect::<Bits>().check();
//! # }
//! ```
//!
//! Its parts serve on their own too: [`SemanticsCheck`] is `ir-opt --verify-semantics`, and [`shrink`]
//! is `ir-reduce`.

mod behaviour;
#[cfg(feature = "self-test")]
mod claims;
#[cfg(feature = "self-test")]
mod generate;
mod inputs;
#[cfg(feature = "self-test")]
mod report;
#[cfg(feature = "self-test")]
mod self_test;
mod semantics;
mod shrink;
mod text;

pub use fastrand::Rng;

#[cfg(feature = "self-test")]
pub use self::generate::Generator;
#[cfg(feature = "self-test")]
pub use self::report::{Failure, Report};
#[cfg(feature = "self-test")]
pub use self::self_test::{SelfTest, dialect};
pub use self::semantics::SemanticsCheck;
pub use self::shrink::shrink;
