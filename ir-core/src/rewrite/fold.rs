//! Folds an op by its `evaluate`, its folder and its traits, and turns the answer into values.

use smallvec::SmallVec;

use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ensure;
use crate::eval::fold_constants;
use crate::ir::context::DialectDef;
use crate::ir::context::hooks::MaterializeConstant;
use crate::ir::op::def::IR_CORE_OPS;
use crate::ir::op::{AsOp, BuildOp, Folded, Mixed, OpState};
use crate::ir::storage::{InsertPoint, Ir, Op, Rewriter, Value};
use crate::ir::traits::{Commutative, ConstantLike, Idempotent, Involution};

type Values = SmallVec<[Value; 2]>;

/// [`Rewriter::folded_value`] as a method of builders, so that calls can nest.
pub trait BuildFolded: BuildOp {
    /// Like [`value`](BuildOp::value), but leaves no op behind where it folds.
    fn folded_value(self, rw: &mut Rewriter<'_>) -> Value {
        rw.folded_value(self)
    }
}

impl<B: BuildOp> BuildFolded for B {}

impl Rewriter<'_> {
    /// Folds `op` once: replaces it with values and constants, or changes it in place. Returns
    /// `None` if nothing changed.
    pub fn fold(&mut self, op: impl AsOp) -> Option<()> {
        if let Some(values) = self.fold_once(op.op())? {
            self.replace(op, values);
        }
        Some(())
    }

    /// Like [`value`](Self::value), but leaves no op behind where it folds.
    pub fn folded_value(&mut self, op: impl BuildOp) -> Value {
        let value = self.value(op);
        let Some(op) = value.defining_op(self) else { return value };
        let Some(Some(values)) = self.fold_once(op) else { return value };
        self.erase(op);
        values[0]
    }

    /// Creates the constant `attr` of type `ty`, for a rewrite of `op`, if its dialect can make one,
    /// or else the dialect of one of its constant operands.
    pub fn constant_for(&mut self, op: impl AsOp, attr: Attr, ty: Type) -> Option<Value> {
        let op = op.op();
        let constants = op.operands(self).iter().filter_map(|it| it.defining_op(self));
        let constants = constants.filter(|it| it.has_trait::<ConstantLike>(self));
        let dialects = std::iter::once(op).chain(constants).filter_map(|it| it.def(self).dialect());
        let dialects: SmallVec<[_; 4]> = dialects.collect();
        dialects.into_iter().find_map(|dialect| self.constant_of(dialect, attr, ty))
    }

    /// Creates the constant `attr` of type `ty` by the dialect's [`MaterializeConstant`]; if it has
    /// none, as the first of its `ConstantLike` ops that is valid with them.
    pub fn constant_of(
        &mut self,
        dialect: &'static DialectDef,
        attr: Attr,
        ty: Type,
    ) -> Option<Value> {
        if let Some(hook) = dialect.interface::<dyn MaterializeConstant>(self.context()) {
            return hook.materialize(self, attr, ty);
        }
        let kinds = IR_CORE_OPS.iter().copied().filter(|kind| kind.dialect() == Some(dialect));
        let mut kinds: Vec<_> = kinds.filter(|kind| kind.has_trait::<ConstantLike>()).collect();
        kinds.sort_by_key(|kind| kind.decl.name);
        kinds.into_iter().find_map(|kind| {
            let name = kind.decl.attrs.first()?.name;
            let constant = self.create(OpState::new(kind).attr(name, attr).results([ty]));
            if self.context().clone().capture(|| constant.verify(self)).0.is_err() {
                self.erase(constant);
                return None;
            }
            Some(constant.results(self)[0])
        })
    }

    /// `None` if nothing changed, and `Some(None)` if the op was changed in place.
    fn fold_once(&mut self, op: Op) -> Option<Option<Values>> {
        if !may_fold(op, self) {
            return None;
        }
        if let Some(Folded::Results(results)) = fold_constants(op, self)
            && let Some(values) = self.materialize(op, &results)
        {
            return Some(Some(values));
        }
        let by_trait = |ir: &mut Ir| {
            fold_repetition(op, ir).map(Folded::from).or_else(|| constants_last(op, ir))
        };
        let Folded::Results(results) = op.fold(self).or_else(|| by_trait(self))? else {
            return Some(None);
        };
        match check_folded(op, self, &results) {
            Ok(()) => self.materialize(op, &results).map(Some),
            Err(error) => self.fail(op.blame(self, error)),
        }
    }

    /// Values for the results of `op`. If there are none, nothing was created.
    fn materialize(&mut self, op: Op, results: &[Mixed]) -> Option<Values> {
        let previous = op.prev(self);
        let values = results.iter().enumerate().map(|(index, &result)| match result {
            // In a graph region an op can be its own operand, and so its own answer.
            Mixed::Value(value) => (value.defining_op(self) != Some(op)).then_some(value),
            Mixed::Attr(attr) => {
                let ty = op.results(self)[index].ty(self);
                let value = Rewriter::before(self, op).constant_for(op, attr, ty)?;
                match value.ty(self) {
                    found if found == ty => Some(value),
                    found => self.fail(op.error(self, format_args!("folds to {attr}, which its dialect makes a constant of {found}, not of {ty}"))),
                }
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

/// Checks that what a folder has given can take the place of the results of `op`.
fn check_folded(op: Op, ir: &Ir, results: &[Mixed]) -> Result {
    let (count, found) = (op.results(ir).len(), results.len());
    ensure!(count == found, "has {count} results, but its folder gives {found}");
    let has_hook = |dialect: &'static DialectDef| {
        dialect.interface::<dyn MaterializeConstant>(ir.context()).is_some()
    };
    for (&result, ty) in results.iter().zip(op.result_types(ir)) {
        let found = match result {
            Mixed::Value(value) => Some(value.ty(ir)),
            Mixed::Attr(attr) => {
                ensure!(
                    op.def(ir).dialect().is_some_and(has_hook),
                    "folds to the constant {attr}, but its dialect cannot make an op of that; write \
                     `#[model] impl MaterializeConstant` for the dialect"
                );
                // The constants of a dialect's own type may be builtin ones of any type.
                attr.ty().filter(|found| ty.def().is_builtin() && *found != Type::none())
            }
        };
        let found = found.unwrap_or(ty);
        ensure!(found == ty, "has a result of type {ty}, but its folder gives one of type {found}");
    }
    Ok(())
}

/// Whether [`Rewriter::fold`] can do anything to this op.
#[inline]
pub(super) fn may_fold(op: Op, ir: &Ir) -> bool {
    let def = op.def(ir);
    let by_trait = || {
        def.has_trait::<Commutative>()
            || def.has_trait::<Idempotent>()
            || def.has_trait::<Involution>()
    };
    let has_constants = || op.operands(ir).first().is_some_and(|it| it.constant(ir).is_some());
    (def.decl.fold.is_some() || by_trait() || has_constants()) && !def.has_trait::<ConstantLike>()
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
