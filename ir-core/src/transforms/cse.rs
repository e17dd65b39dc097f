//! Common subexpression elimination, in one walk with one table.
//!
//! Blocks are visited down the dominator tree, so an op whose block has been left can never stand in
//! for a later one. Such entries are overwritten when they are met, and never searched for.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashTable;
use ir_macros::pass;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::data::diagnostic::Result;
use crate::ir::op::EffectKind;
use crate::ir::storage::{Block, Ir, Op, Region, Rewriter, SideTable, Value};
use crate::ir::verify::Dominance;
use crate::pass::{Pass, PassState};
use crate::stack;

/// Replaces each op with an equal one that has run before it, and removes dead ops.
#[pass(title = "CSE")]
pub struct Cse;

impl Pass for Cse {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let (merged, erased) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let changed = op.for_each_scope(ir, &|scope, ir| {
            let mut walk = Walk::default();
            walk.regions(scope, ir);
            merged.fetch_add(walk.merged, Relaxed);
            erased.fetch_add(walk.erased, Relaxed);
            Ok(walk.merged + walk.erased > 0)
        })?;
        state.count("num-cse'd", "Ops that an equal one replaced", merged.into_inner());
        state.count("num-dce'd", "Dead ops that were erased", erased.into_inner());
        state.preserve_all_unless(changed);
        Ok(())
    }
}

/// The most that an op, with those in it, does to memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Impact {
    None,
    Reads,
    Allocates,
    Writes,
}

struct Known {
    hash: u64,
    op: Op,
    /// For an op that reads: the stretch without writes that it is in.
    stretch: Option<u32>,
}

/// The ops that a later one may be replaced with.
#[derive(Default)]
struct Candidates {
    table: HashTable<Known>,
    /// By its shallow hash, the first op with regions. It enters the table only when a second comes,
    /// which spares most ops the hash of their regions.
    waiting: FxHashMap<u64, Option<Known>>,
}

impl Candidates {
    fn insert(&mut self, new: Known) {
        self.table.insert_unique(new.hash, new, |known| known.hash);
    }

    /// Completes the shallow hash of `new`, unless it is the first to have that and is left waiting.
    fn deepen(&mut self, new: Known, ir: &Ir) -> Option<Known> {
        let deep = |it: Known| Known { hash: it.hash ^ it.op.regions_hash(ir), ..it };
        let first = match self.waiting.entry(new.hash) {
            Entry::Occupied(mut entry) => entry.insert(None),
            Entry::Vacant(entry) => {
                entry.insert(Some(new));
                return None;
            }
        };
        if let Some(first) = first.filter(|it| !it.op.is_erased(ir)) {
            self.insert(deep(first));
        }
        Some(deep(new))
    }
}

#[derive(Default)]
struct Walk {
    known: Candidates,
    /// The blocks that dominate the current one, in its region and those around it.
    is_open: SideTable<Block, bool>,
    /// The ops that were found to have no equal, so that their results gain no uses.
    is_unique: SideTable<Op, bool>,
    dominance: Dominance,
    stretches: u32,
    merged: usize,
    erased: usize,
}

impl Walk {
    fn regions(&mut self, op: Op, ir: &mut Ir) -> Impact {
        let mut impact = Impact::None;
        for index in 0..op.regions(ir).len() {
            impact = impact.max(self.region(op.regions(ir)[index], ir));
        }
        impact
    }

    fn region(&mut self, region: Region, ir: &mut Ir) -> Impact {
        if let Some(block) = region.single_block(ir) {
            self.is_open[block] = true;
            let impact = self.block(block, ir);
            self.is_open[block] = false;
            return impact;
        }
        let mut children: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
        for block in region.blocks(ir).skip(1) {
            if let Some(parent) = self.dominance.immediate_dominator(ir, block) {
                children.entry(parent).or_default().push(block);
            }
        }
        let mut impact = Impact::None;
        let mut pending = SmallVec::<[Block; 2]>::from_iter(region.entry(ir));
        while let Some(&block) = pending.last() {
            self.is_open[block] ^= true;
            if self.is_open[block] {
                impact = impact.max(self.block(block, ir));
                pending.extend(children.remove(&block).into_iter().flatten().rev());
            } else {
                pending.pop();
            }
        }
        impact
    }

    fn block(&mut self, block: Block, ir: &mut Ir) -> Impact {
        let (mut most, mut stretch) = (Impact::None, self.new_stretch());
        let mut cursor = block.first_op(ir);
        while let Some(op) = cursor {
            cursor = op.next(ir);
            if op.is_dead(ir) {
                Rewriter::before(ir, op).erase(op);
                self.erased += 1;
                continue;
            }
            let impact = self.enter(op, ir);
            most = most.max(impact);
            match impact {
                Impact::None => self.merge(op, None, ir),
                Impact::Reads => self.merge(op, Some(stretch), ir),
                Impact::Allocates => {}
                Impact::Writes => stretch = self.new_stretch(),
            }
        }
        most
    }

    fn new_stretch(&mut self) -> u32 {
        self.stretches += 1;
        self.stretches
    }

    /// Simplifies the regions of `op`.
    fn enter(&mut self, op: Op, ir: &mut Ir) -> Impact {
        let inner = if op.regions(ir).is_empty() {
            Impact::None
        } else if op.layout(ir).is_isolated {
            // It had a walk of its own.
            Impact::Writes
        } else if op.may_be_isolated(ir) {
            let outer = std::mem::take(&mut self.known);
            stack::grow(|| self.regions(op, ir));
            self.known = outer;
            Impact::Writes
        } else {
            stack::grow(|| self.regions(op, ir))
        };
        if op.claims_no_effect(ir) {
            return Impact::None;
        }
        let Some(effects) = op.own_effects(ir) else { return Impact::Writes };
        let impacts = effects.iter().map(|effect| match effect.kind {
            EffectKind::Read => Impact::Reads,
            EffectKind::Allocate => Impact::Allocates,
            EffectKind::Write | EffectKind::Free => Impact::Writes,
        });
        impacts.fold(inner, Impact::max)
    }

    fn merge(&mut self, op: Op, stretch: Option<u32>, ir: &mut Ir) {
        if op.results(ir).is_empty() || op.def(ir).may_be_terminator() {
            return;
        }
        // An equal op would have the same operands.
        let is_its_own = |value: &Value| {
            !value.has_several_uses(ir) && value.defining_op(ir).is_none_or(|op| self.is_unique[op])
        };
        if op.operands(ir).iter().any(is_its_own) {
            self.is_unique[op] = true;
            return;
        }
        let anchor = |op: Op| if op.is_bound_to_parent(ir) { op.parent_region(ir) } else { None };
        let hash = op.shallow_hash(ir) ^ FxBuildHasher.hash_one(anchor(op));
        let new = Known { hash, op, stretch };
        let new = if op.regions(ir).is_empty() { Some(new) } else { self.known.deepen(new, ir) };
        let Some(new) = new else { return };
        let is_equal = |old: &Known| {
            old.hash == new.hash
                && !old.op.is_erased(ir)
                && old.op.is_equivalent(ir, op)
                && anchor(old.op) == anchor(op)
        };
        match self.known.table.find_mut(new.hash, is_equal) {
            None => self.known.insert(new),
            Some(old) => {
                let dominates = old.op.parent_block(ir).is_some_and(|block| self.is_open[block]);
                if dominates && old.stretch == stretch {
                    let values = SmallVec::<[Value; 2]>::from(old.op.results(ir));
                    Rewriter::before(ir, op).replace(op, values);
                    self.merged += 1;
                } else {
                    *old = new;
                }
            }
        }
    }
}
