//! Lends isolated ops to threads.
//!
//! Each worker is an [`Ir`] that owns the arenas of one op for a while, and reads all others through
//! a frozen outer `Ir`. The op itself lives in the frozen part, so the worker has a copy of its
//! attributes. They are written back, and deferred edits are run, in the order of the ops.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Ir;
use super::arena::Arena;
use super::id::ArenaKey;
use crate::context::lock;
use crate::op::Slots;
use crate::{DictionaryAttr, Op, Region};

type Edit = Box<dyn FnOnce(&mut Ir) + Send + Sync>;

struct Frozen {
    ir: Ir,
    /// Whether each lent region had no block.
    was_empty: FxHashMap<Region, bool>,
}

pub(super) struct Anchor {
    op: Op,
    pub slots: Slots,
    pub attrs: Option<DictionaryAttr>,
}

pub(super) struct Loan {
    outer: Arc<Frozen>,
    anchor: Anchor,
    deferred: Vec<Edit>,
}

impl Ir {
    /// Runs `work` on each of `ops` on the context's threads, and returns the results in order.
    ///
    /// The ops must be distinct and isolated from above, and none may be in another. `work` may
    /// change what is in its op, and the op's attributes. It may read the ops around it, as they were
    /// before this call, but not look into the other `ops`. For anything else it can
    /// [`defer`](Self::defer).
    pub fn for_each_isolated<R: Send>(
        &mut self,
        ops: &[Op],
        work: impl Fn(Op, &mut Ir) -> R + Sync,
    ) -> Vec<R> {
        let regions = ops.iter().flat_map(|op| op.regions(self));
        let was_empty = regions.map(|&region| (region, region.is_empty(self))).collect();
        let lend = |&op: &Op| {
            assert!(op.def(self).layout().is_isolated, "`{}` is not isolated", op.name(self));
            let regions = op.regions(self).to_vec();
            (op, self.take_arenas(regions))
        };
        let items: Vec<_> = ops.iter().map(lend).collect();

        let frozen = Arc::new(Frozen { ir: std::mem::replace(self, self.worker()), was_empty });
        // A worker's table of arenas is as long as ours, so it is made once for each thread.
        let idle = Mutex::new(Vec::new());
        let done = self.context.parallel_map(items, |(op, arenas)| {
            let mut worker = lock(&idle).pop().unwrap_or_else(|| frozen.ir.worker());
            let (slots, attrs) = (op.slots(&frozen.ir).into(), op.discardable(&frozen.ir));
            let anchor = Anchor { op, slots, attrs };
            worker.loan = Some(Box::new(Loan { outer: frozen.clone(), anchor, deferred: vec![] }));
            arenas.into_iter().for_each(|arena| worker.put_arena(arena));
            let result = work(op, &mut worker);
            let arenas = worker.take_arenas(op.regions(&frozen.ir).to_vec());
            let loan = worker.loan.take().expect("a worker keeps its loan");
            lock(&idle).push(worker);
            (result, arenas, loan.anchor, loan.deferred)
        });
        *self = Arc::into_inner(frozen).expect("all loans have ended").ir;

        let (mut results, mut edits) = (Vec::with_capacity(done.len()), Vec::new());
        for (result, arenas, Anchor { op, slots, attrs }, deferred) in done {
            arenas.into_iter().for_each(|arena| self.put_arena(arena));
            if (op.slots(self), op.discardable(self)) != (&slots[..], attrs) {
                op.change_attrs(self, |old_slots, old_attrs| {
                    old_slots.copy_from_slice(&slots);
                    *old_attrs = attrs;
                });
            }
            results.push(result);
            edits.extend(deferred);
        }
        edits.into_iter().for_each(|edit| edit(self));
        results
    }

    /// Runs `edit` where the ops around this one can be changed: at once, or after
    /// [`for_each_isolated`](Self::for_each_isolated) if this is one of its workers.
    pub fn defer(&mut self, edit: impl FnOnce(&mut Ir) + Send + Sync + 'static) {
        match &mut self.loan {
            Some(loan) => loan.deferred.push(Box::new(edit)),
            None => edit(self),
        }
    }

    fn worker(&self) -> Self {
        Self::without_arenas(&self.context, self.root, self.last_key.clone())
    }

    /// Takes out the arenas of these isolated regions, and of those in them.
    #[expect(clippy::vec_box, reason = "the boxes move between tables")]
    fn take_arenas(&mut self, mut regions: Vec<Region>) -> Vec<Box<Arena>> {
        let mut arenas = Vec::new();
        while let Some(region) = regions.pop() {
            let slot = self.arenas.get_mut(region.arena.index());
            // The regions of erased ops are still listed, but their arenas are gone.
            let Some(arena) = slot.and_then(Option::take) else { continue };
            let inner = arena.extras.iter().flat_map(|extra| &extra.regions);
            regions.extend(inner.filter(|inner| inner.arena != arena.key));
            arenas.push(arena);
        }
        arenas
    }

    #[cold]
    pub(super) fn outer_arena(&self, key: ArenaKey) -> Option<&Arena> {
        self.loan.as_ref()?.outer.ir.try_arena(key)
    }

    pub(super) fn was_empty_when_lent(&self, region: Region) -> Option<bool> {
        let outer = &self.loan.as_ref().filter(|_| self.own_arena(region.arena).is_none())?.outer;
        outer.was_empty.get(&region).copied().or_else(|| outer.ir.was_empty_when_lent(region))
    }

    /// The current attributes of `op`, if it is lent to this worker or to one around it.
    #[inline]
    pub(super) fn anchor(&self, op: Op) -> Option<&Anchor> {
        let mut loan = self.loan.as_deref()?;
        while loan.anchor.op != op {
            loan = loan.outer.ir.loan.as_deref()?;
        }
        Some(&loan.anchor)
    }

    pub(super) fn anchor_mut(&mut self, op: Op) -> Option<&mut Anchor> {
        self.loan.as_mut().map(|loan| &mut loan.anchor).filter(|anchor| anchor.op == op)
    }
}
