//! What one op does in a replay.

use std::rc::Rc;

use ir_core::bufferize::{Access, Insertion, Origin, View};
use ir_core::descriptor::Storage;
use ir_core::prelude::*;
use ir_core::{Effect, EffectKind};

use super::address::{Address, Step};
use super::machine::{Content, MOST_DAMAGE, Machine, Owner, Tensor};
use crate::one_shot::plan::{Form, Substitute, Treatment};
use crate::one_shot::summary::{ResultSource, Summary};

type Results = Vec<(Value, Content)>;

/// A tensor operand, by its index, with what the op does to it.
type Accessed<'a> = (usize, &'a Tensor, Access);

fn tensor_in(operands: &[Option<Content>], index: usize) -> Result<&Tensor> {
    match operands.get(index) {
        Some(Some(Content::Tensor(tensor))) => Ok(tensor),
        _ => bail!("has no tensor as operand {index}"),
    }
}

/// Reads and writes.
impl Machine<'_> {
    pub fn read(&self, tensor: &Tensor, reader: Op) -> Result {
        let ir = self.ir;
        self.touch(tensor)?;
        if let Some((_, writer)) = self.damage(tensor).first() {
            let error = reader.error(ir, "reads a tensor that is no longer in its buffer");
            return Err(error.note(writer.location(ir), "it is lost here"));
        }
        let argument = tensor.argument.and_then(|index| self.script.summary?.arguments[index]);
        ensure!(
            argument.is_none_or(|it| it.is_read),
            "reads an argument that the summary has as unread"
        );
        Ok(())
    }

    fn touch(&self, tensor: &Tensor) -> Result {
        match self.buffers[tensor.address.buffer].freed_by {
            Some(op) => Err(Error::new("uses a buffer that is freed")
                .note(op.location(self.ir), "it is freed here")),
            None => Ok(()),
        }
    }

    /// Writes to `part` of the buffer of `tensor`.
    fn write(&mut self, tensor: &Tensor, part: &Address, op: Op) -> Result {
        self.touch(tensor)?;
        let buffer = &self.buffers[part.buffer];
        ensure!(tensor.is_writable, "writes to a buffer that is not writable");
        ensure!(buffer.escaped_by.is_none_or(|it| it == op), "writes to a buffer that has escaped");
        match buffer.owner {
            // The program vouches for its own memory in parallel loops.
            Owner::Program { .. } => {}
            _ if buffer.iteration != self.iteration => bail!("races with other iterations"),
            Owner::Argument(index) => {
                let argument = self.script.summary.and_then(|it| it.arguments[index]);
                ensure!(
                    argument.is_some_and(|it| it.is_written),
                    "writes to an argument that the summary has as unwritten"
                );
            }
            Owner::Unit | Owner::Nobody => {}
        }
        // Unlike a write to a memref, this has the promise of `restrict`.
        self.buffers[part.buffer].writes.push((part.clone(), op));
        Ok(())
    }

    /// What `op` gets for its operands under the plan.
    pub fn bind(&mut self, op: Op) -> Result<Vec<Option<Content>>> {
        let ir = self.ir;
        let content = |(index, &value)| match self.snapshots.get(&Use { op, index }) {
            Some(copy) => Some(Content::Tensor(copy.clone())),
            None => self.content(value),
        };
        let mut operands: Vec<_> = op.operands(ir).iter().enumerate().map(content).collect();
        for planned in self.script.ops.get(&op).map_or(&[][..], |it| it.0) {
            let own = tensor_in(&operands, planned.index)?.clone();
            let mut tensor = match planned.substitute.as_deref() {
                None => own,
                Some(substitute) => self.substitute(&own, substitute, &operands, op)?,
            };
            if let Form::Tensor(_) = planned.form {
                // The op stays on tensors, and what it passes on is no concern of this plan.
                self.read(&tensor, op)?;
                tensor = self.new_tensor(Owner::Nobody);
            }
            operands[planned.index] = Some(Content::Tensor(tensor));
        }
        for operand in &operands {
            if let Some(Content::Token(in_use)) = operand {
                in_use.iter().try_for_each(|tensor| self.read(tensor, op))?;
            }
        }
        Ok(operands)
    }

    fn substitute(
        &mut self,
        own: &Tensor,
        substitute: &Substitute,
        operands: &[Option<Content>],
        op: Op,
    ) -> Result<Tensor> {
        let address = match *substitute {
            Substitute::Operand(index) => tensor_in(operands, index)?.address.clone(),
            Substitute::CopyInto(phi, _) => {
                let Some(Content::Tensor(dest)) = self.content(phi) else {
                    bail!("copies into no tensor")
                };
                self.write(&dest, &dest.address, op)?;
                dest.address
            }
            _ => self.allocate(Owner::Unit),
        };
        let blank = Tensor { is_undefined: own.is_undefined, ..self.tensor_at(address.clone()) };
        Ok(match *substitute {
            Substitute::Copy(..) | Substitute::CopyInto(..) => {
                self.touch(own)?;
                self.copied(own, address)
            }
            Substitute::Filled(_, element) if own.uniform == Some(element) => {
                Tensor { uniform: own.uniform, ..blank }
            }
            _ => Tensor { damage: vec![(address, op)], ..blank },
        })
    }
}

/// Ops.
impl Machine<'_> {
    /// Does what `op` does, but for running its regions, and gives its results.
    pub fn execute(&mut self, op: Op, operands: &[Option<Content>]) -> Result<Results> {
        let ir = self.ir;
        let treatment = self.script.ops.get(&op).map_or(&Treatment::Keep, |it| it.1);
        let model = self.script.unit.models.model(op, ir)?;
        let call = op.interface::<dyn CallLike>(ir);
        let callee = call.as_ref().and_then(|it| {
            Some((*self.script.callees.get(&it.resolve(ir)?)?, it.argument_range(ir).start))
        });
        let insertion = model.as_ref().and_then(|model| model.insertion(ir));
        if insertion.is_none() || matches!(treatment, Treatment::Keep) {
            self.write_memrefs(op, operands);
        }
        let mut results = match (treatment, callee, model, insertion) {
            (Treatment::Keep, ..) => Vec::new(),
            (_, Some((summary, first)), ..) => self.call(op, summary, first, operands)?,
            (_, _, _, Some(insertion)) => {
                self.insert(op, &insertion, matches!(treatment, Treatment::Drop(_)), operands)?
            }
            (Treatment::Drop(_), ..) => Vec::new(),
            (_, _, Some(model), _) => self.apply(&*model, operands)?,
            _ => bail!("has no model"),
        };
        for (index, &result) in
            op.results(ir).iter().enumerate().filter(|it| !it.1.ty(ir).is_tensor())
        {
            results.extend(self.other_result(op, index, operands).map(|content| (result, content)));
        }
        Ok(results)
    }

    fn write_memrefs(&mut self, op: Op, operands: &[Option<Content>]) {
        let effects = op.own_effects(self.ir);
        for (&value, operand) in op.operands(self.ir).iter().zip(operands) {
            let changes = |it: &Effect| {
                it.on == Some(value) && matches!(it.kind, EffectKind::Write | EffectKind::Free)
            };
            if let Some(Content::MemRef(address)) = operand
                && effects.as_ref().is_none_or(|all| all.iter().any(changes))
            {
                self.log_write(address, op);
            }
        }
        if effects.is_none() {
            self.buffers[Self::OUTSIDE].writes.push((Address::whole(Self::OUTSIDE), op));
        }
    }

    /// A result that is a memref, a token or an index.
    fn other_result(
        &mut self,
        op: Op,
        index: usize,
        operands: &[Option<Content>],
    ) -> Option<Content> {
        let (ir, ty) = (self.ir, op.results(self.ir)[index].ty(self.ir));
        if ty == Type::index() {
            return if op.results(ir).len() == 1 {
                self.compute_index(op).map(Content::Index)
            } else {
                None
            };
        } else if ty.is_int_or_index_or_float() || ty.is_vector() || ty.is::<ComplexType>() {
            return None;
        }
        let storage = ResultField::holding(op, ir, index).map(|it| it.1.storage);
        let viewed = match storage {
            Some(Storage::ViewOf(field)) => &operands[field.range(op, ir)],
            _ if op.is::<dialect_arith::Select>(ir) => {
                std::slice::from_ref(&operands[1 + self.random(2)])
            }
            _ => &[],
        };
        if ty.is_memref() {
            return match (viewed, op.cast::<dialect_memref::GetGlobal>(ir)) {
                ([Some(Content::MemRef(address))], _) => {
                    Some(Content::MemRef(address.then(Step::Opaque(self.unique()))))
                }
                (_, Some(getter)) => {
                    let is_outside = getter.global(ir).is_some_and(|global| !global.constant(ir));
                    let new = self.allocate(Owner::Program { is_outside });
                    Some(Content::MemRef(
                        self.globals.entry(getter.name(ir).into()).or_insert(new).clone(),
                    ))
                }
                _ => Some(Content::MemRef(self.allocate(Owner::Program { is_outside: false }))),
            };
        }
        let mut in_use = Vec::new();
        for content in viewed.iter().flatten() {
            if let Content::Tensor(tensor) = content {
                in_use.push(Tensor {
                    seen_outside: tensor.seen_outside,
                    ..self.tensor_at(tensor.address.clone())
                });
            }
        }
        for content in operands.iter().flatten() {
            if let Content::Token(earlier) = content {
                in_use.extend(earlier.iter().take(MOST_DAMAGE).cloned());
            }
        }
        Some(Content::Token(Rc::from(in_use)))
    }

    /// Makes the reads of an op, and then its writes. It must not write what it still has to read.
    fn access(&mut self, op: Op, accessed: &[Accessed<'_>]) -> Result {
        for &(_, tensor, _) in accessed.iter().filter(|it| it.2.has(Access::READ)) {
            self.read(tensor, op)?;
        }
        for &(index, tensor, access) in accessed.iter().filter(|it| it.2.writes()) {
            for &(_, other, reading) in accessed.iter().take(64).filter(|it| it.0 != index) {
                let is_in_lockstep = other.address == tensor.address
                    && access.has(Access::ELEMENTWISE)
                    && reading.has(Access::ELEMENTWISE);
                let is_spared = !reading.writes()
                    && (!reading.has(Access::READ) || other.is_undefined || is_in_lockstep);
                ensure!(
                    is_spared || !other.address.meets(&tensor.address),
                    "writes to a buffer that it has twice"
                );
            }
            self.write(tensor, &tensor.address, op)?;
        }
        for &(_, tensor, _) in accessed.iter().filter(|it| it.2.has(Access::FREE)) {
            self.touch(tensor)?;
            let buffer = &mut self.buffers[tensor.address.buffer];
            ensure!(
                buffer.owner == Owner::Unit && buffer.iteration == self.iteration,
                "frees a buffer that is not its own"
            );
            buffer.freed_by = Some(op);
        }
        Ok(())
    }

    fn apply(&mut self, model: &dyn Bufferizable, operands: &[Option<Content>]) -> Result<Results> {
        let (ir, op) = (self.ir, model.op());
        let tensors =
            (0..operands.len()).filter_map(|index| Some((index, tensor_in(operands, index).ok()?)));
        let accessed: Vec<Accessed<'_>> =
            tensors.map(|(index, it)| (index, it, model.access(ir, index))).collect();
        // What an update keeps of its operand is as good or as bad as it was before the write.
        let kept = |it: &Accessed<'_>| {
            if it.2.has(Access::WRITE) { self.damage(it.1) } else { Vec::new() }
        };
        let kept: Vec<_> = accessed.iter().map(kept).collect();
        self.access(op, &accessed)?;
        for &(_, tensor, _) in accessed.iter().filter(|it| model.lets_escape(ir, it.0)) {
            self.buffers[tensor.address.buffer].escaped_by = Some(op);
        }
        let mut results = Vec::new();
        for (index, &result) in
            op.results(ir).iter().enumerate().filter(|it| it.1.ty(ir).is_tensor())
        {
            let origin = model.origin(ir, index);
            let mut tensor = match origin {
                Origin::Constant => self.new_tensor(Owner::Nobody),
                Origin::Empty | Origin::Uninitialized => {
                    Tensor { is_undefined: true, ..self.new_tensor(Owner::Unit) }
                }
                Origin::InPlace(dest) => {
                    let Some(at) = accessed.iter().position(|it| it.0 == dest) else {
                        bail!("updates no tensor")
                    };
                    let (_, old, access) = accessed[at];
                    let argument = if access.has(Access::OVERWRITE) { None } else { old.argument };
                    Tensor {
                        damage: kept[at].clone(),
                        argument,
                        ..self.tensor_at(old.address.clone())
                    }
                }
                Origin::View(source, ref view) => {
                    self.view(tensor_in(operands, source)?, op.operands(ir)[source], view, result)
                }
                Origin::OneOf(ref choices) => {
                    tensor_in(operands, choices.start + self.random(choices.len()))?.clone()
                }
                Origin::Buffer { operand, is_restrict, is_writable } => {
                    let Some(Content::MemRef(address)) = &operands[operand] else {
                        bail!("wraps no memref")
                    };
                    let has_other_names =
                        self.buffers[address.buffer].owner == Owner::Program { is_outside: true };
                    let seen_outside = (has_other_names && !is_restrict)
                        .then(|| self.buffers[Self::OUTSIDE].writes.len());
                    Tensor {
                        seen_outside,
                        is_writable: is_restrict && is_writable,
                        ..self.tensor_at(address.clone())
                    }
                }
                _ => self.new_tensor(Owner::Unit),
            };
            if !matches!(origin, Origin::View(..) | Origin::OneOf(_)) {
                tensor.uniform = model.uniform_element(ir);
            }
            results.push((result, Content::Tensor(tensor)));
        }
        Ok(results)
    }

    fn view(&mut self, tensor: &Tensor, source: Value, view: &View, result: Value) -> Tensor {
        let (from, to) = (source.ty(self.ir), result.ty(self.ir));
        let address = match view {
            View::Whole => tensor.address.clone(),
            View::Reshape => tensor.address.reshaped(from.shape(), to),
            View::Slice(slice) => self.slice(&tensor.address, from, slice, to)[1].clone(),
            _ => tensor.address.then(Step::Opaque(self.unique())),
        };
        Tensor { address, ..tensor.clone() }
    }

    fn insert(
        &mut self,
        op: Op,
        insertion: &Insertion,
        is_dropped: bool,
        operands: &[Option<Content>],
    ) -> Result<Results> {
        let (ir, source) = (self.ir, tensor_in(operands, insertion.source)?);
        let [inserted, whole] =
            [insertion.source, insertion.dest].map(|it| op.operands(ir)[it].ty(ir));
        let dest = match &operands[insertion.dest] {
            Some(Content::MemRef(address)) => self.tensor_at(address.clone()),
            _ => tensor_in(operands, insertion.dest)?.clone(),
        };
        let [part, exact] = match &insertion.slice {
            Some(slice) => self.slice(&dest.address, whole, slice, inserted),
            None if whole.rank() == inserted.rank() => [dest.address.clone(), dest.address.clone()],
            None => [dest.address.clone(), dest.address.reshaped(None, inserted)],
        };
        self.read(source, op)?;
        let mut damage = self.damage(&dest);
        damage.retain(|it| !it.0.is_within(&part) && part != dest.address);
        if is_dropped {
            ensure!(
                source.is_undefined || source.address == exact,
                "is left out, but its source is elsewhere"
            );
        } else {
            ensure!(
                source.is_undefined || !source.address.meets(&part),
                "copies between parts that overlap"
            );
            match whole.is_memref() {
                true => self.log_write(&part, op),
                false => self.write(&dest, &part, op)?,
            }
        }
        let argument = if part == dest.address { None } else { dest.argument };
        let result = Tensor {
            damage,
            argument,
            seen: self.buffers[part.buffer].writes.len(),
            is_undefined: false,
            uniform: None,
            ..dest
        };
        Ok(op.results(ir).iter().map(|&it| (it, Content::Tensor(result.clone()))).collect())
    }

    fn call(
        &mut self,
        op: Op,
        callee: &Summary,
        first: usize,
        operands: &[Option<Content>],
    ) -> Result<Results> {
        let mut accessed = Vec::new();
        for (index, argument) in (first..).zip(&callee.arguments) {
            let Some(argument) = argument else { continue };
            let when = |is_so: bool, access| if is_so { access } else { Access::NONE };
            let access = when(argument.is_read, Access::READ)
                .and(when(argument.is_written, Access::OVERWRITE));
            accessed.push((index, tensor_in(operands, index)?, access));
        }
        self.access(op, &accessed)?;
        let (mut results, first_new) = (Vec::new(), self.buffers.len());
        for _ in &callee.results {
            self.allocate(Owner::Unit);
        }
        for (&value, result) in op.results(self.ir).iter().zip(&callee.results) {
            let Some(result) = result else { continue };
            if result.sources.is_empty() {
                // The callee never returns.
                self.fuel = 0;
                break;
            }
            let tensor = match result.sources.iter().nth(self.random(result.sources.len())) {
                Some(&ResultSource::Argument(index)) => {
                    let argument = tensor_in(operands, first + index)?;
                    let address = match result.same_as {
                        Some(_) => argument.address.clone(),
                        None => argument.address.then(Step::Opaque(self.unique())),
                    };
                    Tensor { is_writable: argument.is_writable, ..self.tensor_at(address) }
                }
                Some(&ResultSource::New(index)) => {
                    self.tensor_at(Address::whole(first_new + index))
                }
                Some(ResultSource::Memory) => {
                    let seen_outside = Some(self.buffers[Self::OUTSIDE].writes.len());
                    Tensor { seen_outside, ..self.new_tensor(Owner::Nobody) }
                }
                _ => self.new_tensor(Owner::Nobody),
            };
            results.push((value, Content::Tensor(tensor)));
        }
        Ok(results)
    }
}
