//! Bufferization: the model of structured ops, and the ops that become structured ones.

mod pack;
mod lower;
pub(crate) mod structured;
