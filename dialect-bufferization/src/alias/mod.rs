//! Alias analysis: which memory may this value be?
//!
//! Every pass of this crate asks here, so that an op means the same to all of them.
//!
//! - [`Source`] takes one step back from a result: it is an allocation, a view, a select, and so on.
//! - [`Aliases`] joins those steps, and the edges of control flow, into a graph for one function.
//! - [`Classes`] partitions that graph into alias sets, and says which writes may reach each set.
//! - [`Overlap`] compares two memrefs by their chains of views alone, for the passes of other crates.
//! - [`Models`] takes the same steps on tensors, whose sources the bufferization models give.
//!
//! What no declaration describes has [`Source::Unknown`], and may be any memory at all.

mod classes;
mod graph;
mod overlap;
mod source;
mod tensors;

pub(crate) use self::classes::{Class, Classes, Writer};
pub(crate) use self::graph::{Aliases, CallResults};
pub use self::overlap::Overlap;
pub(crate) use self::source::{Source, changed_by, freed_by, is_heap, stored_by, viewed};
pub(crate) use self::source::{is_parallel, is_token, may_hold_address, root_of};
pub(crate) use self::tensors::Models;
