//! The IR: ops, values, blocks and regions, as `Copy` ids into the arenas that an [`Ir`] owns.
//!
//! Each region of an op that is isolated from above is an arena of its own, so that threads can be
//! handed one function each. Invariants:
//!
//! - A slot is never reused. An id of something erased, or of another `Ir`, panics when it is used.
//! - Use lists link only within an arena. An operand from another arena is stored but not listed;
//!   such IR breaks isolation, and the verifier says so.
//! - The ops of a block have rising order numbers, so "comes before" is one comparison.

mod arena;
pub(crate) mod attempt;
mod block;
mod clone;
mod edit;
mod equivalence;
mod id;
mod journal;
mod memo;
mod op;
mod order;
mod parallel;
mod region;
mod rewriter;
mod scope;
mod scratch;
mod side_table;
mod symbols;
mod table;
mod value;
mod view;
mod walk;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use self::arena::Arena;
pub use self::block::BlockOps;
pub use self::clone::Mapping;
use self::id::ArenaKey;
pub use self::id::{Block, Id, Op, Region, Value};
pub use self::journal::Change;
pub use self::rewriter::{AsIr, InsertPoint, Rewriter};
pub(crate) use self::scratch::Scratch;
pub use self::side_table::SideTable;
pub use self::value::{Definition, Use};
pub(crate) use self::view::{OpView, Reach};
pub use self::walk::Walk;
use crate::data::location::Location;
use crate::ir::builtin::Module;
use crate::ir::context::Context;
use crate::ir::op::BuildOp;

/// A tree of ops under one root, and the storage of all that is in it.
pub struct Ir {
    context: Context,
    root: Op,
    /// A worker has only the arenas that it was lent.
    arenas: table::ArenaTable,
    /// The last arena key that this IR or one of its workers gave out.
    last_key: Arc<AtomicU32>,
    journal: journal::Journal,
    pub(crate) attempt: attempt::Attempt,
    memos: memo::Memos,
    loan: Option<parallel::Loan>,
}

impl Ir {
    /// An empty module.
    pub fn new(context: &Context) -> Self {
        let first = ArenaKey::first_of_new_ir();
        let mut ir =
            Self::without_arenas(context, Op::new(first, 0), Arc::new(first.bits().into()));
        ir.put_arena(Box::new(Arena::new(first)));
        ir.create_root(first);
        ir
    }

    fn create_root(&mut self, key: ArenaKey) {
        let module = Module::build().into_state(self);
        self.root = self.create_op(key, &module, Location::UNKNOWN);
        self.create_block(self.root.regions(self)[0], None);
    }

    fn without_arenas(context: &Context, root: Op, last_key: Arc<AtomicU32>) -> Self {
        let (arenas, journal, attempt, memos) = Default::default();
        Self {
            context: context.clone(),
            root,
            arenas,
            last_key,
            journal,
            attempt,
            memos,
            loan: None,
        }
    }

    /// The context that this IR's dialects are loaded in.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The outermost op, usually a [`Module`].
    pub fn root(&self) -> Op {
        self.root
    }

    /// Makes `op` the root. What was around it is no longer reachable.
    pub(crate) fn set_root(&mut self, op: Op) {
        self.unlink_op(op);
        self.root = op;
    }

    /// Every accessor starts here. It calls nothing that returns, so they need save no registers.
    #[inline]
    fn try_arena(&self, key: ArenaKey) -> Option<&Arena> {
        let mut ir = self;
        loop {
            if let Some(arena) = ir.arenas.get(key) {
                return Some(arena);
            }
            std::hint::cold_path();
            ir = ir.loan.as_ref()?.lender();
        }
    }

    #[inline]
    #[track_caller]
    fn arena(&self, key: ArenaKey) -> &Arena {
        match self.try_arena(key) {
            Some(arena) => arena,
            None => out_of_reach(),
        }
    }

    #[inline]
    #[track_caller]
    fn arena_mut(&mut self, key: ArenaKey) -> &mut Arena {
        self.memos.revision += 1;
        match self.arenas.get_mut(key) {
            Some(arena) => arena,
            None => out_of_reach(),
        }
    }

    /// Whether this many more isolated regions can be created, with room to spare for other threads.
    #[cfg(feature = "bytecode")]
    pub(crate) fn has_room_for_isolated(&self, count: u64) -> bool {
        let created = u64::from(self.last_key.load(Relaxed) & id::INDEX_MASK);
        created.saturating_add(count) < u64::from(id::INDEX_MASK / 2)
    }

    fn create_arena(&mut self) -> ArenaKey {
        let key = ArenaKey::after(self.last_key.fetch_add(1, Relaxed));
        self.put_arena(Box::new(Arena::new(key)));
        key
    }

    fn put_arena(&mut self, arena: Box<Arena>) {
        self.memos.revision += 1;
        self.arenas.put(arena);
    }
}

#[cold]
#[track_caller]
fn out_of_reach() -> ! {
    panic!(
        "this id belongs to an erased function, to another `Ir`, or to a part of the IR that this \
         thread may not touch: work on one isolated op may only read the ops around it"
    )
}
