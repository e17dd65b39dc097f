//! Takes buffers out of the results of functions, and changes the calls to match.

mod calls;
mod equivalent;
mod out_params;

pub(crate) use self::calls::{Called, functions, rebuild_call};
pub use self::equivalent::DropEquivalentBufferResults;
pub(crate) use self::equivalent::{donate_arguments, drop_equivalent_results};
pub use self::out_params::BufferResultsToOutParams;
