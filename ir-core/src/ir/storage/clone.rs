//! Copies ops and regions.

use rustc_hash::FxHashMap;

use super::Ir;
use crate::ir::op::OpState;
use crate::ir::storage::{Block, Op, Region, Value};
use crate::stack;

/// What values and blocks stand for in a copy. Cloning adds to it.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    /// A mapping in which everything stands for itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets `new` stand for `old`.
    pub fn insert(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// Lets each of `new` stand for the value at its place in `old`.
    pub fn insert_all(&mut self, old: &[Value], new: &[Value]) {
        self.values.extend(old.iter().copied().zip(new.iter().copied()));
    }

    /// Lets the block `new` stand for `old`.
    pub fn insert_block(&mut self, old: Block, new: Block) {
        self.blocks.insert(old, new);
    }

    /// What stands for `value`: itself, unless it was mapped.
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// What stands for `block`: itself, unless it was mapped.
    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

pub(super) struct Cloner<'a> {
    ir: &'a mut Ir,
    mapping: &'a mut Mapping,
    /// Each op with its copy.
    copies: smallvec::SmallVec<[(Op, Op); 1]>,
}

impl<'a> Cloner<'a> {
    pub fn run<R>(
        ir: &'a mut Ir,
        mapping: &'a mut Mapping,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let mut cloner = Self { ir, mapping, copies: Default::default() };
        let result = work(&mut cloner);
        // A use may come before its definition in the text, and so before its copy.
        for &(old, new) in &cloner.copies {
            for index in 0..old.operands(cloner.ir).len() {
                let value = cloner.mapping.value(old.operands(cloner.ir)[index]);
                new.set_operand(cloner.ir, index, value);
            }
        }
        result
    }

    pub fn op(&mut self, op: Op, block: Block, next: Option<Op>) -> Op {
        let mut state = OpState::like(op, self.ir);
        state.operands.iter_mut().for_each(|value| *value = self.mapping.value(*value));
        state.successors.iter_mut().for_each(|block| *block = self.mapping.block(*block));
        // The copy is linked last, because it may go into the op itself.
        let copy = self.ir.create_op(block.arena, &state, op.location(self.ir));
        self.mapping.insert_all(op.results(self.ir), copy.results(self.ir));
        self.copies.push((op, copy));
        for index in 0..state.new_regions {
            let (from, to) = (op.regions(self.ir)[index], copy.regions(self.ir)[index]);
            stack::grow(|| self.region(from, to, None));
        }
        self.ir.link_op(copy, block, next);
        copy
    }

    pub fn region(&mut self, from: Region, to: Region, next: Option<Block>) {
        let blocks: Vec<Block> = from.blocks(self.ir).collect();
        for &block in &blocks {
            let copy = self.ir.create_block(to, next);
            self.mapping.insert_block(block, copy);
            for old in block.arguments(self.ir).to_vec() {
                let new = copy.add_argument(self.ir, old.ty(self.ir), old.location(self.ir));
                self.mapping.insert(old, new);
            }
        }
        for block in blocks {
            let (copy, mut cursor) = (self.mapping.block(block), block.first_op(self.ir));
            while let Some(op) = cursor {
                self.op(op, copy, None);
                cursor = op.next(self.ir);
            }
        }
    }
}
