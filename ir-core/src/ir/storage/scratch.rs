//! Lets a parser fill one function after another in the same memory.
//!
//! A pool that grows is copied again and again, and leaves behind blocks that have been touched, and
//! so count as memory in use. Instead each function is read into pools that are large already, and
//! then moved to pools of its own.

use super::arena::Arena;
use super::{Ir, Region};

/// The pools that are at hand.
#[derive(Default)]
pub(crate) struct Scratch(Option<Box<Arena>>);

/// Calls `$action` with each of the larger pools of two arenas.
macro_rules! pairs {
    ($action:ident, $own:expr, $spare:expr) => {
        pairs!($action, $own, $spare; ops extras op_regions operands links slots values value_ids arguments blocks regions)
    };
    ($action:ident, $own:expr, $spare:expr; $($pool:ident)*) => {
        $($action(&mut $own.$pool, &mut $spare.$pool);)*
    };
}

impl Scratch {
    /// Has the arena of `region`, if it has one, use the spare pools.
    pub fn lend(&mut self, ir: &mut Ir, region: Region) {
        if let Some(spare) = self.0.as_deref_mut().filter(|_| region.is_isolated()) {
            let arena = ir.arena_mut(region.arena);
            pairs!(move_into_spare, arena, spare);
        }
    }

    /// Takes the pools of `region`, which is complete, as the spare ones.
    pub fn reclaim(&mut self, ir: &mut Ir, region: Region) {
        if region.is_isolated() {
            let spare = self.0.get_or_insert_with(|| Box::new(Arena::new(region.arena)));
            let arena = ir.arena_mut(region.arena);
            pairs!(move_out, arena, spare);
        }
    }
}

fn move_into_spare<T>(pool: &mut Vec<T>, spare: &mut Vec<T>) {
    spare.append(pool);
    *pool = std::mem::take(spare);
}

fn move_out<T>(pool: &mut Vec<T>, spare: &mut Vec<T>) {
    let capacity = match size_of_val(&pool[..]) {
        ..0x2000 => pool.len(),
        // Whole pages of room cost nothing until a pass uses them.
        0x2000..0x10_0000 => pool.len() * 5 / 2,
        // A copy would double what a huge function takes.
        _ => return,
    };
    let mut own = Vec::with_capacity(capacity);
    own.append(pool);
    *spare = std::mem::replace(pool, own);
}
