//! The bufferization model that follows from an op's field annotations.

use super::{Access, BufferRewriter, Bufferizable, Layout, Origin, View};
use crate::data::diagnostic::Result;
use crate::data::types::{MemRefType, Type};
use crate::ir::op::def::{Arity, Relation, Storage, ValueDef};
use crate::ir::op::layout::{Sizing, sizes_attr};
use crate::ir::op::{AsOp, OpState, OperandField, ResultField, TypeField};
use crate::ir::storage::{Ir, Op, Value};

/// The model of an op that has none of its own.
pub(super) struct FromFields(Op);

impl AsOp for FromFields {
    fn op(&self) -> Op {
        self.0
    }
}

#[ir_macros::model(unregistered)]
impl Bufferizable for FromFields {}

impl FromFields {
    /// The model, if each field that holds a tensor is annotated and can hold a buffer instead.
    pub(super) fn of(op: Op, ir: &Ir) -> Option<Self> {
        let decl = op.def(ir).decl();
        let takes_buffers = |field: &ValueDef, values: &[Value]| {
            let plain = |value: Value| Layout::Identity.buffer_type(value.ty(ir), None);
            tensors(ir, values).all(|value| plain(value).is_ok_and(field.accepts))
        };
        let operands = (0..).zip(decl.operands).all(|(index, field)| {
            let values = OperandField(index).values(op, ir);
            let is_declared = field.access != Access::NONE || result_in(op, ir, index).is_some();
            tensors(ir, values).next().is_none() || is_declared && takes_buffers(field, values)
        });
        let results = (0..).zip(decl.results).all(|(index, field)| {
            let values = ResultField(index).values(op, ir);
            match field.storage {
                Storage::Unknown => tensors(ir, values).next().is_none(),
                Storage::InPlaceOf(_) if field.arity != Arity::Single => true,
                _ => takes_buffers(field, values),
            }
        });
        (operands && results && op.def(ir).is_registered() && !decl.is_open).then_some(Self(op))
    }
}

fn tensors(ir: &Ir, values: &[Value]) -> impl Iterator<Item = Value> {
    values.iter().copied().filter(|value| value.ty(ir).is_tensor())
}

/// How a result is stored in the operand field at `index`, if one is.
fn result_in(op: Op, ir: &Ir, index: u8) -> Option<Storage> {
    let field = OperandField(index);
    let mut storages = op.def(ir).decl().results.iter().map(|result| result.storage);
    storages.find(|&it| it == Storage::InPlaceOf(field) || it == Storage::ViewOf(field))
}

pub(super) fn access(op: Op, ir: &Ir, operand: usize) -> Access {
    let Some((OperandField(index), field)) = OperandField::holding(op, ir, operand) else {
        return Access::READ;
    };
    match result_in(op, ir, index) {
        Some(Storage::InPlaceOf(_)) if !field.access.writes() => field.access.and(Access::WRITE),
        None if field.access == Access::NONE => Access::READ,
        _ => field.access,
    }
}

pub(super) fn origin(op: Op, ir: &Ir, result: usize) -> Origin {
    let Some((own, field)) = ResultField::holding(op, ir, result) else { return Origin::Alloc };
    let results = own.range(op, ir);
    match field.storage {
        Storage::InPlaceOf(dest) => {
            let (mut operands, nth) = (dest.range(op, ir), result - results.start);
            let operand = match operands.len() == results.len() {
                true => operands.nth(nth),
                false => operands.filter(|&at| op.operands(ir)[at].ty(ir).is_tensor()).nth(nth),
            };
            operand.map_or(Origin::Alloc, Origin::InPlace)
        }
        Storage::ViewOf(source) => match source.range(op, ir) {
            one if one.len() == 1 => Origin::View(one.start, View::Unknown),
            several => Origin::OneOf(several),
        },
        _ => Origin::Alloc,
    }
}

/// The pairs of fields whose types the op declares to be equal.
fn equal_fields(op: Op, ir: &Ir) -> impl Iterator<Item = [TypeField; 2]> + use<> {
    op.def(ir).decl().relations.iter().filter_map(|relation| match *relation {
        Relation::SameType(a, b) => Some([a, b]),
        _ => None,
    })
}

/// Whether the operand field at `index` must have the type of another operand field.
fn is_tied(op: Op, ir: &Ir, index: u8) -> bool {
    let are_operands =
        |pair: &[TypeField; 2]| pair.iter().all(|it| matches!(it, TypeField::Operand(_)));
    equal_fields(op, ir).filter(are_operands).any(|pair| pair.contains(&OperandField(index).into()))
}

/// Whether the operand field at `index` must have the type of a new buffer, which has no layout.
fn is_tied_to_allocation(op: Op, ir: &Ir, index: u8) -> bool {
    let results = (0..).zip(op.def(ir).decl().results);
    results.filter(|(_, field)| field.storage == Storage::Alloc).any(|(result, _)| {
        // Equality is passed on: `b` is `same_type = a`, and the result is `same_type = b`.
        let mut equal = vec![TypeField::from(ResultField(result))];
        while let Some(pair) =
            equal_fields(op, ir).find(|[a, b]| equal.contains(a) != equal.contains(b))
        {
            equal.extend(pair);
        }
        equal.contains(&OperandField(index).into())
    })
}

pub(super) fn accepts(op: Op, ir: &Ir, operand: usize, buffer: Type) -> bool {
    let Some((OperandField(index), field)) = OperandField::holding(op, ir, operand) else {
        return true;
    };
    let Some(ranked) = buffer.cast::<MemRefType>() else { return true };
    let Ok(plain) = Layout::Identity.buffer_type(buffer, buffer.memory_space()) else {
        return true;
    };
    // A field that holds no buffer at all belongs to an op that its model replaces by others.
    if ranked.has_identity_layout() || !(field.accepts)(plain) {
        return true;
    }
    if is_tied_to_allocation(op, ir, index) {
        return false;
    }
    match is_tied(op, ir, index) {
        true => ranked.is_strided() && (field.accepts)(ranked.with_dynamic_layout().into()),
        false => (field.accepts)(buffer),
    }
}

pub(super) fn view_type(op: Op, ir: &Ir, result: usize, source: Type) -> Result<Type> {
    let (tensor, space) = (op.results(ir)[result].ty(ir), source.memory_space());
    let strided = Layout::Dynamic.buffer_type(tensor, space)?;
    let Some((own, field)) = ResultField::holding(op, ir, result) else { return Ok(strided) };
    let keeps_type = |viewed: OperandField| {
        let fields = [viewed.into(), own.into()];
        equal_fields(op, ir).any(|pair| fields.iter().all(|it| pair.contains(it)))
    };
    match field.storage {
        Storage::ViewOf(viewed) if keeps_type(viewed) => Ok(source),
        _ if (field.accepts)(strided) => Ok(strided),
        _ => Layout::Identity.buffer_type(tensor, space),
    }
}

pub(super) fn reads_no_tensor(op: Op, ir: &Ir) -> bool {
    let is_read = |(index, value): (usize, &Value)| {
        value.ty(ir).is_tensor() && access(op, ir, index).has(Access::READ)
    };
    op.regions(ir).is_empty() && !op.operands(ir).iter().enumerate().any(is_read)
}

impl BufferRewriter<'_> {
    /// Creates `op` again on its buffers, and returns what stands for each of its results. A result
    /// whose `origin` is in place is left out, where its field lets it be.
    pub fn rebuild(&mut self, op: Op, origin: impl Fn(&Ir, usize) -> Origin) -> Result<Vec<Value>> {
        let mut state = OpState::like(op, self);
        self.equalize_operands(op, &mut state.operands)?;
        state.results.clear();
        // For each result, the buffer that replaces it, unless the new op has the result too.
        let mut buffers = Vec::with_capacity(op.results(self).len());
        let mut counts = smallvec::SmallVec::<[usize; 2]>::new();
        for (index, field) in (0..).zip(op.def(self).decl().results) {
            let before = state.results.len();
            for result in ResultField(index).range(op, self) {
                let value = op.results(self)[result];
                let dest = match value.ty(self).is_tensor().then(|| origin(self, result)) {
                    Some(Origin::InPlace(operand)) => Some(operand),
                    _ => None,
                };
                match dest {
                    Some(_) if field.arity != Arity::Single => {}
                    Some(operand) => state.results.push(state.operands[operand].ty(self)),
                    None => state.results.push(self.buffer_type(value)),
                }
                let is_dropped = field.arity != Arity::Single;
                buffers.push(dest.filter(|_| is_dropped).map(|operand| op.operands(self)[operand]));
            }
            counts.push(state.results.len() - before);
        }
        if let Sizing::Stored(slot) = state.def.layout().results {
            state.slots[slot] = Some(sizes_attr(counts.into_iter()));
        }
        let new = self.create(state);
        for index in 0..op.regions(self).len() {
            let (from, to) = (op.regions(self)[index], new.regions(self)[index]);
            self.move_blocks(from, to, None);
        }
        let mut kept = new.results(self).iter().copied();
        Ok(buffers.into_iter().filter_map(|buffer| buffer.or_else(|| kept.next())).collect())
    }

    /// Tensors of one type can become buffers of several, which an op may not allow.
    fn equalize_operands(&mut self, op: Op, operands: &mut [Value]) -> Result {
        let differ = |pair: [TypeField; 2]| {
            let types = pair.iter().flat_map(|field| field.values(op, self)).map(|it| it.ty(self));
            let mut buffers = types.filter(|ty| ty.is_memref());
            buffers.next().is_some_and(|first| buffers.any(|other| other != first))
        };
        if !equal_fields(op, self).any(differ) {
            return Ok(());
        }
        for index in 0..op.def(self).decl().operands.len() as u8 {
            let tied = is_tied(op, self, index).then(|| OperandField(index).range(op, self));
            for operand in &mut operands[tied.unwrap_or_default()] {
                if let Some(ty) = operand.ty(self).cast::<MemRefType>() {
                    *operand = self.cast(*operand, ty.with_dynamic_layout().into())?;
                }
            }
        }
        Ok(())
    }
}
