//! Bufferization: the model of structured ops, and the ops that become structured ones.

mod lower;
pub(crate) mod pack;
pub(crate) mod structured;
