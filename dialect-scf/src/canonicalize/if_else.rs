//! Patterns for `scf.if`.

use dialect_arith::{AndI, Constant, Select, XOrI};
use ir_core::prelude::*;

use super::{only_ends, only_op, replace_carried};
use crate::{If, Yield};

/// The value of which `condition` is the opposite.
fn negated(condition: Value, ir: &Ir) -> Option<Value> {
    let xor = condition.defined_by::<XOrI>(ir)?;
    xor.rhs(ir).constant_of::<bool>(ir)?.then(|| xor.lhs(ir))
}

/// What the two regions yield for each result.
pub(super) fn yielded_pairs(op: If, ir: &Ir) -> Vec<(Value, Value)> {
    let otherwise = op.else_yield(ir).map_or(&[][..], |end| end.operands(ir));
    op.then_yield(ir).operands(ir).iter().copied().zip(otherwise.iter().copied()).collect()
}

#[pattern]
pub(crate) fn inline_if_constant(op: If, rw: &mut Rewriter) -> Option<()> {
    let holds = op.condition(rw).constant_of::<bool>(rw)?;
    rw.replace_with_region(op, if holds { op.then_region(rw) } else { op.else_region(rw) }, &[]);
    Some(())
}

#[pattern]
pub(crate) fn swap_if_negated(op: If, rw: &mut Rewriter) -> Option<()> {
    let (otherwise, condition) = (op.else_block(rw)?, negated(op.condition(rw), rw)?);
    op.set_condition(rw, condition);
    rw.move_block(op.then_block(rw), op.else_region(rw), None);
    rw.move_block(otherwise, op.then_region(rw), None);
    Some(())
}

#[pattern]
pub(crate) fn drop_empty_else(op: If, rw: &mut Rewriter) -> Option<()> {
    let block =
        op.else_block(rw).filter(|&block| op.results(rw).is_empty() && only_ends(block, rw))?;
    rw.erase_block(block);
    Some(())
}

/// A result for which both regions yield values from outside is a choice between those.
#[pattern]
pub(crate) fn select_outside_values(op: If, rw: &mut Rewriter) -> Option<()> {
    let mut chosen = Vec::new();
    for (index, (a, b)) in yielded_pairs(op, rw).into_iter().enumerate() {
        if !op.then_region(rw).defines(rw, a) && !op.else_region(rw).defines(rw, b) {
            let select = Select::build(op.condition(rw), a, b);
            chosen.push((op.results(rw)[index], rw.folded_value(select)));
        }
    }
    replace_carried(rw, op, chosen)
}

/// The uses of `value` in `region`, in a time that neither many uses nor a large region alone make long.
pub(super) fn uses_in(region: Region, value: Value, ir: &Ir) -> Vec<Use> {
    let mut uses = value.uses(ir);
    if region.walk(ir).any(|_| uses.next().is_none()) {
        return value.uses(ir).filter(|it| region.ancestor_of(ir, it.op).is_some()).collect();
    }
    let operands = region
        .walk(ir)
        .flat_map(|op| (0..op.operands(ir).len()).map(move |index| Use { op, index }));
    operands.filter(|it| it.value(ir) == value).collect()
}

/// Inside the regions the condition is known.
#[pattern]
pub(crate) fn propagate_condition(op: If, rw: &mut Rewriter) -> Option<()> {
    let condition = Some(op.condition(rw))
        .filter(|it| it.single_use(rw).is_none() && it.constant(rw).is_none())?;
    let mut changed = None;
    for (region, known) in [(op.then_region(rw), true), (op.else_region(rw), false)] {
        let uses = uses_in(region, condition, rw);
        if !uses.is_empty() {
            let constant = rw.value(Constant::bool(known));
            uses.into_iter().for_each(|it| it.set(rw, constant));
            changed = Some(());
        }
    }
    changed
}

/// Consecutive ops whose conditions are the same or opposite become one.
#[pattern]
pub(crate) fn merge_with_next(op: If, rw: &mut Rewriter) -> Option<()> {
    let condition = op.condition(rw);
    // With each op come its regions, first the one that runs if `condition` holds.
    let member = |op: If| {
        let (own, regions) = (op.condition(rw), [op.then_region(rw), op.else_region(rw)]);
        let is_opposite =
            negated(own, rw) == Some(condition) || negated(condition, rw) == Some(own);
        (own == condition || is_opposite)
            .then_some((op, [0, 1].map(|side| regions[side ^ usize::from(is_opposite)])))
    };
    member(op.next(rw)?.cast(rw)?)?;
    let members: Vec<_> =
        std::iter::successors(Some(op), |op| op.next(rw)?.cast(rw)).map_while(member).collect();
    let results: Vec<_> = members.iter().flat_map(|(op, _)| op.results(rw)).copied().collect();
    let types: Vec<_> = results.iter().map(|result| result.ty(rw)).collect();
    let merged = rw.create(If::build(condition, &types));
    for (side, region) in merged.regions(rw).to_vec().into_iter().enumerate() {
        let point = InsertPoint::End(rw.add_block(region, &[]));
        let blocks: Vec<_> =
            members.iter().filter_map(|(_, regions)| regions[side].entry(rw)).collect();
        let ends: Vec<_> = blocks.iter().filter_map(|block| block.last_op(rw)).collect();
        blocks.into_iter().for_each(|block| rw.inline_block(block, point, &[]));
        let mut yielded = Vec::new();
        for end in ends {
            for value in end.operands(rw).to_vec() {
                let is_inside = |it: Use, ir: &Ir| region.ancestor_of(ir, it.op).is_some();
                rw.replace_uses_if(results[yielded.len()], value, is_inside);
                yielded.push(value);
            }
            rw.erase(end);
        }
        rw.at(point).create(Yield::build(&yielded));
    }
    for (index, result) in results.into_iter().enumerate() {
        rw.replace_uses(result, merged.results(rw)[index]);
    }
    members.into_iter().for_each(|(op, _)| rw.erase(op));
    Some(())
}

/// An op that holds only another one, where both give the same unless both conditions hold.
#[pattern]
pub(crate) fn merge_nested(op: If, rw: &mut Rewriter) -> Option<()> {
    let inner = only_op::<If>(op.then_block(rw), rw)?;
    let does_nothing_else = |op: If| op.else_block(rw).is_none_or(|block| only_ends(block, rw));
    let inner_pairs = yielded_pairs(inner, rw);
    let falls_alike = |&(then, otherwise): &(Value, Value)| match then.definition(rw) {
        Definition::Result(owner, index) if owner == inner.op() => {
            inner_pairs[index].1 == otherwise
        }
        _ => false,
    };
    if !(does_nothing_else(op)
        && does_nothing_else(inner)
        && yielded_pairs(op, rw).iter().all(falls_alike))
    {
        return None;
    }
    let both = AndI::build(op.condition(rw), inner.condition(rw)).value(rw);
    op.set_condition(rw, both);
    rw.replace_with_region(inner, inner.then_region(rw), &[]);
    Some(())
}
