//! What the macros of `ir-core` do, as an ordinary library.
//!
//! Each macro is a function from its arguments and its item to its expansion. It parses them into
//! a model, checks the model, and only then generates code. After a mistake it still defines the
//! item, so that one mistake gives one error.
//!
//! A dialect hook that is a procedural macro parses its input with [`hook`].

mod args;
mod case;
mod checks;
mod crate_path;
mod dialect;
mod docs;
mod extension;
mod format;
pub mod hook;
mod interface;
mod mix_ups;
mod model;
mod op;
mod param;
mod pass;
mod pattern;
mod rules;
mod spans;
mod suggest;
mod wrapper;

pub use case::snake_case;
pub use dialect::dialect;
pub use extension::extension;
pub use interface::interface;
pub use model::model;
pub use op::{OpOutline, family, op, outline};
pub use param::{attribute, ty};
pub use pass::pass;
pub use pattern::pattern;
pub use rules::rules;
