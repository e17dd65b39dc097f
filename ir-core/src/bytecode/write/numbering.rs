//! Numbers what is in an isolated region, and finds the values whose uses are not in the usual order,
//! which is from the last in the file to the first.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::ir::storage::{Block, Ir, Op, Region, SideTable, Value};
use crate::stack;

#[derive(Default)]
pub(super) struct Numbering {
    /// A region takes the next run of numbers for its own values, and gives them back at its end.
    pub values: SideTable<Value, Option<u32>>,
    /// Each block's index in its region, and how many ops it has.
    pub blocks: SideTable<Block, (u32, u32)>,
    /// How many blocks and values each region has.
    pub regions: SideTable<Region, (u32, u32)>,
    /// For each use in the usual order, where it stands.
    pub orders: FxHashMap<Value, Vec<u32>>,
}

/// The fewest ops that are worth handing to a thread.
const LEAST_SHARE: usize = 256;

impl Numbering {
    pub fn of(region: Region, ir: &Ir) -> Self {
        let mut walk = Walk {
            ir,
            numbering: Self::default(),
            ops: SideTable::default(),
            next_op: 0,
            shared: Vec::new(),
        };
        walk.region(region, 0);
        for value in walk.shared {
            let keys = || value.uses(ir).map(|it| Reverse((walk.ops[it.op], it.index)));
            if !keys().is_sorted() {
                let mut places: Vec<_> = keys().zip(0..).collect();
                places.sort_unstable();
                walk.numbering.orders.insert(value, places.into_iter().map(|it| it.1).collect());
            }
        }
        walk.numbering
    }

    /// Those of the large functions in `root`, from the context's threads.
    pub fn of_functions(root: Op, ir: &Ir) -> FxHashMap<Region, Self> {
        let ops = root.regions(ir).iter().flat_map(|region| region.ops(ir));
        let large = ops.filter(|op| op.weight(ir) >= LEAST_SHARE);
        let regions = large.flat_map(|op| op.regions(ir)).copied().collect();
        ir.context().parallel_map(regions, |it| (it, Self::of(it, ir))).into_iter().collect()
    }
}

struct Walk<'a> {
    ir: &'a Ir,
    numbering: Numbering,
    /// The order in which the ops are written.
    ops: SideTable<Op, u32>,
    next_op: u32,
    /// The values that have several uses.
    shared: Vec<Value>,
}

impl Walk<'_> {
    fn region(&mut self, region: Region, first: u32) {
        let (ir, mut next, mut blocks) = (self.ir, first, 0);
        for block in region.blocks(ir) {
            let mut ops = 0;
            self.values(block.arguments(ir), &mut next);
            for op in block.ops(ir) {
                self.values(op.results(ir), &mut next);
                ops += 1;
            }
            self.numbering.blocks[block] = (blocks, ops);
            blocks += 1;
        }
        self.numbering.regions[region] = (blocks, next - first);
        for block in region.blocks(ir) {
            for op in block.ops(ir) {
                self.ops[op] = self.next_op;
                self.next_op += 1;
                for &inner in op.regions(ir).iter().filter(|_| !op.layout(ir).is_isolated) {
                    stack::grow(|| self.region(inner, next));
                }
            }
        }
    }

    #[inline(always)]
    fn values(&mut self, values: &[Value], next: &mut u32) {
        for &value in values {
            self.numbering.values[value] = Some(*next);
            *next += 1;
            if value.has_several_uses(self.ir) {
                self.shared.push(value);
            }
        }
    }
}
