//! Runs an op's folder and the folds that its traits imply, and turns the answer into values.

use smallvec::SmallVec;

use crate::ir::context::hooks::MaterializeConstant;
use crate::ir::op::{AsOp, BuildOp, Folded, Mixed};
use crate::ir::storage::{InsertPoint, Ir, Op, Rewriter, Value};
use crate::ir::traits::{Commutative, ConstantLike, Idempotent, Involution};

type Values = SmallVec<[Value; 2]>;

impl Rewriter<'_> {
    /// Folds `op` once: replaces it with values and constants, or changes it in place. Returns
    /// `None` if nothing changed.
    pub fn fold(&mut self, op: impl AsOp) -> Option<()> {
        let op = op.op();
        if let Folded::Results(results) = fold_once(op, self)? {
            let values = self.materialize(op, &results)?;
            self.replace(op, values);
        }
        Some(())
    }

    /// Like [`value`](Self::value), but leaves no op behind where it folds.
    pub fn folded_value(&mut self, op: impl BuildOp) -> Value {
        let value = self.value(op);
        let Some(op) = value.defining_op(self) else { return value };
        let Some(Folded::Results(results)) = fold_once(op, self) else { return value };
        let Some(values) = self.materialize(op, &results) else { return value };
        self.erase(op);
        values[0]
    }

    /// Values for the results of `op`, of their types. If there are none, nothing was created.
    fn materialize(&mut self, op: Op, results: &[Mixed]) -> Option<Values> {
        let fits = |(result, ty): (&Mixed, _)| {
            // In a graph region an op can be its own operand, and so its own answer.
            result.as_value().is_none_or(|it| it.ty(self) == ty && it.defining_op(self) != Some(op))
        };
        let types = op.result_types(self);
        if results.len() != types.len() || !results.iter().zip(types).all(fits) {
            return None;
        }
        let previous = op.prev(self);
        let values = results.iter().enumerate().map(|(index, &result)| match result {
            Mixed::Value(value) => Some(value),
            Mixed::Attr(attr) => {
                let ty = op.results(self)[index].ty(self);
                let dialect = op.def(self).dialect()?;
                let dialect = dialect.interface::<dyn MaterializeConstant>(self.context())?;
                let value = dialect.materialize(&mut Rewriter::before(self, op), attr, ty)?;
                Some(value).filter(|value| value.ty(self) == ty)
            }
        });
        let values: Option<Values> = values.collect();
        while let (None, Some(created)) =
            (&values, op.prev(self).filter(|&it| Some(it) != previous))
        {
            self.at(InsertPoint::Before(op)).erase(created);
        }
        values
    }
}

/// Whether [`Rewriter::fold`] can do anything to an op of this kind.
#[inline]
pub(super) fn may_fold(op: Op, ir: &Ir) -> bool {
    let def = op.def(ir);
    let by_trait = || {
        def.has_trait::<Commutative>()
            || def.has_trait::<Idempotent>()
            || def.has_trait::<Involution>()
    };
    (def.decl.fold.is_some() || by_trait()) && !def.has_trait::<ConstantLike>()
}

fn fold_once(op: Op, ir: &mut Ir) -> Option<Folded> {
    if !may_fold(op, ir) {
        return None;
    }
    op.fold(ir)
        .or_else(|| fold_repetition(op, ir).map(Folded::from))
        .or_else(|| constants_last(op, ir))
}

fn fold_repetition(op: Op, ir: &Ir) -> Option<Value> {
    let repeated = |value: Value| value.defining_op(ir).filter(|it| it.has_same_properties(ir, op));
    match *op.operands(ir) {
        [a, b] if a == b && op.has_trait::<Idempotent>(ir) => Some(a),
        [a] if op.has_trait::<Idempotent>(ir) => repeated(a).map(|_| a),
        [a] if op.has_trait::<Involution>(ir) => repeated(a)?.operands(ir).first().copied(),
        _ => None,
    }
}

fn constants_last(op: Op, ir: &mut Ir) -> Option<Folded> {
    let is_constant = |value: &Value| value.constant(ir).is_some();
    if !op.has_trait::<Commutative>(ir) || op.operands(ir).iter().is_sorted_by_key(is_constant) {
        return None;
    }
    let mut operands = Values::from(op.operands(ir));
    operands.sort_by_key(is_constant);
    op.splice_operands(ir, 0..operands.len(), &operands);
    Some(Folded::InPlace)
}
