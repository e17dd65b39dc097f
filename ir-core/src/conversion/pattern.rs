//! Patterns that are handed converted operands.

use std::sync::Arc;

use super::Converter;
use crate::ir::op::OpClass;
use crate::ir::storage::Op;
use crate::rewrite::{Pattern, PatternSet, Rule};

pub(super) type Convert = dyn Fn(Op, &mut Converter<'_>) -> Option<()> + Send + Sync;

/// A function that converts an op, with a name and a benefit. `#[pattern]` makes one of a function
/// whose second parameter is a [`Converter`].
///
/// It returns `None`, before it has changed anything, if it does not apply.
#[derive(Clone, Debug)]
pub struct ConversionPattern(pub(super) Rule<Convert>);

impl ConversionPattern {
    /// A pattern of benefit 1. Unlike a `#[pattern]` function, a closure can hold state.
    pub fn new<T: OpClass>(
        name: &'static str,
        convert: impl Fn(T, &mut Converter<'_>) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        let run = Arc::new(move |op, rw: &mut Converter<'_>| convert(T::wrap(op), rw));
        Self(Rule { name, root: T::CLASS, benefit: 1, run })
    }

    /// Sets the benefit. Of two patterns for an op, the one with the higher benefit is tried first.
    #[must_use]
    pub fn with_benefit(self, benefit: u16) -> Self {
        Self(Rule { benefit, ..self.0 })
    }

    /// Makes it apply only where `guard`, which may [decline](crate::Rewriter::decline), gives `Some`.
    #[must_use]
    pub fn guarded(self, guard: fn(Op, &mut Converter<'_>) -> Option<()>) -> Self {
        let inner = self.0.run;
        let run =
            Arc::new(move |op, rw: &mut Converter<'_>| guard(op, rw).and_then(|()| inner(op, rw)));
        Self(Rule { run, ..self.0 })
    }
}

/// What can be added to a [`Conversion`](super::Conversion): a pattern of either kind, a
/// `#[pattern]` function, or a set of rules. `Shape` only tells the impls apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a conversion pattern",
    note = "a pattern is `#[pattern] fn name(op: MyOp, rw: &mut Converter, ..) -> Option<()>`"
)]
pub trait IntoConversionPattern<Shape> {
    /// Adds the pattern, or all of them, to `list`.
    fn add_to(self, list: &mut Vec<ConversionPattern>);
}

impl IntoConversionPattern<()> for ConversionPattern {
    fn add_to(self, list: &mut Vec<Self>) {
        list.push(self);
    }
}

impl IntoConversionPattern<()> for Vec<ConversionPattern> {
    fn add_to(self, list: &mut Self) {
        list.extend(self);
    }
}

impl IntoConversionPattern<()> for Pattern {
    fn add_to(self, list: &mut Vec<ConversionPattern>) {
        let Rule { name, root, benefit, run } = self.0;
        let run = Arc::new(move |op, rw: &mut Converter<'_>| run(op, rw));
        list.push(ConversionPattern(Rule { name, root, benefit, run }));
    }
}

impl IntoConversionPattern<()> for PatternSet {
    fn add_to(self, list: &mut Vec<ConversionPattern>) {
        self.patterns.into_iter().for_each(|pattern| pattern.add_to(list));
    }
}

impl<F: FnOnce() -> P, P: IntoConversionPattern<()>> IntoConversionPattern<fn() -> P> for F {
    fn add_to(self, list: &mut Vec<ConversionPattern>) {
        self().add_to(list);
    }
}
