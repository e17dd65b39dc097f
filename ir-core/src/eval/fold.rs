//! Evaluates ops while the program is compiled.
//!
//! A few bytes of text can name a splat of terabytes, or an integer of megabytes. So an op gets
//! steps and memory in proportion to the elements that its operands store, and stays if it needs more.

use smallvec::SmallVec;

use super::evaluation::Evaluator;
use super::heap::Heap;
use super::meter::{METER, Purpose, metered};
use super::{Data, Datum, Evaluate};
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::types::{Type, VectorType};
use crate::ensure;
use crate::ir::op::{Folded, Mixed};
use crate::ir::storage::{Ir, Op, Value};
use crate::ir::traits::Elementwise;

/// The bytes and steps that any op gets.
const ALLOWANCE: usize = 4 << 10;
/// How many times as much an elementwise op gets as its operands store.
const GROWTH: usize = 64;
const MOST_BITS: u32 = 1 << 16;

/// Whether the function that asks is being called to fold an op, and not to run it.
pub fn is_folding() -> bool {
    METER.with(|meter| meter.purpose.get() == Purpose::Folding)
}

/// An error that keeps an op from being folded, unless its result `is_portable`. Where the target
/// decides what an op gives, its function can so give one target's result to the interpreter alone.
#[inline]
pub fn fold_only_if(is_portable: bool) -> Result {
    ensure!(is_portable || !is_folding(), "has a result that the target decides");
    Ok(())
}

fn stored_bytes(datum: &Datum) -> usize {
    if let Datum::Shaped(view) = datum { view.layout.memory.len() } else { 0 }
}

/// The bytes that `op` may spend on these operands.
fn budget(op: Op, ir: &Ir, operands: &[Datum]) -> usize {
    let stored: usize = operands.iter().map(stored_bytes).sum();
    // Only an elementwise op takes the place of its operands; any other might copy them many times.
    let growth = if stored > 0 && op.has_trait::<Elementwise>(ir) { GROWTH * stored } else { 0 };
    ALLOWANCE + growth + operands.len() * size_of::<u128>()
}

fn within<R>(budget: usize, work: impl FnOnce() -> R) -> R {
    metered(budget as u64 * 4, budget, Purpose::Folding, work)
}

/// What the results of `op` are where its operands are these constants. `None` if it has effects or
/// no `evaluate`, is undefined for them, depends on more than them, or would take too much work.
pub fn evaluate_constants(op: Op, ir: &Ir, operands: &[Datum]) -> Option<Vec<Datum>> {
    let model = op.interface::<dyn Evaluate>(ir)?;
    evaluate(Evaluator { op, ir, model: &*model }, &mut Operands::from(operands))
}

type Operands = SmallVec<[Datum; 3]>;

fn evaluate(evaluator: Evaluator<'_>, operands: &mut [Datum]) -> Option<Vec<Datum>> {
    let (Evaluator { op, ir, .. }, mut results) = (evaluator, Vec::new());
    if !op.operand_types(ir).chain(op.result_types(ir)).all(is_foldable) || !op.is_effect_free(ir) {
        return None;
    }
    // A scalable vector is run at its least length, and only an elementwise op cannot tell.
    let is_scalable = |ty: Type| ty.cast::<VectorType>().is_some_and(VectorType::is_scalable);
    let sees_vscale = op.operand_types(ir).chain(op.result_types(ir)).any(is_scalable)
        && !op.has_trait::<Elementwise>(ir);
    if (sees_vscale || op.is_bound_to_parent(ir)) && op.constant(ir).is_none() {
        return None;
    }
    within(budget(op, ir, operands), || {
        evaluator.run(operands, &mut results, &mut Heap::default())
    })
    .ok()?;
    Some(results)
}

/// The constants for the results of `op`, if it has operands and all of them are constants.
#[inline]
pub(crate) fn fold_constants(op: Op, ir: &Ir) -> Option<Folded> {
    let values = op.operands(ir);
    let has_constants = !values.is_empty() && values.iter().all(|it| it.constant(ir).is_some());
    if has_constants { fold(op, ir) } else { None }
}

fn fold(op: Op, ir: &Ir) -> Option<Folded> {
    let (model, values) = (op.interface::<dyn Evaluate>(ir)?, op.operands(ir));
    let mut operands = Operands::new();
    for value in values {
        operands.push(value.constant_datum(ir)?);
    }
    // No builtin attribute stands for poison, but that of an operand may.
    let poison = operands.iter().position(is_all_poison).and_then(|at| values[at].constant(ir));
    let bytes = budget(op, ir, &operands);
    let results = evaluate(Evaluator { op, ir, model: &*model }, &mut operands)?;
    within(bytes, || {
        let mut constants = SmallVec::new();
        for (datum, ty) in results.iter().zip(op.result_types(ir)) {
            constants.push(Mixed::Attr(if is_all_poison(datum) {
                poison
            } else {
                datum.to_attr(ty)
            }?));
        }
        Some(Folded::Results(constants))
    })
}

/// The constant of type `ty` that is `datum`, unless that would be too large.
pub(crate) fn constant_attr(datum: &Datum, ty: Type) -> Option<Attr> {
    is_foldable(ty).then(|| datum.to_attr(ty)).flatten()
}

fn is_foldable(ty: Type) -> bool {
    !ty.is_memref() && ty.element_or_self().bit_width() <= Some(MOST_BITS)
}

fn is_all_poison(datum: &Datum) -> bool {
    match datum {
        Datum::Shaped(view) => view.is_splat() && datum.poison_origin().is_some(),
        _ => matches!(datum, Datum::Poison(_)),
    }
}

impl Value {
    /// What it is at run time, if a constant op defines it.
    pub fn constant_datum(self, ir: &Ir) -> Option<Datum> {
        let op = self.defining_op(ir)?;
        let attr = op.constant(ir)?;
        if op.implements::<dyn Evaluate>(ir) {
            return evaluate_constants(op, ir, &[])?.pop();
        }
        Datum::of_number(attr)
            .or_else(|| within(ALLOWANCE, || Datum::of_constant(attr, ir.context()).ok()))
    }

    /// The constant as a `T`, or else the element of a constant whose elements are all the same.
    pub fn constant_as<T: Data>(self, ir: &Ir) -> Option<T> {
        let (datum, ty) = (self.constant_datum(ir)?, self.ty(ir));
        T::from_datum(&datum, ty).or_else(|| match &datum {
            Datum::Shaped(view) if view.is_splat() => {
                T::from_datum(&view.load(&view.indices().next()?).ok()?, view.element())
            }
            _ => None,
        })
    }
}
