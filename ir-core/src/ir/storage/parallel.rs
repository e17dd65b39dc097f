//! Lends isolated ops to threads, so that a pass can change several functions at once.
//!
//! Each isolated region has an arena of its own, and no value crosses its border. So a thread that
//! owns the arenas of `@f` can change all of its body without a lock, and cannot name a value of `@g`.
//!
//! A worker is an [`Ir`] that owns the arenas of one op for a while, and reads all others through a
//! frozen outer `Ir`. The op itself lives in the frozen part, so the worker has a copy of its
//! attributes. They are written back, and deferred edits are run, in the order of the ops. No
//! worker sees another's changes, so the result does not depend on the number of threads.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Ir;
use super::arena::Arena;
use crate::data::attrs::DictionaryAttr;
use crate::ir::op::{OpState, Slots};
use crate::ir::storage::{Block, Op, Region};

type Edit = Box<dyn FnOnce(&mut Ir) + Send + Sync>;

/// The lending `Ir`, without the lent arenas, which all workers read.
struct Frozen {
    ir: Ir,
    /// The lent regions that had no block.
    empty: FxHashSet<Region>,
}

/// The op that a worker is about, with the worker's copy of its attributes.
pub(super) struct Anchor {
    op: Op,
    pub slots: Slots,
    pub attrs: Option<DictionaryAttr>,
}

/// What makes an `Ir` a worker.
pub(super) struct Loan {
    outer: Arc<Frozen>,
    anchor: Anchor,
    deferred: Vec<Edit>,
}

impl Loan {
    #[inline]
    pub fn lender(&self) -> &Ir {
        &self.outer.ir
    }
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
        debug_assert_eq!(FxHashSet::from_iter(ops).len(), ops.len(), "an op is lent twice");
        let regions = ops.iter().flat_map(|op| op.regions(self));
        let empty = regions.copied().filter(|region| region.is_empty(self)).collect();
        let lend = |&op: &Op| {
            assert!(op.layout(self).is_isolated, "`{}` is not isolated", op.name(self));
            (op, self.take_arenas(op.regions(self).into()))
        };
        let items: Vec<_> = ops.iter().map(lend).collect();

        let frozen = Arc::new(Frozen { ir: std::mem::replace(self, self.worker()), empty });
        // A worker's table of arenas may get as long as ours, so it is made once for each thread.
        let new_worker = || frozen.ir.worker();
        let done = self.context.parallel_map_with(items, new_worker, |worker, (op, arenas)| {
            let (slots, attrs) = (op.slots(&frozen.ir).into(), op.discardable(&frozen.ir));
            let anchor = Anchor { op, slots, attrs };
            worker.loan = Some(Loan { outer: frozen.clone(), anchor, deferred: Vec::new() });
            arenas.into_iter().for_each(|arena| worker.put_arena(arena));
            let result = work(op, worker);
            let arenas = worker.take_arenas(op.regions(&frozen.ir).into());
            let loan = worker.loan.take().expect("a worker keeps its loan");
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

    /// An empty module from which this IR can [`adopt`](Self::adopt) ops.
    pub(crate) fn sibling(&self) -> Self {
        let mut sibling = self.worker();
        let key = sibling.create_arena();
        sibling.create_root(key);
        sibling
    }

    /// Puts `op`, which [stands alone](Op::stands_alone) in a sibling, at the end of `block`.
    pub(crate) fn adopt(&mut self, sibling: &mut Self, op: Op, block: Block) {
        let mut state = OpState::like(op, sibling).regions(0);
        state.regions = op.regions(sibling).into();
        let arenas = sibling.take_arenas(op.regions(sibling).into());
        arenas.into_iter().for_each(|arena| self.put_arena(arena));
        self.insert_op(&state, op.location(sibling), block, None);
    }

    fn worker(&self) -> Self {
        Self::without_arenas(&self.context, self.root, self.last_key.clone())
    }

    /// Takes out the arenas of these isolated regions, and of those in them.
    fn take_arenas(&mut self, mut regions: SmallVec<[Region; 2]>) -> SmallVec<[Box<Arena>; 2]> {
        let mut arenas = SmallVec::new();
        while let Some(region) = regions.pop() {
            // The regions of erased ops are still listed, but their arenas are gone.
            let Some(arena) = self.arenas.take(region.arena) else { continue };
            regions.extend(arena.isolated_regions());
            arenas.push(arena);
        }
        arenas
    }

    /// Whether `region`, which another worker has, had no block when it was lent.
    pub(super) fn was_empty_when_lent(&self, region: Region) -> bool {
        let outer = self.loan.as_ref().map(|loan| &loan.outer);
        outer.is_some_and(|it| it.empty.contains(&region) || it.ir.was_empty_when_lent(region))
    }

    /// The current attributes of `op`, if it is lent to this worker or to one around it.
    #[inline]
    pub(super) fn anchor(&self, op: Op) -> Option<&Anchor> {
        let mut loan = self.loan.as_ref()?;
        while loan.anchor.op != op {
            loan = loan.outer.ir.loan.as_ref()?;
        }
        Some(&loan.anchor)
    }

    pub(super) fn anchor_mut(&mut self, op: Op) -> Option<&mut Anchor> {
        self.memos.revision += 1;
        self.loan.as_mut().map(|loan| &mut loan.anchor).filter(|anchor| anchor.op == op)
    }
}
