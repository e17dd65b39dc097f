//! Calls the function in an op's `evaluate`, and does around it what the op's declaration implies.
//!
//! - A function on scalars is lifted over the tensors and vectors of an `Elementwise` op.
//! - A tensor that the op writes is first made its own, by a copy unless nothing else can see it,
//!   and is then the result that is `in_place_of` it. So the same function serves a buffer.
//! - A scalar op gives poison for poison. An op that would use it as an address, a size or a divisor
//!   fails.
//! - New memory that is given as a memref is an allocation, and a `free` operand is freed.

use ir_macros::interface;

use super::heap::Heap;
use super::memory::Owner;
use super::meter::METER;
use super::{Data, DataList, Datum, Elements, Indices};
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::types::{DYNAMIC, Type};
use crate::ir::op::def::{Access, Storage};
use crate::ir::op::{MixedField, OperandField, ResultField, TypeField};
use crate::ir::storage::{Ir, Op};
use crate::ir::traits::{AllocatesOnStack, Elementwise};
use crate::number::Int;
use crate::{bail, ensure};

/// An op whose results are a function of its operands. `#[op(evaluate = ..)]` implements it.
#[interface]
pub trait Evaluate {
    /// Reads the operands, and [finishes](Evaluation::finish) with the results.
    fn evaluate(&self, evaluation: &mut Evaluation<'_>) -> Option<()>;
}

/// What the function in `evaluate` may return: a [`DataList`], plain or in an `Option` or `Result`.
/// `None` is poison, and an error is undefined behaviour.
#[diagnostic::on_unimplemented(
    message = "`evaluate` cannot return `{Self}`",
    note = "return a number, `Int`, `Float`, `Elements<_>`, an `Object` or a tuple of those; plain, or in \
            an `Option` or `Result`"
)]
pub trait Outcome {
    /// The values.
    type List: DataList;

    /// The values, or `None` for poison.
    fn into_list(self) -> Result<Option<Self::List>>;
}

#[diagnostic::do_not_recommend]
impl<T: DataList> Outcome for T {
    type List = T;

    #[inline]
    fn into_list(self) -> Result<Option<T>> {
        Ok(Some(self))
    }
}

impl<T: DataList> Outcome for Option<T> {
    type List = T;

    #[inline]
    fn into_list(self) -> Result<Option<T>> {
        Ok(self)
    }
}

impl<T: Outcome> Outcome for Result<T> {
    type List = T::List;

    #[inline]
    fn into_list(self) -> Result<Option<T::List>> {
        self?.into_list()
    }
}

/// Why a function gave no results.
enum Refusal {
    Poison(Location),
    /// The operand at this index is not what the function takes.
    Operand(usize, fn(&Datum, &str) -> Error),
    Failed(Error),
}

/// One call of the function in an op's `evaluate`.
pub struct Evaluation<'a> {
    op: Op,
    ir: &'a Ir,
    operands: &'a [Datum],
    /// Whether the operands are elements of the real ones.
    is_lifted: bool,
    results: &'a mut Vec<Datum>,
    refusal: Option<Refusal>,
}

impl<'a> Evaluation<'a> {
    /// The IR that the op is in.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    #[inline]
    fn seen_as(&self, ty: Type) -> Type {
        if self.is_lifted { ty.element_or_self() } else { ty }
    }

    #[inline]
    fn operand<T: Data>(&mut self, index: usize) -> Option<T> {
        let ty = self.seen_as(self.op.operands(self.ir)[index].ty(self.ir));
        let value = T::from_datum(&self.operands[index], ty);
        if value.is_none() {
            self.refusal = Some(Refusal::Operand(index, Datum::mismatch::<T>));
        }
        value
    }

    /// The value of a single field.
    #[inline]
    pub fn single<T: Data>(&mut self, field: OperandField) -> Option<T> {
        self.operand(field.range(self.op, self.ir).start)
    }

    /// The value of an optional field.
    pub fn optional<T: Data>(&mut self, field: OperandField) -> Option<Option<T>> {
        field
            .range(self.op, self.ir)
            .next()
            .map_or(Some(None), |index| self.operand(index).map(Some))
    }

    /// The values of a variadic field.
    #[inline]
    pub fn variadic<T: Data>(&mut self, field: OperandField) -> Option<Vec<T>> {
        field.range(self.op, self.ir).map(|index| self.operand(index)).collect()
    }

    /// The inner lists of a `Vec<Vec<_>>` field.
    pub fn nested<T: Data>(&mut self, field: OperandField) -> Option<Vec<Vec<T>>> {
        let mut all = self.variadic(field)?.into_iter();
        let group = |&length: &i32| all.by_ref().take(length as usize).collect();
        Some(field.group_sizes(self.op, self.ir).iter().map(group).collect())
    }

    /// The entries of a `Vec<Mixed>` field.
    pub fn mixed(&mut self, field: MixedField) -> Option<Vec<i64>> {
        let mut values = field.values.range(self.op, self.ir);
        let entries = field.statics(self.op, self.ir).iter();
        entries
            .map(|&it| if it == DYNAMIC { self.operand(values.next()?) } else { Some(it) })
            .collect()
    }

    /// The type of a single field; of its elements, where the function is lifted.
    #[inline]
    pub fn type_of<T: TypeConstraint<Handle = T>>(
        &mut self,
        field: impl Into<TypeField>,
    ) -> Option<T> {
        let ty = self.seen_as(field.into().values(self.op, self.ir).first()?.ty(self.ir));
        let handle = T::check(ty);
        if handle.is_none() {
            let error = Error::new(format!("cannot take {ty} as {}", T::describe()));
            self.refusal = Some(Refusal::Failed(error));
        }
        handle
    }

    /// Takes what the function has returned: all results but those that are `in_place_of` an operand.
    #[inline]
    pub fn finish(&mut self, outcome: impl Outcome) -> Option<()> {
        let (op, ir, is_lifted) = (self.op, self.ir, self.is_lifted);
        let types = returned_types(op, ir);
        let mut types = types.map(|ty| if is_lifted { ty.element_or_self() } else { ty });
        let given = outcome.into_list().and_then(|list| {
            let Some(list) = list else { return Ok(false) };
            list.give(&mut types, self.results)?;
            ensure!(types.next().is_none(), "evaluates to too few results");
            Ok(true)
        });
        self.refusal = match given {
            Ok(true) => return Some(()),
            Ok(false) => Some(Refusal::Poison(op.location(ir))),
            Err(error) => Some(Refusal::Failed(error)),
        };
        None
    }
}

/// The types of the results that are not in place of an operand.
#[inline]
fn returned_types(op: Op, ir: &Ir) -> impl Iterator<Item = Type> {
    let declares_access = op.layout(ir).declares_access;
    let is_in_place = move |index| {
        let field = ResultField::holding(op, ir, index);
        field.is_some_and(|(_, def)| matches!(def.storage, Storage::InPlaceOf(_)))
    };
    let returned = op.result_types(ir).enumerate();
    returned.filter(move |&(index, _)| !declares_access || !is_in_place(index)).map(|(_, ty)| ty)
}

/// An op with its function.
#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    pub op: Op,
    pub ir: &'a Ir,
    pub model: &'a dyn Evaluate,
}

impl Evaluator<'_> {
    /// Leaves the op's results in `results`, which must be empty.
    #[inline]
    pub fn run(self, operands: &mut [Datum], results: &mut Vec<Datum>, heap: &mut Heap) -> Result {
        let Self { op, ir, .. } = self;
        let declares_access = op.layout(ir).declares_access;
        if declares_access {
            self.grant_writes(operands)?;
        }
        match self.call(operands, false, results) {
            None => {}
            Some(Refusal::Operand(index, _)) if self.can_lift(&operands[index]) => {
                self.lift(operands, results)?
            }
            Some(refusal) => self.settle(refusal, operands, false, results)?,
        }
        if declares_access {
            self.apply_accesses(operands, results, heap)?;
        }
        for result in results {
            match result {
                Datum::Poison(origin) if origin.is_unknown() => *origin = op.location(ir),
                Datum::Shaped(view) if view.layout.memory.origin.get().is_unknown() => {
                    view.layout.memory.origin.set(op.location(ir));
                }
                Datum::Buffer(view) if view.layout.memory.owner.get() == Owner::Value => {
                    let owner = if op.has_trait::<AllocatesOnStack>(ir) {
                        Owner::Stack
                    } else {
                        Owner::Heap
                    };
                    heap.adopt(view, owner, op.location(ir));
                }
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn call(
        self,
        operands: &[Datum],
        is_lifted: bool,
        results: &mut Vec<Datum>,
    ) -> Option<Refusal> {
        let Self { op, ir, model } = self;
        let mut evaluation = Evaluation { op, ir, operands, is_lifted, results, refusal: None };
        model.evaluate(&mut evaluation);
        let taint = METER.with(|meter| meter.taint.take()).map(Refusal::Poison);
        evaluation.refusal.or(taint)
    }

    /// Turns a refusal into poison, or into an error.
    #[cold]
    fn settle(
        self,
        refusal: Refusal,
        operands: &[Datum],
        is_lifted: bool,
        results: &mut Vec<Datum>,
    ) -> Result {
        let Self { op, ir, .. } = self;
        let is_scalar = || {
            op.is_effect_free(ir)
                && !op.operand_types(ir).chain(op.result_types(ir)).any(Type::is_shaped)
        };
        let origin = match refusal {
            Refusal::Poison(origin) => origin,
            Refusal::Operand(index, error) => match operands[index] {
                Datum::Poison(origin) if op.has_trait::<Elementwise>(ir) || is_scalar() => {
                    self.try_zero_for_poison(operands, is_lifted, results)
                        .map_err(|error| error.note(origin, "this is poison, which may be 0"))?;
                    origin
                }
                ref datum => {
                    let name = OperandField::holding(op, ir, index).map_or("", |(_, def)| def.name);
                    return Err(error(datum, &format!("`{name}`")));
                }
            },
            Refusal::Failed(error) => return Err(error),
        };
        results.clear();
        for ty in returned_types(op, ir) {
            results.push(Datum::Poison(origin).into_datum(if is_lifted {
                ty.element_or_self()
            } else {
                ty
            })?);
        }
        Ok(())
    }

    /// A pass may put any value for poison, so an op that would then trap is undefined already.
    fn try_zero_for_poison(
        self,
        operands: &[Datum],
        is_lifted: bool,
        results: &mut Vec<Datum>,
    ) -> Result {
        if self.op.is_speculatable(self.ir) {
            return Ok(());
        }
        let mut operands = operands.to_vec();
        for (operand, ty) in operands.iter_mut().zip(self.op.operand_types(self.ir)) {
            if let (Datum::Poison(_), Some(width)) = (&*operand, ty.element_or_self().int_width()) {
                *operand = Datum::Int(Int::zero(width));
            }
        }
        match self.call(&operands, is_lifted, results) {
            Some(Refusal::Failed(error)) => Err(error),
            _ => Ok(()),
        }
    }

    fn can_lift(self, refused: &Datum) -> bool {
        self.op.has_trait::<Elementwise>(self.ir) && elements(refused).is_some()
    }

    /// Calls the function for each element, or only once if all operands are splats.
    fn lift(self, operands: &[Datum], results: &mut Vec<Datum>) -> Result {
        let Self { op, ir, .. } = self;
        let views: Vec<&Elements> = operands.iter().filter_map(elements).collect();
        let sizes = views[0].sizes();
        if let Some(other) = views.iter().find(|view| view.sizes() != sizes) {
            bail!("has operands of the sizes {sizes:?} and {:?}", other.sizes());
        }
        let is_splat =
            views.iter().all(|it| it.is_splat()) && !op.result_types(ir).any(Type::is_memref);
        let stored: Indices = sizes.iter().map(|&size| if is_splat { 1 } else { size }).collect();
        let output = |ty: Type| Elements::new(ty.element_or_self(), &stored);
        let outputs: Vec<Elements> = returned_types(op, ir).map(output).collect::<Result<_>>()?;
        let mut scalars = operands.to_vec();
        for index in super::indices(&stored) {
            for (scalar, view) in scalars.iter_mut().zip(operands.iter().map(elements)) {
                if let Some(view) = view {
                    *scalar = view.load(&index)?;
                }
            }
            if let Some(refusal) = self.call(&scalars, true, results) {
                self.settle(refusal, &scalars, true, results)?;
            }
            outputs
                .iter()
                .zip(results.drain(..))
                .try_for_each(|(view, it)| view.store(&index, &it))?;
        }
        for (mut view, ty) in outputs.into_iter().zip(returned_types(op, ir)) {
            if is_splat {
                view = view.with_layout(0, sizes, &Indices::from_elem(0, sizes.len()))?;
            }
            results.push(view.into_datum(ty)?);
        }
        Ok(())
    }

    /// Lets the function write the operands that the op declares to write, and no others that it
    /// declares anything about.
    fn grant_writes(self, operands: &mut [Datum]) -> Result {
        let Self { op, ir, .. } = self;
        for (field, def) in (0..).map(OperandField).zip(op.def(ir).decl.operands) {
            if def.access == Access::NONE {
                continue;
            }
            for operand in &mut operands[field.range(op, ir)] {
                *operand = match std::mem::replace(operand, Datum::POISON) {
                    Datum::Shaped(view) if def.access.writes() => {
                        Datum::Shaped(view.into_writable()?)
                    }
                    Datum::Buffer(mut view) => {
                        view.is_writable = def.access.writes();
                        Datum::Buffer(view)
                    }
                    other => other,
                };
            }
        }
        Ok(())
    }

    /// Adds the results that are in place of operands, and frees the operands that are `free`.
    fn apply_accesses(
        self,
        operands: &[Datum],
        results: &mut Vec<Datum>,
        heap: &mut Heap,
    ) -> Result {
        let Self { op, ir, .. } = self;
        let decl = &op.def(ir).decl;
        for (field, def) in (0..).map(ResultField).zip(decl.results) {
            let Storage::InPlaceOf(dest) = def.storage else { continue };
            let tensors =
                dest.range(op, ir).filter(|&index| op.operands(ir)[index].ty(ir).is_tensor());
            for (position, index) in field.range(op, ir).zip(tensors) {
                results.insert(
                    position,
                    operands[index].clone().into_datum(op.results(ir)[position].ty(ir))?,
                );
            }
        }
        for (field, def) in (0..).map(OperandField).zip(decl.operands) {
            for operand in
                if def.access.has(Access::FREE) { &operands[field.range(op, ir)] } else { &[] }
            {
                match operand {
                    Datum::Buffer(view) => heap.free(view, op.location(ir))?,
                    Datum::Poison(_) => operand.check_defined("frees")?,
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

fn elements(datum: &Datum) -> Option<&Elements> {
    if let Datum::Shaped(view) | Datum::Buffer(view) = datum { Some(view) } else { None }
}
