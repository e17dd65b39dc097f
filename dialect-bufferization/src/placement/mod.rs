//! Moves allocations: up to where their buffers merge, out of loops, or to the stack.
//!
//! The passes may run before or after deallocation. They leave alone a buffer that the function may
//! return or store, or that may be freed through another value, since its owner is then out of sight.

mod hoist;
mod reach;
mod stack;

pub use self::hoist::{BufferHoisting, BufferLoopHoisting};
pub use self::stack::PromoteBuffersToStack;
