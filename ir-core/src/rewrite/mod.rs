//! Rewrite patterns, folding, and the driver that applies both until nothing changes.

mod constants;
mod control_flow;
mod fold;
mod greedy;
mod pattern;
mod table;
mod worklist;

pub use self::greedy::Greedy;
pub use self::pattern::{
    Canonicalizer, IR_CORE_CANONICALIZERS, IR_CORE_PATTERNS, IntoPattern, Pattern, PatternDef,
    PatternRoot, PatternSet,
};
pub(crate) use self::table::{Rule, RuleTable, run_as_action};
