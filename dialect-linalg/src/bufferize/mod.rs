//! Bufferization: the model of structured ops.

pub(crate) mod structured;
