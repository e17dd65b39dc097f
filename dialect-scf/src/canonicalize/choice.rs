//! Patterns for ops that run one region once.

use dialect_cf::Branch;
use ir_core::OpClass;
use ir_core::prelude::*;

use super::{remove_carried, replace_carried};
use crate::{ExecuteRegion, IndexSwitch, Yield, block_of};

#[pattern]
pub(crate) fn drop_unused_results<T: OpClass + AsOp>(op: T, rw: &mut Rewriter) -> Option<()> {
    let unused = op.op().results(rw).iter().copied().filter(|result| !result.is_used(rw)).collect();
    remove_carried(rw, op, unused)
}

#[pattern]
pub(crate) fn inline_constant_case(op: IndexSwitch, rw: &mut Rewriter) -> Option<()> {
    let value = if op.cases(rw).is_empty() { 0 } else { op.arg(rw).constant_int(rw)? };
    rw.replace_with_region(op, op.region_for(rw, value), &[]);
    Some(())
}

/// The ops that leave the regions, if all are `scf.yield`.
fn yields(op: Op, ir: &Ir) -> Option<Vec<Yield>> {
    op.exits(ir).map(|exit| exit.cast(ir)).collect()
}

/// One block can be inlined anywhere, and several where the region around may have several.
#[pattern]
pub(crate) fn inline_region(op: ExecuteRegion, rw: &mut Rewriter) -> Option<()> {
    let inlinable = |op: ExecuteRegion| Some((op, yields(*op, rw).filter(|_| !op.no_inline(rw))?));
    let (region, (_, ends)) = (op.region(rw), inlinable(op)?);
    if region.single_block(rw).is_some() && !ends.is_empty() {
        rw.replace_with_region(op, region, &[]);
        return Some(());
    }
    let (outer, parent) = (op.parent_region(rw)?, op.parent_op(rw)?);
    (parent.is::<ExecuteRegion>(rw) || parent.interface::<dyn FunctionLike>(rw).is_some())
        .then_some(())?;
    // Splitting a block moves the ops that follow, so later ones go first, and each op moves once.
    let later = std::iter::successors(Some(op.op()), |it| it.next(rw));
    let all: Vec<_> = later.filter_map(|it| inlinable(it.cast(rw)?)).collect();
    for (op, ends) in all.into_iter().rev() {
        if op.region(rw).single_block(rw).is_none() || ends.is_empty() {
            inline_blocks(op, ends, outer, &mut Rewriter::before(rw, op));
        }
    }
    Some(())
}

fn inline_blocks(op: ExecuteRegion, ends: Vec<Yield>, outer: Region, rw: &mut Rewriter) {
    let (head, entry, location) = (rw.block(), block_of(op.region(rw), rw), rw.location());
    let tail = rw.split_block(InsertPoint::Before(op.op()));
    rw.move_blocks(op.region(rw), outer, Some(tail));
    rw.at(InsertPoint::End(head)).create(Branch::build(&[], entry));
    let types = op.result_types(rw).collect::<Vec<_>>();
    let results: Vec<_> = types.into_iter().map(|ty| tail.add_argument(rw, ty, location)).collect();
    for end in ends {
        Branch::build(end.operands(rw), tail).replace(&mut Rewriter::before(rw, end), end);
    }
    rw.replace(op, results);
}

/// A result is the value from outside that every exit yields for it.
#[pattern]
pub(crate) fn forward_outside_values<T: OpClass + AsOp>(op: T, rw: &mut Rewriter) -> Option<()> {
    let (op, ends) = (op.op(), yields(op.op(), rw)?);
    let is_forwarded = |&(index, &value): &(usize, &Value)| {
        !op.regions(rw).iter().any(|region| region.defines(rw, value))
            && ends.iter().all(|end| end.operands(rw)[index] == value)
    };
    let forwarded = ends.first()?.operands(rw).iter().enumerate().filter(is_forwarded);
    let pairs = forwarded.map(|(index, &value)| (op.results(rw)[index], value)).collect();
    replace_carried(rw, op, pairs)
}
