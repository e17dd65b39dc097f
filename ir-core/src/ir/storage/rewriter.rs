//! Creates, replaces, erases, moves and clones ops and blocks.

use std::ops::{Deref, DerefMut};

use super::Ir;
use super::arena::ERASED;
use super::clone::Cloner;
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::op::{AsOp, BuildOp, OpClass, OpState};
use crate::ir::storage::{Block, Change, Definition, Mapping, Op, Region, Use, Value};

/// A place in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    /// Just before the op; or, once that is erased, where it was.
    Before(Op),
    /// At the end of the block.
    End(Block),
}

impl InsertPoint {
    /// Just after `op`.
    pub fn after(ir: &Ir, op: impl AsOp) -> Self {
        match (op.op().next(ir), op.op().parent_block(ir)) {
            (Some(next), _) => Self::Before(next),
            (None, Some(block)) => Self::End(block),
            (None, None) => Self::Before(op.op()),
        }
    }

    /// At the start of `block`.
    pub fn start(ir: &Ir, block: Block) -> Self {
        block.first_op(ir).map_or(Self::End(block), Self::Before)
    }

    /// The first place where `value` can be used.
    pub fn after_definition(ir: &Ir, value: Value) -> Self {
        match value.definition(ir) {
            Definition::Result(op, _) => Self::after(ir, op),
            Definition::Argument(block, _) => Self::start(ir, block),
        }
    }

    /// Before the terminator of `block`, or at its end if it has none.
    pub fn before_terminator(ir: &Ir, block: Block) -> Self {
        block.terminator(ir).map_or(Self::End(block), Self::Before)
    }

    /// The block, and the op that follows.
    #[inline]
    fn resolve(self, ir: &Ir) -> (Block, Option<Op>) {
        let mut op = match self {
            Self::End(block) => return (block, None),
            Self::Before(op) => op,
        };
        loop {
            let data = &ir.arena(op.arena).ops[op.index as usize];
            let block = data.block.get().expect("no op can stand beside the root");
            match data.next.get() {
                _ if data.order != ERASED => return (Block::new(op.arena, block), Some(op)),
                Some(next) => op.index = next,
                None => return (Block::new(op.arena, block), None),
            }
        }
    }
}

/// An [`Ir`], to which it derefs, with a place and a location for new ops.
///
/// What moves into another isolated op is cloned there and gets new ids, so the methods that move
/// something return it.
pub struct Rewriter<'a> {
    ir: &'a mut Ir,
    point: InsertPoint,
    location: Location,
}

impl Deref for Rewriter<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Rewriter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}

/// An [`Ir`], or something that derefs to one, such as a [`Rewriter`]. A setter takes this and not
/// `&mut Ir`, so that its argument may read the IR: `op.set_lhs(rw, other.lhs(rw))`.
#[diagnostic::on_unimplemented(message = "expected an `Ir` or a rewriter, found `{Self}`")]
pub trait AsIr {
    /// The IR.
    fn as_ir(&mut self) -> &mut Ir;
}

impl AsIr for Ir {
    #[inline]
    fn as_ir(&mut self) -> &mut Ir {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: DerefMut<Target: AsIr>> AsIr for T {
    #[inline]
    fn as_ir(&mut self) -> &mut Ir {
        (**self).as_ir()
    }
}

/// Where new ops go.
impl<'a> Rewriter<'a> {
    /// A rewriter whose new ops go to `point` and have `location`.
    pub fn new(ir: &'a mut Ir, point: InsertPoint, location: Location) -> Self {
        Self { ir, point, location }
    }

    /// A rewriter whose new ops go before `op` and have its location.
    #[inline]
    pub fn before(ir: &'a mut Ir, op: impl AsOp) -> Self {
        let location = op.op().location(ir);
        Self::new(ir, InsertPoint::Before(op.op()), location)
    }

    /// A rewriter whose new ops go after `op` and have its location.
    pub fn after(ir: &'a mut Ir, op: impl AsOp) -> Self {
        let (point, location) = (InsertPoint::after(ir, op.op()), op.op().location(ir));
        Self::new(ir, point, location)
    }

    /// A rewriter whose new ops go to the end of `block` and have the location of its op.
    pub fn at_end(ir: &'a mut Ir, block: Block) -> Self {
        let location = block.parent_op(ir).map_or(Location::UNKNOWN, |op| op.location(ir));
        Self::new(ir, InsertPoint::End(block), location)
    }

    /// A rewriter for another place, with the same location. This one stays where it is.
    pub fn at(&mut self, point: InsertPoint) -> Rewriter<'_> {
        Rewriter::new(self.ir, point, self.location)
    }

    /// Where new ops go.
    pub fn point(&self) -> InsertPoint {
        self.point
    }

    /// Sets where new ops go.
    pub fn set_point(&mut self, point: InsertPoint) {
        self.point = point;
    }

    /// The block that new ops go to.
    pub fn block(&self) -> Block {
        self.point.resolve(self.ir).0
    }

    /// The location of new ops and block arguments.
    pub fn location(&self) -> Location {
        self.location
    }

    /// Sets the location of new ops and block arguments.
    pub fn set_location(&mut self, location: Location) {
        self.location = location;
    }
}

/// Ops.
impl Rewriter<'_> {
    /// Creates an op: `rw.create(AddI::build(a, b))`. Its regions have no blocks yet, unless it
    /// is declared with `on_build`.
    #[inline]
    pub fn create<B: BuildOp>(&mut self, op: B) -> B::Handle {
        B::Handle::wrap(self.create_op(op))
    }

    /// Creates an op and returns its first result.
    #[inline]
    pub fn value(&mut self, op: impl BuildOp) -> Value {
        *self.create_op(op).results(self.ir).first().expect("`value` needs an op with a result")
    }

    #[inline]
    pub(crate) fn create_op<B: BuildOp>(&mut self, op: B) -> Op {
        self.insert(&op.into_state(self.ir), B::RUNS_ON_BUILD)
    }

    fn insert(&mut self, state: &OpState, runs_on_build: bool) -> Op {
        let (block, next) = self.point.resolve(self.ir);
        let op = self.ir.insert_op(state, self.location, block, next);
        if runs_on_build
            && let Some(on_build) = state.def.decl.on_build
            && let Err(error) = on_build(op, self.ir)
        {
            self.context().emit(op.blame(self.ir, error));
        }
        op
    }

    /// Creates a copy of `op`, whose operands go through `mapping`, and maps the values that `op`
    /// defines to their copies.
    pub fn clone_op(&mut self, op: impl AsOp, mapping: &mut Mapping) -> Op {
        let (block, next) = self.point.resolve(self.ir);
        Cloner::run(self.ir, mapping, |cloner| cloner.op(op.op(), block, next))
    }

    /// Makes all uses of `old` use `new`. In a conversion, a cast keeps the type that they see.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        let new = self.ir.substitute(old, new);
        self.ir.replace_uses(old, new);
    }

    /// Makes the uses of `old` that `pick` picks use `new`.
    pub fn replace_uses_if(&mut self, old: Value, new: Value, pick: impl Fn(Use, &Ir) -> bool) {
        let uses: Vec<Use> = old.uses(self.ir).filter(|&it| pick(it, self.ir)).collect();
        let new = self.ir.substitute(old, new);
        uses.into_iter().for_each(|it| it.set(self.ir, new));
    }

    /// Replaces the results of `op` with `values`, and erases it.
    pub fn replace(&mut self, op: impl AsOp, values: impl AsRef<[Value]>) {
        let (op, values) = (op.op(), values.as_ref());
        let count = op.results(self.ir).len();
        assert_eq!(values.len(), count, "`{}` needs one value for each result", op.name(self.ir));
        self.ir.journal.record(Change::Replaced(op));
        for (index, &value) in values.iter().enumerate() {
            self.replace_uses(op.results(self.ir)[index], value);
        }
        self.ir.erase_op(op);
    }

    /// Creates `new`, and replaces `op` with its results.
    pub fn replace_with<B: BuildOp>(&mut self, op: impl AsOp, new: B) -> B::Handle {
        let new = self.create_op(new);
        self.replace(op, smallvec::SmallVec::<[Value; 4]>::from(new.results(self.ir)));
        B::Handle::wrap(new)
    }

    /// Erases `op` and all that is in it. The verifier reports uses of its results that remain.
    pub fn erase(&mut self, op: impl AsOp) {
        self.ir.erase_op(op.op());
    }

    /// Moves `op` to `point`.
    pub fn move_op(&mut self, op: impl AsOp, point: InsertPoint) -> Op {
        let (op, (block, next)) = (op.op(), point.resolve(self.ir));
        if block.arena != op.arena {
            let copy = self.at(point).clone_op(op, &mut Mapping::new());
            self.replace(op, Vec::from(copy.results(self.ir)));
            return copy;
        }
        if next != Some(op) {
            if self.point == InsertPoint::Before(op) {
                self.point = InsertPoint::after(self.ir, op);
            }
            self.ir.unlink_op(op);
            self.ir.link_op(op, block, next);
        }
        op
    }
}

/// Blocks and regions.
impl Rewriter<'_> {
    /// Adds a block with arguments of these types to the end of `region`.
    pub fn add_block(&mut self, region: Region, types: &[Type]) -> Block {
        let block = self.ir.create_block(region, None);
        for &ty in types {
            block.add_argument(self.ir, ty, self.location);
        }
        block
    }

    /// Adds a block to `region`, and calls `fill` with a rewriter in it and with its arguments.
    pub fn build_block<R>(
        &mut self,
        region: Region,
        types: &[Type],
        fill: impl FnOnce(&mut Rewriter<'_>, &[Value]) -> R,
    ) -> R {
        let block = self.add_block(region, types);
        let arguments = block.arguments(self.ir).to_vec();
        fill(&mut self.at(InsertPoint::End(block)), &arguments)
    }

    /// Erases `block` and all that is in it.
    pub fn erase_block(&mut self, block: Block) {
        self.ir.erase_block(block);
    }

    /// Erases the blocks of `region`.
    pub fn clear_region(&mut self, region: Region) {
        self.ir.clear_region(region);
    }

    /// Moves the ops from `point` on into a new block, which follows theirs.
    pub fn split_block(&mut self, point: InsertPoint) -> Block {
        let (block, mut cursor) = point.resolve(self.ir);
        let region = block.parent_region(self.ir).expect("a block is in a region");
        let new = self.ir.create_block(region, block.next(self.ir));
        while let Some(op) = cursor {
            cursor = op.next(self.ir);
            self.ir.unlink_op(op);
            self.ir.link_op(op, new, None);
        }
        new
    }

    /// Moves the ops of `block` to `point`, with `arguments` in place of its own, and erases it.
    /// At the end of another block, this merges the two.
    pub fn inline_block(&mut self, block: Block, point: InsertPoint, arguments: &[Value]) {
        let old = block.arguments(self.ir).to_vec();
        assert_eq!(old.len(), arguments.len(), "the block needs one value for each argument");
        let (target, next) = point.resolve(self.ir);
        if target.arena == block.arena {
            old.iter().zip(arguments).for_each(|(&old, &new)| self.replace_uses(old, new));
            while let Some(op) = block.first_op(self.ir) {
                self.ir.unlink_op(op);
                self.ir.link_op(op, target, next);
            }
        } else {
            let (mut mapping, ops) = (Mapping::new(), block.ops(self.ir).collect::<Vec<_>>());
            mapping.insert_all(&old, arguments);
            Cloner::run(self.ir, &mut mapping, |cloner| {
                ops.into_iter().for_each(|op| _ = cloner.op(op, target, next));
            });
        }
        self.ir.erase_block(block);
    }

    /// Replaces `op` with the ops of `region`, which has at most one block, and its results with the
    /// operands of that block's terminator.
    pub fn replace_with_region(&mut self, op: impl AsOp, region: Region, arguments: &[Value]) {
        let (op, mut results) = (op.op(), Vec::new());
        if let Some(block) = region.entry(self.ir) {
            self.inline_block(block, InsertPoint::Before(op), arguments);
            let end = op.prev(self.ir).expect("the block has a terminator");
            results.extend_from_slice(end.operands(self.ir));
            self.erase(end);
        }
        self.replace(op, results);
    }

    /// Moves `block` into `region`, before `next` or else to the end.
    ///
    /// # Panics
    /// If that is in another isolated op.
    pub fn move_block(&mut self, block: Block, region: Region, next: Option<Block>) {
        assert!(block.arena == region.arena, "one block cannot leave its isolated op");
        if next != Some(block) {
            self.ir.unlink_block(block);
            self.ir.link_block(block, region, next);
        }
    }

    /// Moves the blocks of `from` into `to`, before `next` or else to the end, and returns the
    /// first. Two isolated ops exchange their regions if `to` is empty, so that the ops keep their
    /// ids: ask the op for its region again afterwards.
    pub fn move_blocks(&mut self, from: Region, to: Region, next: Option<Block>) -> Option<Block> {
        let entry = from.entry(self.ir)?;
        if from.arena == to.arena {
            for block in from.blocks(self.ir).collect::<Vec<_>>() {
                self.move_block(block, to, next);
            }
        } else if from.is_isolated() && to.is_isolated() && to.is_empty(self.ir) {
            self.ir.exchange_regions(from, to);
        } else {
            let copy = self.clone_blocks(from, to, next, &mut Mapping::new());
            self.ir.clear_region(from);
            return copy;
        }
        Some(entry)
    }

    /// Copies the blocks of `from` into `to`, before `next` or else to the end, and returns the first.
    pub fn clone_blocks(
        &mut self,
        from: Region,
        to: Region,
        next: Option<Block>,
        mapping: &mut Mapping,
    ) -> Option<Block> {
        let entry = from.entry(self.ir)?;
        Cloner::run(self.ir, mapping, |cloner| cloner.region(from, to, next));
        Some(mapping.block(entry))
    }
}
