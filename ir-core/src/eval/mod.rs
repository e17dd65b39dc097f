//! What ops mean: run-time values, constant folding, and the interpreter.
//!
//! An op states its meaning once, as a Rust function in `#[op(evaluate = ..)]`. That function folds
//! the op where its operands are constants, and runs it in the [`Interpreter`]. An op with regions,
//! successors or other effects implements [`Execute`], and drives the [`Machine`] itself.

mod builtin;
mod data;
mod datum;
mod elements;
mod evaluation;
mod fold;
mod grid;
mod heap;
mod interpreter;
mod lifetimes;
mod machine;
mod memory;
mod meter;
mod program;
pub mod runner;

pub use self::data::{Data, DataList, Each};
pub use self::datum::{Datum, Object};
pub use self::elements::{Elements, Indices, indices};
pub use self::evaluation::{Evaluate, Evaluation, Outcome};
pub(crate) use self::fold::{constant_attr, fold_constants};
pub use self::fold::{evaluate_constants, fold_only_if, is_folding};
pub use self::grid::grid_points;
pub use self::heap::HeapUsage;
pub use self::interpreter::{Interpreter, Limits, Stop};
pub use self::machine::{Execute, Exit, Machine};
pub use self::meter::unsupported;
