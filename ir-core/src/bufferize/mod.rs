//! What bufferization needs to know of an op, and how it is configured.
//!
//! The analysis and the pass are in `dialect-bufferization`. Nothing here names an op of any
//! dialect: allocations, copies and casts are built by functions that linked crates put into the
//! [`Options`], so a dialect can be bufferizable without depending on them.

mod fields;
mod filter;
mod interface;
pub(crate) mod options;
mod rewriter;
mod state;

pub use self::filter::{OpFilter, OpMatch};
pub use self::interface::{Bufferizable, IndexSum, Insertion, Origin, View};
pub use self::options::{Builders, Layout, MemorySpace, Options};
pub use self::rewriter::{BufferRewriter, Deferred};
pub use self::state::State;
pub use crate::ir::op::def::Access;
pub use crate::shape::Slice;
