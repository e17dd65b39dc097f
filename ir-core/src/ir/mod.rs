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
mod block;
mod clone;
mod edit;
mod equivalence;
mod id;
mod journal;
mod op;
mod order;
mod parallel;
mod region;
mod rewriter;
mod scope;
mod side_table;
mod symbols;
mod value;
mod walk;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use self::arena::Arena;
pub use self::block::BlockOps;
pub use self::clone::Mapping;
use self::id::ArenaKey;
pub use self::id::{Block, Id, Op, Region, Value};
pub use self::journal::Change;
pub use self::rewriter::{InsertPoint, Rewriter};
pub use self::side_table::SideTable;
pub use self::value::{Definition, Use};
pub use self::walk::Walk;
use crate::{BuildOp, Context, Location, Module};

/// A tree of ops under one root, and the storage of all that is in it.
pub struct Ir {
    context: Context,
    root: Op,
    /// By arena index. A worker has only the arenas that it was lent.
    arenas: Vec<Option<Box<Arena>>>,
    /// The last arena key that this IR or one of its workers gave out.
    last_key: Arc<AtomicU32>,
    journal: journal::Journal,
    loan: Option<Box<parallel::Loan>>,
}

impl Ir {
    /// An empty module.
    pub fn new(context: &Context) -> Self {
        let first = ArenaKey::first_of_new_ir();
        let mut ir =
            Self::without_arenas(context, Op::new(first, 0), Arc::new(first.bits().into()));
        ir.put_arena(Box::new(Arena::new(first)));
        let module = Module::build().into_state(&ir);
        ir.root = ir.create_op(first, &module, Location::UNKNOWN);
        ir.create_block(ir.root.regions(&ir)[0], None);
        ir
    }

    fn without_arenas(context: &Context, root: Op, last_key: Arc<AtomicU32>) -> Self {
        let journal = journal::Journal::default();
        Self { context: context.clone(), root, arenas: Vec::new(), last_key, journal, loan: None }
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

    #[inline]
    fn own_arena(&self, key: ArenaKey) -> Option<&Arena> {
        self.arenas.get(key.index())?.as_deref().filter(|arena| arena.key == key)
    }

    #[inline]
    fn try_arena(&self, key: ArenaKey) -> Option<&Arena> {
        self.own_arena(key).or_else(|| self.outer_arena(key))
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
        match self.arenas.get_mut(key.index()) {
            Some(Some(arena)) if arena.key == key => arena,
            _ => out_of_reach(),
        }
    }

    fn create_arena(&mut self) -> ArenaKey {
        let key = ArenaKey::after(self.last_key.fetch_add(1, Relaxed));
        self.put_arena(Box::new(Arena::new(key)));
        key
    }

    fn put_arena(&mut self, arena: Box<Arena>) {
        let index = arena.key.index();
        if self.arenas.len() <= index {
            self.arenas.resize_with(index + 1, || None);
        }
        self.arenas[index] = Some(arena);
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
