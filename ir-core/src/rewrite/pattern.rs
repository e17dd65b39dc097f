//! Patterns, and sets of them.

use std::sync::Arc;

use linkme::distributed_slice;

use super::table::Rule;
use crate::ir::context::{Context, DialectDef};
use crate::ir::op::{Class, OpClass, OpDef};
use crate::ir::storage::{Op, Rewriter};

/// Every linked `#[pattern]` that is not generic and is no conversion, in no particular order.
#[distributed_slice]
pub static IR_CORE_PATTERNS: [PatternDef];

/// An op or a family, and what adds the patterns in its `canonicalize(..)` to a set.
pub type Canonicalizer = (Class, fn(&mut PatternSet));

/// The canonicalizers of all linked ops, in no particular order.
#[distributed_slice]
pub static IR_CORE_CANONICALIZERS: [Canonicalizer];

/// What `#[pattern]` registers. Nothing else makes one, so it may gain fields.
#[derive(Clone, Copy)]
pub struct PatternDef {
    /// The path of its function.
    pub path: &'static str,
    /// Makes the pattern.
    pub create: fn() -> Pattern,
    /// The dialect that brings it into `--canonicalize` by being loaded.
    pub canonicalizes: Option<&'static DialectDef>,
}

pub(crate) type Rewrite = dyn Fn(Op, &mut Rewriter<'_>) -> Option<()> + Send + Sync;

/// A function that rewrites an op, with a name and a benefit.
///
/// The function gets a rewriter that stands before the op. It returns `Some(())` if it changed the
/// IR, and `None`, before it has changed anything, if it does not apply. With `None` it may say
/// [why](Rewriter::decline), or [fail](Rewriter::fail).
#[derive(Clone, Debug)]
pub struct Pattern(pub(crate) Rule<Rewrite>);

impl Pattern {
    /// A pattern of benefit 1. Unlike a `#[pattern]` function, a closure can hold state.
    pub fn new<T: OpClass>(
        name: &'static str,
        rewrite: impl Fn(T, &mut Rewriter<'_>) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        let run = Arc::new(move |op, rw: &mut Rewriter<'_>| rewrite(T::wrap(op), rw));
        Self(Rule { name, root: T::CLASS, benefit: 1, run })
    }

    /// Sets the benefit. Of two patterns for an op, the one with the higher benefit is tried first.
    #[must_use]
    pub fn with_benefit(self, benefit: u16) -> Self {
        Self(Rule { benefit, ..self.0 })
    }

    /// The kinds of op that it is tried on, unless it is tried on all.
    pub fn kinds(&self) -> Option<&[&'static OpDef]> {
        self.0.root.kinds()
    }

    /// Its name in logs and errors.
    pub fn name(&self) -> &'static str {
        self.0.name
    }
}

/// What can be added to a [`PatternSet`]. `Shape` only tells the impls apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a rewrite pattern",
    note = "a pattern is `#[pattern] fn name(op: MyOp, rw: &mut Rewriter) -> Option<()>`"
)]
pub trait IntoPattern<Shape> {
    /// Adds the pattern, or all of them, to `list`.
    fn add_to(self, list: &mut Vec<Pattern>);
}

impl IntoPattern<Pattern> for Pattern {
    fn add_to(self, list: &mut Vec<Pattern>) {
        list.push(self);
    }
}

impl IntoPattern<Pattern> for PatternSet {
    fn add_to(self, list: &mut Vec<Pattern>) {
        list.extend(self.patterns);
    }
}

/// A `#[pattern]` function, a rule, or a set of rules.
impl<F: FnOnce() -> P, P: IntoPattern<Pattern>> IntoPattern<fn() -> P> for F {
    fn add_to(self, list: &mut Vec<Pattern>) {
        self().add_to(list);
    }
}

/// A method of an op, or another plain function.
impl<T: OpClass, F> IntoPattern<(T,)> for F
where
    F: Fn(T, &mut Rewriter<'_>) -> Option<()> + Send + Sync + 'static,
{
    fn add_to(self, list: &mut Vec<Pattern>) {
        list.push(Pattern::new(function_name(std::any::type_name::<F>()), self));
    }
}

/// The last segment of a path, without its generic arguments.
fn function_name(mut path: &'static str) -> &'static str {
    let mut depth = 0;
    while depth > 0 || path.ends_with('>') {
        let Some(at) = path.rfind(['<', '>']) else { break };
        depth += if path[at..].starts_with('>') { 1 } else { -1 };
        path = &path[..at];
    }
    path.rsplit("::").next().unwrap_or(path)
}

/// Patterns to apply together.
#[derive(Clone, Debug, Default)]
pub struct PatternSet {
    pub(crate) patterns: Vec<Pattern>,
}

impl PatternSet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The canonicalization patterns of the dialects that are loaded in `context`.
    pub fn canonical(context: &Context) -> Self {
        let mut set = Self::new();
        let loaded = context.loaded_dialects();
        let is_loaded = |op: &&&OpDef| op.dialect().is_some_and(|it| loaded.contains(&it));
        // The order does not depend on the linker, and a family's patterns come last.
        let place = |(class, add): &Canonicalizer| {
            let first = class.kinds()?.iter().filter(is_loaded).map(|&op| OpDef::name(op)).min()?;
            Some((if let Class::Family(it) = class { it.name } else { "" }, first, *add))
        };
        let mut declared: Vec<_> = IR_CORE_CANONICALIZERS.iter().filter_map(place).collect();
        declared.sort_by_key(|&(family, op, _)| (family, op));
        declared.iter().for_each(|(.., add)| add(&mut set));
        set.add_linked(|def| def.canonicalizes.is_some_and(|dialect| loaded.contains(&dialect)));
        set
    }

    /// Adds the linked patterns that `pick` picks, in an order that does not depend on the linker.
    pub(crate) fn add_linked(&mut self, pick: impl Fn(&PatternDef) -> bool) {
        let mut defs: Vec<_> = IR_CORE_PATTERNS.iter().filter(|def| pick(def)).collect();
        defs.sort_by_key(|def| def.path);
        self.patterns.extend(defs.into_iter().map(|def| (def.create)()));
    }

    /// Keeps only the patterns that `keep` picks.
    pub fn retain(&mut self, keep: impl FnMut(&Pattern) -> bool) {
        self.patterns.retain(keep);
    }

    /// Adds a pattern, or a set of them. Those of equal benefit are tried in the order in which they were added.
    pub fn add<Shape>(&mut self, pattern: impl IntoPattern<Shape>) -> &mut Self {
        pattern.add_to(&mut self.patterns);
        self
    }
}
