//! Moves allocations up to where their buffers merge, out of loops, or to the stack, and moves frees up.
//!
//! The passes may run before or after deallocation. They leave alone a buffer that the function may
//! return or store, or that may be freed through another value, since its owner is then out of sight.

mod frees;
mod hoist;
mod reach;
mod stack;

pub use self::frees::OptimizeAllocationLiveness;
pub use self::hoist::{BufferHoisting, BufferLoopHoisting};
pub(crate) use self::reach::given_up_to_calls;
pub use self::stack::PromoteBuffersToStack;
