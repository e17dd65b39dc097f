//! Analyses of programs, and the containers that they are built on.

mod bit_set;

pub use self::bit_set::BitSet;
