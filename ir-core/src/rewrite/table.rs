//! Finds the patterns for a kind of op, best first.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::context::Context;
use crate::ir::op::OpDef;
use crate::ir::storage::{Ir, Op};

/// What rewrite and conversion patterns have in common.
pub(crate) struct Rule<F: ?Sized> {
    pub name: &'static str,
    /// `None` for any op.
    pub root: Option<&'static OpDef>,
    pub benefit: u16,
    pub run: Arc<F>,
}

impl<F: ?Sized> Clone for Rule<F> {
    fn clone(&self) -> Self {
        Self { run: self.run.clone(), ..*self }
    }
}

impl<F: ?Sized> fmt::Debug for Rule<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub(crate) struct RuleTable<F: ?Sized> {
    /// Each list has the rules for any op too.
    by_root: FxHashMap<&'static OpDef, Vec<Rule<F>>>,
    for_any: Vec<Rule<F>>,
}

impl<F: ?Sized> RuleTable<F> {
    pub fn new(rules: impl IntoIterator<Item = Rule<F>>) -> Self {
        let mut rules: Vec<_> = rules.into_iter().collect();
        rules.sort_by_key(|rule| Reverse(rule.benefit));
        let mut table = Self { by_root: FxHashMap::default(), for_any: Vec::new() };
        for rule in rules {
            if let Some(root) = rule.root {
                table.by_root.entry(root).or_insert_with(|| table.for_any.clone()).push(rule);
            } else {
                table.by_root.values_mut().for_each(|list| list.push(rule.clone()));
                table.for_any.push(rule);
            }
        }
        table
    }

    #[inline]
    pub fn rules_for(&self, def: &'static OpDef) -> &[Rule<F>] {
        self.by_root.get(def).unwrap_or(&self.for_any)
    }
}

/// Tries the pattern `name` on `op` as an action, which a handler may skip.
#[inline]
pub(crate) fn run_as_action(
    context: &Context,
    name: &str,
    op: Op,
    ir: &mut Ir,
    apply: impl FnOnce(&mut Ir) -> Option<()>,
) -> Option<()> {
    let (def, location) = (op.def(ir), op.location(ir));
    let description = fmt::from_fn(|f| write!(f, "`{name}` on `{}` at {location}", def.name()));
    context.run_action("apply-pattern", &description, || apply(ir))?
}
