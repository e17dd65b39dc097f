//! The passes that run the greedy driver.

use ir_macros::{attribute, pass};

use crate::bail;
use crate::data::diagnostic::Result;
use crate::ir::context::{Context, nearest};
use crate::ir::storage::{Ir, Op};
use crate::pass::{Pass, PassState};
use crate::rewrite::{Greedy, IR_CORE_PATTERNS, PatternDef, PatternSet};

/// How much `--canonicalize` does to blocks.
#[attribute(keyword)]
#[non_exhaustive]
pub enum RegionSimplification {
    /// Nothing.
    Disabled,
    /// It removes unreachable blocks and dead block arguments.
    Normal,
}

/// Folds ops, applies the canonicalization patterns of the loaded dialects, and removes dead code.
#[pass(title = "Canonicalizer")]
#[non_exhaustive]
pub struct Canonicalize {
    /// The most sweeps over the ops; negative for no limit.
    #[option(default = 10)]
    pub max_iterations: i64,
    /// The most rewrites in one sweep; negative for a limit that grows with the IR.
    #[option(default = -1)]
    pub max_num_rewrites: i64,
    /// Start a sweep at the first op rather than at the last.
    #[option(default = true)]
    pub top_down: bool,
    /// Whether unreachable blocks and dead block arguments are removed.
    #[option(default = RegionSimplification::Normal)]
    pub region_simplify: RegionSimplification,
    /// Fail if the IR still changes when a limit is reached.
    pub test_convergence: bool,
    /// Leave out the patterns with these names.
    pub disable_patterns: Vec<String>,
    /// Use only the patterns with these names.
    pub enable_patterns: Vec<String>,
    #[option(skip)]
    driver: Option<Greedy>,
}

impl Canonicalize {
    fn driver(&self, context: &Context) -> Greedy {
        let mut patterns = PatternSet::canonical(context);
        patterns.retain(|pattern| {
            let is_in = |names: &[String]| names.iter().any(|name| name == pattern.name());
            !is_in(&self.disable_patterns)
                && (self.enable_patterns.is_empty() || is_in(&self.enable_patterns))
        });
        let mut driver = Greedy::new(patterns);
        driver.max_iterations = self.max_iterations.try_into().unwrap_or(usize::MAX);
        driver.max_rewrites = self.max_num_rewrites.try_into().ok();
        driver.must_settle = self.test_convergence;
        driver.top_down = self.top_down;
        driver.simplify_regions = self.region_simplify != RegionSimplification::Disabled;
        driver.in_parallel = true;
        driver
    }
}

impl Pass for Canonicalize {
    fn initialize(&mut self, context: &Context) -> Result {
        self.driver = Some(self.driver(context));
        Ok(())
    }

    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let changed = match &self.driver {
            Some(driver) => driver.run(op, ir)?,
            None => self.driver(ir.context()).run(op, ir)?,
        };
        state.preserve_all_unless(changed);
        Ok(())
    }
}

/// Applies the linked patterns with the given names, and folders, until nothing changes.
#[pass]
#[non_exhaustive]
pub struct ApplyPatterns {
    /// The names of `#[pattern]` functions, each with as much of its path as makes it unique.
    pub names: Vec<String>,
}

fn is_called(def: &PatternDef, name: &str) -> bool {
    def.path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
}

impl Pass for ApplyPatterns {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let mut patterns = PatternSet::new();
        for name in &self.names {
            if !IR_CORE_PATTERNS.iter().any(|def| is_called(def, name)) {
                let known = IR_CORE_PATTERNS.iter().filter_map(|def| def.path.rsplit("::").next());
                let hint = nearest(name, known).map(|near| format!("; did you mean `{near}`?"));
                bail!("no linked pattern is called `{name}`{}", hint.unwrap_or_default());
            }
            patterns.add_linked(|def| is_called(def, name));
        }
        state.preserve_all_unless(Greedy::new(patterns).run(op, ir)?);
        Ok(())
    }
}
