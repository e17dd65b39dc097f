//! Makes a program smaller for as long as it stays interesting.
//!
//! Each try edits a fresh copy, and counts only if the copy still verifies and is smaller. So an edit
//! need not know what an op requires. Ops go in runs whose length halves, as in delta debugging.

use std::ops::Range;

use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use crate::text::{Form, parse, print};

/// What becomes of the uses of an op that is erased.
#[derive(Clone, Copy, PartialEq)]
enum StandIn {
    /// The function no longer returns it. An op with other uses stays.
    Nothing,
    /// The same, but the function returns the op's operands.
    ReturnOperands,
    /// An operand of the same type.
    Operand,
    /// A new argument of the function.
    Argument,
}

#[derive(Clone, Copy)]
enum Edit {
    Erase(StandIn),
    /// A terminator goes only to this one of its successors.
    Retarget(usize),
    /// A function no longer returns this one of its results.
    DropResult(usize),
    /// An op loses its discardable attributes, and a function its unused arguments.
    Strip,
}

/// The smallest program that edits can make of `ir`, such that each step verifies and `is_interesting`.
pub fn shrink(ir: Ir, mut is_interesting: impl FnMut(&Ir) -> bool) -> Ir {
    let context = ir.context().clone();
    let size = |ir: &Ir, text: &str| (ir.root().walk(ir).count() - 1, text.len());
    let (mut text, mut best) = (print(&ir, Form::Generic), ir);
    let mut attempt = |edit: Edit, range: Range<usize>, best: &mut Ir| {
        let (smaller, _) = context.capture(|| {
            let mut ir = parse(&context, &text).ok()?;
            let ops: Vec<Op> =
                ir.root().walk(&ir).skip(1 + range.start).take(range.len()).collect();
            for op in ops.into_iter().rev() {
                edit.apply(op, &mut ir);
            }
            ir.root().verify(&ir).ok()?;
            let new = print(&ir, Form::Generic);
            (size(&ir, &new) < size(best, &text)).then_some((ir, new))
        });
        let Some((ir, new)) = smaller.filter(|(ir, _)| is_interesting(ir)) else { return false };
        (*best, text) = (ir, new);
        true
    };
    let count = |ir: &Ir| ir.root().walk(ir).count() - 1;
    loop {
        let (mut length, mut has_shrunk) = (count(&best).next_power_of_two(), false);
        while length > 0 {
            // From the end, so that users go before what they use, and earlier ops keep their places.
            for start in (0..count(&best)).step_by(length).rev() {
                let Some(op) = best.root().walk(&best).nth(1 + start) else { continue };
                let mut edits = vec![Edit::Erase(StandIn::Nothing), Edit::Erase(StandIn::Argument)];
                if length == 1 {
                    edits
                        .splice(1..1, [StandIn::ReturnOperands, StandIn::Operand].map(Edit::Erase));
                    edits.extend((0..op.successors(&best).len()).map(Edit::Retarget));
                    let results = returner(op, &best).map_or(0, |_| op.operands(&best).len());
                    edits.extend((0..results).map(Edit::DropResult).chain([Edit::Strip]));
                }
                has_shrunk |= edits.iter().any(|&it| attempt(it, start..start + length, &mut best));
            }
            length /= 2;
        }
        if !has_shrunk {
            return best;
        }
    }
}

/// The function that `op` returns from.
fn returner(op: Op, ir: &Ir) -> Option<Op> {
    let function = op.parent_op(ir).filter(|it| it.implements::<dyn FunctionLike>(ir));
    function.filter(|_| op.has_trait::<ReturnLike>(ir))
}

/// Has a function's signature say what its body takes and returns.
pub(crate) fn update_signature(function: Op, ir: &mut Ir) {
    let Some(model) = function.interface::<dyn FunctionLike>(ir) else { return };
    let (body, old) = (model.body_region(ir), model.signature(ir));
    let inputs: Vec<Type> = body.arguments(ir).iter().map(|it| it.ty(ir)).collect();
    let exit = body.exits(ir).find(|exit| exit.has_trait::<ReturnLike>(ir));
    let results = exit.map_or(old.results().to_vec(), |exit| exit.operand_types(ir).collect());
    let new = FunctionType::new(&inputs, &results);
    if !body.is_empty(ir) && new != old {
        model.set_signature(ir, new);
        model.set_argument_attrs(ir, &[]);
        model.set_result_attrs(ir, &[]);
    }
}

/// Has the op `exit` return `values`.
pub(crate) fn set_returned(exit: Op, ir: &mut Ir, values: &[Value]) {
    if let (Some(function), [_]) = (returner(exit, ir), exit.def(ir).decl().operands) {
        OperandField(0).set(exit, ir, values);
        update_signature(function, ir);
    }
}

impl Edit {
    fn apply(self, op: Op, ir: &mut Ir) {
        match self {
            Self::Erase(_) if op.has_trait::<Terminator>(ir) => {}
            Self::Erase(stand_in) => _ = erase(op, ir, stand_in),
            Self::Retarget(index) => _ = retarget(op, ir, index),
            Self::DropResult(index) => {
                let mut values = op.operands(ir).to_vec();
                values.remove(index);
                set_returned(op, ir, &values);
            }
            Self::Strip => {
                op.set_discardable_attrs(ir, &[]);
                if op.implements::<dyn FunctionLike>(ir)
                    && let Some(entry) = op.regions(ir)[0].entry(ir)
                {
                    let used: Vec<bool> =
                        entry.arguments(ir).iter().map(|it| it.is_used(ir)).collect();
                    entry.erase_arguments(ir, |index| !used[index]);
                    update_signature(op, ir);
                }
            }
        }
    }
}

fn erase(op: Op, ir: &mut Ir, stand_in: StandIn) -> Option<()> {
    for result in op.results(ir).to_vec() {
        if !result.is_used(ir) {
            continue;
        }
        let new = match stand_in {
            StandIn::Operand => *op.operands(ir).iter().find(|it| it.ty(ir) == result.ty(ir))?,
            StandIn::Argument => {
                let function = op.ancestors(ir).find(|it| it.implements::<dyn FunctionLike>(ir))?;
                let (entry, ty) = (function.regions(ir)[0].entry(ir)?, result.ty(ir));
                let argument = entry.add_argument(ir, ty, Location::UNKNOWN);
                update_signature(function, ir);
                argument
            }
            StandIn::Nothing | StandIn::ReturnOperands => {
                let exit = result.users(ir).next().filter(|&it| returner(it, ir).is_some())?;
                if result.users(ir).any(|user| user != exit) {
                    return None;
                }
                let mut values = exit.operands(ir).to_vec();
                values.retain(|&it| it != result);
                values.extend(op.operands(ir).iter().filter(|_| stand_in != StandIn::Nothing));
                set_returned(exit, ir, &values);
                continue;
            }
        };
        Rewriter::before(ir, op).replace_uses(result, new);
    }
    (!op.is_used(ir)).then(|| Rewriter::before(ir, op).erase(op))
}

fn retarget(op: Op, ir: &mut Ir, kept: usize) -> Option<()> {
    let (target, region) = (op.successors(ir)[kept], op.parent_region(ir)?);
    let operands = op.operands(ir)[op.successor_operands(ir, kept)?].to_vec();
    for index in 0..op.successors(ir).len() {
        op.successor_operands(ir, index)?;
        op.set_successor(ir, index, target);
        op.set_successor_operands(ir, index, &operands);
    }
    let (mut reached, mut pending) = (FxHashSet::default(), vec![region.entry(ir)?]);
    while let Some(block) = pending.pop() {
        pending.extend(block.successors(ir).iter().filter(|&&it| reached.insert(it)));
    }
    let dead: Vec<Block> = region.blocks(ir).skip(1).filter(|it| !reached.contains(it)).collect();
    // Users go before what they use, if the blocks are in the order of control. Otherwise the try fails.
    let ops: Vec<Op> = dead.iter().flat_map(|block| block.ops(ir)).collect();
    let mut rw = Rewriter::before(ir, op);
    for op in ops.into_iter().rev() {
        (!op.is_used(&rw)).then(|| rw.erase(op))?;
    }
    dead.into_iter().for_each(|block| rw.erase_block(block));
    Some(())
}
