//! Rewrite patterns, folding, and the driver that applies both until nothing changes.

mod attempt;
mod constants;
mod control_flow;
mod fold;
mod greedy;
mod known;
mod pattern;
pub mod rule;
mod table;
mod worklist;

pub(crate) use self::attempt::{Root, Trial};
pub use self::fold::BuildFolded;
pub use self::greedy::Greedy;
pub use self::known::replace_with_constants;
pub use self::pattern::{
    Canonicalizer, IR_CORE_CANONICALIZERS, IR_CORE_PATTERNS, IntoPattern, Pattern, PatternDef,
    PatternSet,
};
pub(crate) use self::table::{Rule, RuleTable};
