//! Interfaces for functions, calls, and ops whose regions are control flow.

mod call;
mod carried;
mod conditional;
mod edge;
mod function;
mod loops;
mod region_branch;

pub(crate) use self::call::verify as verify_call;
pub use self::call::{CallLike, Callee};
pub use self::conditional::Conditional;
pub use self::edge::check_types;
pub use self::function::FunctionLike;
pub(crate) use self::function::{
    array_of_lists, entries_at, verify as verify_function, verify_returns,
};
pub use self::loops::{Coarsened, LoopBounds, LoopLike};
pub(crate) use self::region_branch::verify as verify_region_branch;
pub use self::region_branch::{RegionBranch, RegionEdge};
