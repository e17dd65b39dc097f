//! Analyses of programs, and the containers that they are built on.

mod bit_set;
mod call_graph;
mod cycles;
pub mod dataflow;
mod int_range;
mod liveness;

pub use self::bit_set::BitSet;
pub use self::call_graph::CallGraph;
pub use self::cycles::{Component, Cycles};
pub use self::int_range::{InferRange, IntRange, IntRanges, Interval};
pub use self::liveness::Liveness;
