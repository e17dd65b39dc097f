//! Rewrites on tensors that let the analysis do without copies.
//!
//! Each keeps the value of every tensor, whatever the analysis decides afterwards.

mod accumulators;
mod constants;
mod destinations;
mod producers;
mod shared;

use std::borrow::Cow;

use ir_core::bufferize::{Options, Origin};
use ir_core::prelude::*;

use self::destinations::Replace;
use super::scope::{Unit, anchor, has_tensors, token_views};

pub(super) fn prepare(root: Op, ir: &mut Ir, options: &Options) -> Result<Unit> {
    let mut unit = Unit::new(root);
    let mut ops = survey(&mut unit, ir, options);
    if ops.is_empty() {
        return Ok(unit);
    }
    unit.has_tensors = true;
    let mut changes = Vec::new();
    ir.listen(&mut changes, |ir| decompose_all(&ops, &unit, ir, options))?;
    if !changes.is_empty() {
        ops = tensor_ops(&unit, ir);
    }

    let (mut cheap, mut empty, mut insertions) = (Vec::new(), Vec::new(), Vec::new());
    let (mut expansions, mut loops) = (Vec::new(), Vec::new());
    for op in ops {
        unit.has_tokens |= token_views(op, ir).next().is_some();
        let Some(model) = unit.models.model(op, ir)? else {
            loops.extend(unit.models.region_branch(op, ir));
            continue;
        };
        shared::confine_iterations(&*model, &unit, ir)?;
        if model.insertion(ir).is_some() {
            insertions.push(op);
        } else if matches!(op.results(ir), [result] if result.ty(ir).is_tensor()) {
            expansions.extend(model.expanded_operand(ir).map(|operand| (op, operand)));
            match model.origin(ir, 0) {
                Origin::Empty => empty.push(op),
                Origin::InPlace(_) if producers::is_repeatable(&*model, ir) => cheap.push(op),
                _ => {}
            }
        }
    }
    if !unit.skips_analysis(options, ir) {
        for (op, operand) in expansions {
            constants::view(op, operand, &unit.models, ir, options)?;
        }
        [&mut cheap, &mut empty, &mut insertions]
            .into_iter()
            .for_each(|ops| ops.retain(|op| !op.is_erased(ir)));
        cheap.into_iter().rev().try_for_each(|op| producers::repeat_for_writers(op, &unit, ir))?;
        if options.short_lifetimes {
            empty.into_iter().try_for_each(|op| producers::split_empty(op, &unit, ir))?;
            for branch in loops.iter().rev() {
                if !branch.op().is_erased(ir) {
                    accumulators::keep_in_place(&**branch, &unit.models, ir)?;
                }
            }
        }
        destinations::propose(&insertions, &unit, ir, Replace::AnyOverwritten)?;
    }
    Ok(unit)
}

pub(super) fn eliminate_empty_tensors(root: Op, ir: &mut Ir) -> Result {
    let unit = Unit::new(root);
    destinations::propose(&tensor_ops(&unit, ir), &unit, ir, Replace::EmptyOnly)
}

fn tensor_ops(unit: &Unit, ir: &Ir) -> Vec<Op> {
    let mut ops = Vec::new();
    unit.for_each_op(ir, |op| ops.extend(has_tensors(op, ir).then_some(op)));
    ops
}

/// Fills in what `unit` excludes and names, and returns its ops that have tensors. If there are any,
/// it erases the blocks that never run, where a use need not follow its definition.
fn survey(unit: &mut Unit, ir: &mut Ir, options: &Options) -> Vec<Op> {
    let (mut ops, mut owners, mut referenced) = (Vec::new(), vec![unit.op], Vec::new());
    unit.for_each_op(ir, |op| {
        if has_tensors(op, ir) {
            ops.push(op);
        } else if op.operands(ir).is_empty() {
            let symbol = op.constant(ir).and_then(Attr::cast::<SymbolRefAttr>);
            referenced.extend(symbol.and_then(|name| op.resolve_symbol(ir, name)));
        }
        if op.regions(ir).iter().any(|it| it.entry(ir) != it.last_block(ir)) {
            owners.push(op);
        }
    });
    if !ops.is_empty() {
        for owner in owners.into_iter().rev() {
            for region in owner.regions(ir).to_vec() {
                erase_unreachable(region, &mut Rewriter::before(ir, owner));
            }
        }
    }
    ops.retain(|op| !op.is_erased(ir));
    unit.referenced = referenced;
    unit.models.excluded = ops.iter().copied().filter(|&op| is_excluded(op, ir, options)).collect();
    let callee = |op: &Op| op.interface::<dyn CallLike>(ir)?.resolve(ir);
    unit.callees = ops.iter().filter_map(callee).collect();
    ops
}

/// What writes to the shared outputs of a loop is bufferized with that loop, or not at all.
fn is_excluded(op: Op, ir: &Ir, options: &Options) -> bool {
    match Some(anchor(op, ir)).filter(|&end| end != op).and_then(|end| end.parent_op(ir)) {
        Some(owner) => !matches!(options.model(owner, ir), Ok(Some(_))),
        None => !options.filter.allows(op, ir),
    }
}

fn erase_unreachable(region: Region, rw: &mut Rewriter<'_>) {
    if region.entry(rw) == region.last_block(rw) {
        return;
    }
    let reached: rustc_hash::FxHashSet<Block> = region.reverse_post_order(rw).into_iter().collect();
    let dead: Vec<Block> = region.blocks(rw).filter(|block| !reached.contains(block)).collect();
    let branches: Vec<Op> = dead.iter().filter_map(|block| block.last_op(rw)).collect();
    branches.into_iter().for_each(|branch| rw.erase(branch));
    dead.into_iter().for_each(|block| rw.erase_block(block));
}

fn decompose_all(ops: &[Op], unit: &Unit, ir: &mut Ir, options: &Options) -> Result {
    // What is in an op goes first, because the op may move it, and so do the ops that give it sizes.
    let mut inner_first = Cow::Borrowed(ops);
    if ops.iter().any(|op| !op.regions(ir).is_empty()) {
        let mut is_listed = SideTable::<Op, bool>::default();
        ops.iter().for_each(|&op| is_listed[op] = true);
        inner_first = unit.op.post_order(ir).into_iter().filter(|&op| is_listed[op]).collect();
    }
    for &op in inner_first.iter() {
        if !op.is_erased(ir) {
            let (location, name) = (op.location(ir), op.name(ir));
            let blame = |error: Error| {
                error.prefixed(format_args!("cannot bufferize `{name}`: ")).or_at(location)
            };
            decompose(op, unit, &mut Rewriter::before(ir, op), options).map_err(blame)?;
        }
    }
    Ok(())
}

fn decompose(op: Op, unit: &Unit, rw: &mut Rewriter<'_>, options: &Options) -> Result {
    match unit.models.model(op, rw)? {
        Some(model) => model.decompose(rw, options),
        None if unit.models.allows(op) && op.has_trait::<Elementwise>(rw) => {
            (options.builders.elementwise)(rw, op, options)
        }
        None => Ok(()),
    }
}

/// Erases the ops of those `values` that nothing needs, and then those of their operands.
pub(super) fn erase_unused(rw: &mut Rewriter<'_>, mut values: Vec<Value>) {
    while let Some(value) = values.pop() {
        if !value.is_erased(rw)
            && let Some(op) = value.defining_op(rw).filter(|op| op.is_dead(rw))
        {
            values.extend(op.operands(rw));
            rw.erase(op);
        }
    }
}
