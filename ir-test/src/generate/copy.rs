//! Takes an op of an example into a random program.

use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::Generator;
use super::catalog::is_movable;

impl Generator<'_> {
    /// Copies `op` from `source`. Often the ops that it depends on come along, as they are what a
    /// pattern looks for.
    pub(super) fn copy(&mut self, op: Op, source: &Ir) -> Option<()> {
        self.copy_with_inputs(op, source, &mut FxHashMap::default(), 3)
    }

    fn copy_with_inputs(
        &mut self,
        op: Op,
        source: &Ir,
        values: &mut FxHashMap<Value, Value>,
        depth: usize,
    ) -> Option<()> {
        for input in op.operands(source).iter().copied().chain(op.captured_values(source)) {
            if values.contains_key(&input) {
                continue;
            }
            match input.defining_op(source).filter(|&it| is_movable(it, source)) {
                Some(definer) if depth > 0 && self.rng.u8(..4) > 0 => {
                    self.copy_with_inputs(definer, source, values, depth - 1)?;
                }
                _ => drop(values.insert(input, self.value(input.ty(source)))),
            }
        }
        copy_op(op, source, &mut self.rewriter(), values, &FxHashMap::default())
    }
}

/// `None` if a value is used before its definition.
fn copy_op(
    op: Op,
    source: &Ir,
    rw: &mut Rewriter<'_>,
    values: &mut FxHashMap<Value, Value>,
    blocks: &FxHashMap<Block, Block>,
) -> Option<()> {
    let operands = op.operands(source).iter().map(|it| values.get(it).copied());
    let state = OpState::like(op, source).operands(operands.collect::<Option<Vec<_>>>()?);
    let new = rw.create(state.successors(op.successors(source).iter().map(|it| blocks[it])));
    values.extend(op.results(source).iter().copied().zip(new.results(rw).iter().copied()));
    for (region, new) in op.regions(source).iter().zip(new.regions(rw).to_vec()) {
        let mut blocks = FxHashMap::default();
        for block in region.blocks(source) {
            let new = rw.add_block(new, &block.argument_types(source).collect::<Vec<_>>());
            values.extend(
                block.arguments(source).iter().copied().zip(new.arguments(rw).iter().copied()),
            );
            blocks.insert(block, new);
        }
        for block in region.blocks(source) {
            let mut rw = rw.at(InsertPoint::End(blocks[&block]));
            block.ops(source).try_for_each(|op| copy_op(op, source, &mut rw, values, &blocks))?;
        }
    }
    Some(())
}
