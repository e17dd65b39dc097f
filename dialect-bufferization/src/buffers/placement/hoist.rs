//! `--buffer-hoisting` and `--buffer-loop-hoisting`.

use ir_core::prelude::*;

use super::reach::{Around, Level, Levels, Movable, for_each_movable};

/// Moves each allocation up to a block that dominates all that its buffer may become.
///
/// It never leaves a loop. A buffer that is freed or returned stays, as it would otherwise leak.
#[pass]
pub struct BufferHoisting;

impl Pass for BufferHoisting {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        for_each_movable(op, ir, |it, levels, ir| {
            if it.op.is::<dialect_memref::Alloc>(ir)
                && it.frees.is_empty()
                && let Some(point) = common_dominator(&it, levels, ir)
            {
                Rewriter::before(ir, it.op).move_op(it.op, point);
            }
        })
    }
}

fn common_dominator(it: &Movable, levels: &Levels, ir: &Ir) -> Option<InsertPoint> {
    let goal = std::cmp::max_by_key(it.reach, it.bound.unwrap_or(it.reach), |it| it.rank());
    let (mut level, mut point): (Level, _) = (it.level, None);
    while goal.rank() < level.rank() && !level.is_on_cycle {
        if level.block.is_entry(ir) {
            let Around::Choice(op, outer) = levels.around(level, ir) else { break };
            (level, point) = (outer, Some(InsertPoint::Before(op)));
            continue;
        }
        level = if goal.depth == level.depth { goal } else { levels.entry(level, ir) };
        if !level.is_on_cycle {
            point = level.block.last_op(ir).map(InsertPoint::Before);
        }
    }
    point
}

/// Moves allocations out of the loops around them, and their frees behind those.
///
/// A buffer stays if an iteration hands it on, or if iterations may run at the same time.
#[pass]
pub struct BufferLoopHoisting;

impl Pass for BufferLoopHoisting {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        for_each_movable(op, ir, |it, levels, ir| {
            let (mut level, mut outermost) = (it.level, None);
            while level.block.is_entry(ir)
                && it.is_private_to(level.depth)
                && let Around::Loop(op, outer) = levels.around(level, ir)
            {
                (level, outermost) = (outer, Some(op));
            }
            // However it was freed in an iteration, it is dead after the last.
            let Some(outermost) = outermost else { return };
            let after = InsertPoint::after(ir, outermost);
            let mut rw = Rewriter::before(ir, outermost);
            rw.move_op(it.op, InsertPoint::Before(outermost));
            if let [first, others @ ..] = &it.frees[..] {
                others.iter().for_each(|&free| rw.erase(free));
                rw.move_op(*first, after);
            }
        })
    }
}
