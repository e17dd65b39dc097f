//! Rewrite patterns, and the driver that applies them until nothing changes.

mod pattern;

pub use self::pattern::{IntoPattern, PATTERNS, Pattern, PatternDef, PatternRoot, PatternSet};
