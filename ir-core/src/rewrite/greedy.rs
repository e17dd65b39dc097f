//! Applies patterns and folders, and removes dead code, until nothing changes.
//!
//! A sweep visits every op once, and again whenever a rewrite touches it. Sweeps repeat until one
//! changes nothing, which catches the patterns that look further than an op's neighbours.

use std::collections::VecDeque;

use super::control_flow::{branching_regions, erase_dead_values, erase_unreachable_blocks};
use super::pattern::Rewrite;
use super::worklist::Worklist;
use super::{PatternSet, Root, RuleTable, Trial, constants, fold};
use crate::data::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::ir::storage::{Ir, Op, Rewriter};

/// The greedy driver: a set of patterns, ready to be applied, and its settings.
///
/// ```
/// # use ir_core::{Context, Greedy, Ir, PatternSet};
/// # let context = Context::new()?;
/// # let mut ir = Ir::new(&context);
/// let mut driver = Greedy::new(PatternSet::canonical(&context));
/// driver.in_parallel = true;
/// let changed = driver.run(ir.root(), &mut ir)?;
/// # assert!(!changed);
/// # Ok::<(), ir_core::Error>(())
/// ```
pub struct Greedy {
    patterns: RuleTable<Rewrite>,
    /// The most sweeps over the ops: 10 at first.
    pub max_iterations: usize,
    /// The most rewrites in one sweep. By default it grows with the number of ops, and only
    /// patterns that undo each other reach it.
    pub max_rewrites: Option<usize>,
    /// Whether reaching a limit is an error, as it is at first.
    pub must_settle: bool,
    /// Whether a sweep starts at the first op, as it does at first, or else at the last.
    pub top_down: bool,
    /// Whether unreachable blocks and dead block arguments are removed, as they are at first.
    pub simplify_regions: bool,
    /// Whether each isolated op is rewritten on its own, on the context's threads. A pattern may
    /// then do only what [`Ir::for_each_isolated`] allows. Off at first.
    pub in_parallel: bool,
}

/// How many of the last rewrites an error shows.
const HISTORY: usize = 4;

impl Greedy {
    /// A driver for `patterns`.
    pub fn new(patterns: PatternSet) -> Self {
        Self {
            patterns: RuleTable::new(patterns.patterns.into_iter().map(|pattern| pattern.0)),
            max_iterations: 10,
            max_rewrites: None,
            must_settle: true,
            top_down: true,
            simplify_regions: true,
            in_parallel: false,
        }
    }

    /// Rewrites the ops in `scope`, and tells whether anything changed. The IR is valid after an
    /// error too, unless a pattern has failed halfway.
    pub fn run(&self, scope: Op, ir: &mut Ir) -> Result<bool> {
        let settle = |scope, ir: &mut Ir| {
            Trial::with(ir, false, |trial, ir| Run::new(self, scope, trial).settle(ir))
        };
        ir.context().clone().owning(|| {
            if self.in_parallel { scope.for_each_scope(ir, &settle) } else { settle(scope, ir) }
        })
    }
}

struct Run<'a> {
    driver: &'a Greedy,
    trial: &'a mut Trial,
    scope: Op,
    worklist: Worklist,
    history: VecDeque<(&'static str, Root)>,
}

impl<'a> Run<'a> {
    fn new(driver: &'a Greedy, scope: Op, trial: &'a mut Trial) -> Self {
        Self { driver, trial, scope, worklist: Worklist::new(scope), history: VecDeque::new() }
    }

    fn settle(&mut self, ir: &mut Ir) -> Result<bool> {
        let mut changed = false;
        for _ in 0..self.driver.max_iterations {
            let mut ops = self.ops(ir);
            // Constants move without a rewrite, and so without asking for another sweep.
            self.trial.changes.clear();
            changed |= self.simplify_regions(&mut ops, ir);
            ir.listen(&mut self.trial.changes, |ir| constants::hoist(self.scope, &ops, ir));
            changed |= !self.trial.changes.is_empty();

            let limit = self.driver.max_rewrites.unwrap_or(10_000 + 100 * ops.len());
            if self.driver.top_down {
                ops.reverse();
            }
            self.worklist.refill(ops);
            let mut rewrites = 0;
            while let Some(op) = self.worklist.pop(ir) {
                if rewrites == limit {
                    let is_expected = self.driver.max_rewrites.is_some();
                    return self.give_up(format_args!("{limit} rewrites"), is_expected, ir);
                }
                rewrites += usize::from(self.visit(op, ir)?);
            }
            if rewrites == 0 {
                return Ok(changed);
            }
            changed = true;
        }
        self.give_up(format_args!("{} sweeps", self.driver.max_iterations), true, ir)
    }

    fn ops(&self, ir: &Ir) -> Vec<Op> {
        match self.driver.in_parallel {
            true => self.scope.ops_in_scope(ir).collect(),
            false => self.scope.walk(ir).skip(1).collect(),
        }
    }

    /// Tells whether anything changed, and keeps `ops` current.
    fn simplify_regions(&self, ops: &mut Vec<Op>, ir: &mut Ir) -> bool {
        if !self.driver.simplify_regions {
            return false;
        }
        let regions = |ops: &[Op], ir: &Ir| {
            let is_entered = |op: &Op| !self.driver.in_parallel || !op.layout(ir).is_isolated;
            let entered = ops.iter().copied().filter(is_entered);
            branching_regions(std::iter::once(self.scope).chain(entered), ir)
        };
        let mut branching = regions(ops, ir);
        let mut changed = erase_unreachable_blocks(&branching, ir);
        if changed {
            ops.retain(|op| !op.is_erased(ir));
            branching = regions(ops, ir);
        }
        if !branching.is_empty() && erase_dead_values(ops, &branching, ir) {
            ops.retain(|op| !op.is_erased(ir));
            changed = true;
        }
        changed
    }

    /// Tells whether `op` was rewritten.
    fn visit(&mut self, op: Op, ir: &mut Ir) -> Result<bool> {
        let root = Root::new(op, ir);
        if op.is_dead(ir) {
            let erase = |rw: &mut Rewriter<'_>| {
                rw.erase(op);
                Some(())
            };
            return self.attempt("erase-dead-op", root, ir, erase);
        }
        if fold::may_fold(op, ir) && self.attempt("fold", root, ir, |rw| rw.fold(op))? {
            return Ok(true);
        }
        for rule in self.driver.patterns.rules_for(root.def) {
            if self.attempt(rule.name, root, ir, |rw| (rule.run)(op, rw))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn attempt(
        &mut self,
        name: &'static str,
        root: Root,
        ir: &mut Ir,
        rewrite: impl FnOnce(&mut Rewriter<'_>) -> Option<()>,
    ) -> Result<bool> {
        let is_applied = self.trial.run(name, root, ir, rewrite)?;
        if is_applied {
            self.follow_up(name, root, ir);
        }
        Ok(is_applied)
    }

    #[inline(never)]
    fn follow_up(&mut self, name: &'static str, root: Root, ir: &Ir) {
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back((name, root));
        self.trial.changes.iter().for_each(|&change| self.worklist.notice(change, ir));
    }

    fn give_up(&self, limit: std::fmt::Arguments<'_>, is_expected: bool, ir: &Ir) -> Result<bool> {
        let message =
            format!("the patterns do not settle in `{}` within {limit}", self.scope.name(ir));
        let mut error = Error::new(message).at(self.scope.location(ir));
        for &(name, Root { def, location, .. }) in &self.history {
            error = error
                .note(location, format!("one of the last rewrites: `{name}` on `{}`", def.name()));
        }
        if self.driver.must_settle {
            return Err(error);
        }
        if !is_expected {
            let mut warning = Diagnostic::from(error);
            warning.severity = Severity::Warning;
            ir.context().emit(warning);
        }
        Ok(true)
    }
}
