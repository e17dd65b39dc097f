//! Finds the patterns for a kind of op, best first.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::op::{Class, OpDef};

/// What rewrite and conversion patterns have in common.
pub(crate) struct Rule<F: ?Sized> {
    pub name: &'static str,
    pub root: Class,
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
            if let Some(kinds) = rule.root.kinds() {
                for &kind in kinds {
                    let list = table.by_root.entry(kind).or_insert_with(|| table.for_any.clone());
                    list.push(rule.clone());
                }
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
