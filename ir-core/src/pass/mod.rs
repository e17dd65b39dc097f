//! Passes, their options, and the manager that runs pipelines of them.

mod analysis;
mod def;
mod option;

pub use self::analysis::{Analysis, PassState};
pub use self::def::{DeclaredPass, OptionDef, PASSES, Pass, PassDef};
pub use self::option::OptionValue;
