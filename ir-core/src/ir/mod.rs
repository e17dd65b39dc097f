//! Ops: how they are stored, declared, verified, parsed and printed, and the context that knows
//! them.

pub(crate) mod builtin;
pub(crate) mod context;
pub(crate) mod control;
pub(crate) mod interface;
pub(crate) mod op;
pub(crate) mod storage;
pub(crate) mod syntax;
pub mod traits;
pub(crate) mod verify;
