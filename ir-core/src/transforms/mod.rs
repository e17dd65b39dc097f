//! The passes that know no dialect.

mod canonicalize;
mod cse;
mod inline;
mod licm;
mod op_graph;
mod reconcile;
mod sccp;
mod strip_debug_info;
mod symbol_dce;
mod unroll;

pub use self::canonicalize::{ApplyPatterns, Canonicalize, RegionSimplification};
pub use self::cse::Cse;
pub use self::inline::{Inline, Inlining};
pub use self::licm::LoopInvariantCodeMotion;
pub use self::op_graph::ViewOpGraph;
pub use self::reconcile::ReconcileUnrealizedCasts;
pub(crate) use self::reconcile::reconcile_casts;
pub use self::sccp::Sccp;
pub use self::strip_debug_info::StripDebugInfo;
pub use self::symbol_dce::SymbolDce;
