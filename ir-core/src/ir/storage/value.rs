//! Values: their types, definitions and uses.

use super::Ir;
use super::arena::{ARGUMENT, ERASED_VALUE, UNDEFINED, ValueData};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::op::OpClass;
use crate::ir::storage::{Block, Change, Op, Region, Value};

/// What defines a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It is the op's result at this index.
    Result(Op, usize),
    /// It is the block's argument at this index.
    Argument(Block, usize),
}

/// One operand of one op: MLIR's `OpOperand`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Use {
    /// The op that has the operand.
    pub op: Op,
    /// The operand's index among all the op's operands.
    pub index: usize,
}

impl Use {
    /// The value that is used.
    #[inline]
    pub fn value(self, ir: &Ir) -> Value {
        self.op.operands(ir)[self.index]
    }

    /// Uses another value here.
    pub fn set(self, ir: &mut Ir, value: Value) {
        self.op.set_operand(ir, self.index, value);
    }
}

impl Value {
    #[inline]
    #[track_caller]
    fn data(self, ir: &Ir) -> &ValueData {
        ir.arena(self.arena).value(self)
    }

    /// Whether its op or block was erased. Any other use of such a value panics.
    #[inline]
    pub fn is_erased(self, ir: &Ir) -> bool {
        let arena = ir.try_arena(self.arena);
        arena.is_none_or(|arena| arena.values[self.index as usize].owner == ERASED_VALUE)
    }

    /// Its type.
    #[inline]
    #[track_caller]
    pub fn ty(self, ir: &Ir) -> Type {
        self.data(ir).ty
    }

    /// Changes its type, and nothing else.
    pub fn set_type(self, ir: &mut Ir, ty: impl Into<Type>) {
        let (arena, ty) = (ir.arena_mut(self.arena), ty.into());
        if std::mem::replace(&mut arena.value_mut(self).ty, ty) != ty {
            let mut next = arena.value(self).first_use;
            while let Some(&link) = arena.links.get(next.0 as usize) {
                arena.uncheck(link.op);
                next = link.next;
            }
        }
        if let Some(op) = self.defining_op(ir) {
            ir.arena_mut(op.arena).uncheck(op.index);
            ir.journal.record(Change::Modified(op));
        }
    }

    /// What defines it.
    #[inline]
    #[track_caller]
    pub fn definition(self, ir: &Ir) -> Definition {
        let arena = ir.arena(self.arena);
        match arena.value(self).owner {
            op if op < ARGUMENT => {
                let index = self.index - arena.ops[op as usize].results.start;
                Definition::Result(Op::new(self.arena, op), index as usize)
            }
            owner => {
                let argument = &arena.arguments[(owner - ARGUMENT) as usize];
                let block = Block::new(self.arena, argument.block);
                Definition::Argument(block, argument.position as usize)
            }
        }
    }

    /// The op that it is a result of, unless it is a block's argument.
    #[inline]
    #[track_caller]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        let owner = self.data(ir).owner;
        (owner < ARGUMENT).then(|| Op::new(self.arena, owner))
    }

    /// The op that it is a result of, if that is a `T`.
    #[inline]
    pub fn defined_by<T: OpClass>(self, ir: &Ir) -> Option<T> {
        self.defining_op(ir)?.cast(ir)
    }

    /// The block that it is defined in. A result of the root is in none.
    #[inline]
    pub fn parent_block(self, ir: &Ir) -> Option<Block> {
        match self.definition(ir) {
            Definition::Result(op, _) => op.parent_block(ir),
            Definition::Argument(block, _) => Some(block),
        }
    }

    /// The region that it is defined in.
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.parent_block(ir)?.parent_region(ir)
    }

    /// Where its op, or the argument, came from.
    pub fn location(self, ir: &Ir) -> Location {
        let arena = ir.arena(self.arena);
        match arena.value(self).owner {
            UNDEFINED => Location::UNKNOWN,
            op if op < ARGUMENT => arena.ops[op as usize].location,
            owner => arena.arguments[(owner - ARGUMENT) as usize].location,
        }
    }

    /// Sets where its op, or the argument, came from.
    pub fn set_location(self, ir: &mut Ir, location: Location) {
        let arena = ir.arena_mut(self.arena);
        match arena.value(self).owner {
            op if op < ARGUMENT => arena.ops[op as usize].location = location,
            owner => arena.arguments[(owner - ARGUMENT) as usize].location = location,
        }
    }

    /// Its uses, the most recent first.
    #[inline]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Clone {
        let arena = ir.arena(self.arena);
        let first = arena.value(self).first_use.get();
        std::iter::successors(first, |&at| arena.links[at as usize].next.get()).map(move |at| {
            let op = arena.links[at as usize].op;
            let index = at - arena.ops[op as usize].operands.start;
            Use { op: Op::new(self.arena, op), index: index as usize }
        })
    }

    /// The ops that use it, once for each use.
    #[inline]
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        self.uses(ir).map(|it| it.op)
    }

    /// Whether it has a use.
    #[inline]
    pub fn is_used(self, ir: &Ir) -> bool {
        self.data(ir).first_use.get().is_some()
    }

    /// Whether it has more than one use.
    #[inline]
    pub(crate) fn has_several_uses(self, ir: &Ir) -> bool {
        let arena = ir.arena(self.arena);
        let first = arena.value(self).first_use.get();
        first.is_some_and(|at| arena.links[at as usize].next.get().is_some())
    }

    /// Its use, if it has exactly one.
    #[inline]
    pub fn single_use(self, ir: &Ir) -> Option<Use> {
        let mut uses = self.uses(ir);
        uses.next().filter(|_| uses.next().is_none())
    }

    /// The value `count` places after this one among the results of its op.
    #[inline]
    pub(crate) fn sibling(self, count: u32) -> Self {
        Self::new(self.arena, self.index + count)
    }
}

impl Ir {
    pub(crate) fn replace_uses(&mut self, old: Value, new: Value) {
        let first_use = |ir: &Ir| old.uses(ir).next().filter(|_| old != new);
        while let Some(first) = first_use(self) {
            first.set(self, new);
        }
    }

    /// Lists all the `uses` of one value in this order.
    #[cfg(feature = "bytecode")]
    pub(crate) fn order_uses(&mut self, uses: impl DoubleEndedIterator<Item = Use>) {
        for Use { op, index } in uses.rev() {
            let arena = self.arena_mut(op.arena);
            let at = arena.op(op).operands.start + index as u32;
            arena.unlist_use(at);
            arena.list_use(at);
        }
    }

    /// A value that can be used in `block` until [`define`](Self::define) replaces it.
    pub(crate) fn create_undefined(&mut self, block: Block, ty: Type) -> Value {
        self.arena_mut(block.arena).push_value(ty, UNDEFINED)
    }

    pub(crate) fn define(&mut self, undefined: Value, value: Value) {
        self.replace_uses(undefined, value);
        self.arena_mut(undefined.arena).value_mut(undefined).owner = ERASED_VALUE;
    }
}
