//! Bufferization: the model of structured ops.

mod pack;
pub(crate) mod structured;
