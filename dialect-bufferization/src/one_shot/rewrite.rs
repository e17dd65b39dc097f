//! Carries out a plan: gives each op its buffers, and lets its model build it again.

use ir_core::bufferize::{BufferRewriter, Deferred, Options, Origin, State};
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Action, Form, OperandPlan, Plan, Substitute, Treatment};
use super::scope::anchor;
use super::{layouts, prepare};
use crate::CopyReason;

pub(super) fn rewrite(
    unit: Op,
    plan: &Plan,
    ir: &mut Ir,
    options: &Options,
    state: &State,
) -> Result<Vec<Deferred>> {
    let wrapped = wrap_at_definitions(plan, ir, options)?;
    for &value in &plan.retyped {
        let ty = plan.types[value].unwrap_or_else(|| value.ty(ir));
        value.set_type(ir, ty);
    }
    let rw = BufferRewriter::new(Rewriter::before(ir, unit), options, state, &plan.types);
    let mut rewrite = Rewrite {
        rw,
        unit,
        wrapped,
        bridged: FxHashMap::default(),
        scalars: FxHashMap::default(),
        perhaps_unused: Vec::new(),
    };
    for action in &plan.actions {
        match action {
            Action::Op { op, operands, treatment } => {
                let (location, name) = (op.location(&rewrite.rw), op.name(&rewrite.rw));
                let blame = |error: Error| {
                    error.prefixed(format_args!("cannot bufferize `{name}`: ")).or_at(location)
                };
                rewrite.op(*op, operands, treatment).map_err(blame)?;
            }
            Action::Snapshot { point, uses, reason } => {
                rewrite
                    .snapshot(*point, uses, reason)
                    .map_err(|error| error.or_at(reason.write))?;
            }
        }
    }
    let Rewrite { mut rw, perhaps_unused, .. } = rewrite;
    prepare::erase_unused(&mut rw, perhaps_unused);
    Ok(rw.finish())
}

/// Gives the ops that stay on tensors a `to_tensor` right after the definition of each tensor that
/// becomes a buffer, and returns the uses that it has served. There the buffer has the tensor's
/// contents; a use that reads a copy gets its `to_tensor` where it stands.
fn wrap_at_definitions(plan: &Plan, ir: &mut Ir, options: &Options) -> Result<FxHashSet<Use>> {
    let (mut wrapped, mut copied) = (FxHashSet::default(), Vec::new());
    for action in &plan.actions {
        match action {
            Action::Op { op, operands, .. } => {
                let own = operands
                    .iter()
                    .filter(|it| matches!(it.form, Form::Tensor(_)) && it.substitute.is_none());
                wrapped.extend(own.map(|it| Use { op: *op, index: it.index }));
            }
            Action::Snapshot { uses, .. } => copied.extend_from_slice(uses),
        }
    }
    copied.iter().for_each(|at| _ = wrapped.remove(at));
    let mut uses: Vec<(Value, Use)> = wrapped.iter().map(|&at| (at.value(ir), at)).collect();
    uses.sort_unstable_by_key(|&(tensor, at)| (tensor, at.op, at.index));
    for uses in uses.chunk_by(|a, b| a.0 == b.0) {
        let tensor = uses[0].0;
        let (point, ty, location) =
            (InsertPoint::after_definition(ir, tensor), tensor.ty(ir), tensor.location(ir));
        // The operand becomes a buffer once its definition is rewritten.
        let wrapper =
            (options.builders.to_tensor)(&mut Rewriter::new(ir, point, location), tensor, ty)?;
        uses.iter().for_each(|(_, at)| at.set(ir, wrapper));
    }
    Ok(wrapped)
}

struct Rewrite<'a> {
    rw: BufferRewriter<'a>,
    unit: Op,
    /// The uses that already have their `to_tensor`.
    wrapped: FxHashSet<Use>,
    /// The buffers of the tensors that stay.
    bridged: FxHashMap<Value, Value>,
    /// What stands for the scalar results of the ops that are gone, which the plan may name.
    scalars: FxHashMap<Value, Value>,
    /// Buffers that are of no use unless an op takes them.
    perhaps_unused: Vec<Value>,
}

impl Rewrite<'_> {
    fn op(&mut self, op: Op, operands: &[OperandPlan], treatment: &Treatment) -> Result {
        let point = InsertPoint::Before(anchor(op, &self.rw));
        let location = op.location(&self.rw);
        self.rw.set_point(point);
        self.rw.set_location(location);
        for operand in operands {
            self.substitute(op, operand)?;
        }
        if let Treatment::Call(results) = treatment {
            for &(result, ty, same_as) in results {
                result.set_type(&mut self.rw, ty);
                let Some(index) = same_as else { continue };
                // Once deallocated, the callee gives a copy, which this function can return as its
                // own. It would have to copy its argument once more.
                let (argument, unit) = (op.operands(&self.rw)[index], self.unit);
                let is_returned = |at: Use, ir: &Ir| {
                    at.op.has_trait::<ReturnLike>(ir) && at.op.parent_op(ir) == Some(unit)
                };
                let is_alike = argument.ty(&self.rw) == ty;
                self.rw
                    .replace_uses_if(result, argument, |at, ir| !is_alike || !is_returned(at, ir));
            }
        }
        for operand in operands {
            let value = op.operands(&self.rw)[operand.index];
            let value = match operand.form {
                Form::Cast(ty) => self.rw.cast(value, ty)?,
                Form::Like(input) => {
                    let ty = self.rw.buffer_type(input);
                    self.rw.cast(value, ty)?
                }
                Form::Tensor(ty) if value.ty(&self.rw) != ty => {
                    (self.rw.options().builders.to_tensor)(&mut self.rw, value, ty)?
                }
                Form::Buffer | Form::Tensor(_) | Form::Unchanged => continue,
            };
            op.set_operand(&mut self.rw, operand.index, value);
        }
        match *treatment {
            Treatment::Keep | Treatment::Call(_) => Ok(()),
            Treatment::Drop(dest) => {
                self.perhaps_unused.extend(op.operands(&self.rw));
                let buffers = vec![op.operands(&self.rw)[dest]; op.results(&self.rw).len()];
                self.replace(op, buffers)
            }
            Treatment::Model => self.build(op),
            Treatment::Insert(source) => {
                let reason =
                    CopyReason::new("the tensor that it inserts is in another buffer", location);
                self.rw.set_location(reason.defined_at(source).into_location());
                self.build(op)
            }
        }
    }

    fn build(&mut self, op: Op) -> Result {
        let ir: &Ir = &self.rw;
        // The annotations of a field count whether it holds a tensor or, by now, a buffer.
        let Some(model) = <dyn Bufferizable>::of(op, ir)? else { bail!("its model is gone") };
        let is_passive = matches!(op.results(ir), [result] if result.ty(ir).is_tensor())
            && matches!(model.origin(ir, 0), Origin::Empty | Origin::View(..) | Origin::Constant);
        let buffers = model.bufferize(&mut self.rw)?;
        if is_passive {
            self.perhaps_unused.extend(&buffers);
        }
        self.replace(op, buffers)
    }

    fn replace(&mut self, op: Op, mut values: Vec<Value>) -> Result {
        let (wanted, found) = (op.results(&self.rw).len(), values.len());
        ensure!(wanted == found, "its model gave {found} values for {wanted} results");
        for (index, value) in values.iter_mut().enumerate() {
            let result = op.results(&self.rw)[index];
            if result.ty(&self.rw).is_tensor() {
                let ty = self.rw.buffer_type(result);
                *value = self.rw.cast(*value, ty)?;
            } else {
                self.scalars.insert(result, *value);
            }
        }
        self.rw.replace(op, values);
        Ok(())
    }

    fn substitute(&mut self, op: Op, operand: &OperandPlan) -> Result {
        let at = Use { op, index: operand.index };
        if operand.form == Form::Unchanged || self.wrapped.contains(&at) {
            return Ok(());
        }
        let own = self.buffer_of(op.operands(&self.rw)[operand.index])?;
        let buffer = match operand.substitute.as_deref() {
            None => own,
            Some(&Substitute::Operand(other)) => op.operands(&self.rw)[other],
            Some(&Substitute::Fresh(ty)) => self.rw.allocate_like(ty, own)?,
            Some(Substitute::Copy(ty, reason)) => {
                let new = self.rw.allocate_like(*ty, own)?;
                self.copy(own, new, reason)?
            }
            Some(Substitute::CopyInto(phi, reason)) => self.copy(own, *phi, reason)?,
            Some(&Substitute::Filled(ty, element)) => {
                let current = element.as_value().and_then(|value| self.scalars.get(&value));
                let element = current.map_or(element, |&value| value.into());
                let Some(fill) = self.rw.options().builders.fill else {
                    bail!("nothing builds a fill")
                };
                let new = self.rw.allocate_like(ty, own)?;
                fill(&mut self.rw, new, element).map(|()| new)?
            }
        };
        if buffer != own {
            self.perhaps_unused.push(own);
        }
        op.set_operand(&mut self.rw, operand.index, buffer);
        Ok(())
    }

    /// The buffer of an operand, which already is one unless its definition stays on tensors.
    fn buffer_of(&mut self, value: Value) -> Result<Value> {
        if !value.ty(&self.rw).is_tensor() {
            return Ok(value);
        }
        if let Some(&buffer) = self.bridged.get(&value) {
            return Ok(buffer);
        }
        let (point, ty) =
            (InsertPoint::after_definition(&self.rw, value), self.rw.buffer_type(value));
        let to_buffer = self.rw.options().builders.to_buffer;
        let buffer = to_buffer(&mut self.rw.at(point), value, ty)?;
        self.bridged.insert(value, buffer);
        Ok(buffer)
    }

    /// Returns `to`.
    fn copy(&mut self, from: Value, to: Value, reason: &CopyReason) -> Result<Value> {
        let location = self.rw.location();
        self.rw.set_location(reason.clone().into_location());
        self.rw.copy(from, to)?;
        self.rw.set_location(location);
        Ok(to)
    }

    fn snapshot(&mut self, point: InsertPoint, uses: &[Use], reason: &CopyReason) -> Result {
        let Some(first) = uses.first() else { return Ok(()) };
        self.rw.set_point(point);
        self.rw.set_location(reason.write);
        let buffer = first.value(&self.rw);
        let ty = layouts::plain(buffer.ty(&self.rw))?;
        let new = self.rw.allocate_like(ty, buffer)?;
        let copy = self.copy(buffer, new, reason)?;
        uses.iter().for_each(|it| it.set(&mut self.rw, copy));
        Ok(())
    }
}
