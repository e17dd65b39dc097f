//! Passes, their options, and the manager that runs pipelines of them.

mod def;
mod dump;
mod manager;
mod option;
mod pipeline;
mod state;
mod statistics;
mod timing;

pub use self::def::{DeclaredPass, IR_CORE_PASSES, OptionDef, Pass, PassDef};
pub use self::manager::{PassFilter, PassManager};
pub use self::option::OptionValue;
pub use self::pipeline::Pipeline;
pub use self::state::{Analysis, PassState};
pub use self::timing::Timing;
