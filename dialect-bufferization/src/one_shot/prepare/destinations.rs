//! Carries destinations backwards: an op whose result is going to be inserted somewhere is given
//! that very place to write to.
//!
//! Only an operand whose contents do not matter is replaced. If the place turns out to be in use,
//! the analysis gives the op a new buffer, and nothing is lost.

use ir_core::bufferize::{Access, Insertion, Origin, View};
use ir_core::prelude::*;

use super::erase_unused;
use super::producers::{is_repeatable, overwrites};
use crate::one_shot::scope::{Unit, anchor};

/// Bounds on searches, which keep the whole linear.
const MOST_HOISTED: usize = 32;
const MOST_EARLIER_VERSIONS: usize = 64;
const MOST_CROSSED: usize = 256;

/// The operands that may be replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Starts {
    EmptyOnly,
    AnyOverwrite,
}

/// `ops` has the unit's insertions in order, perhaps among other ops.
pub(super) fn pass_backwards(ops: &[Op], unit: &Unit, ir: &mut Ir, starts: Starts) -> Result {
    let mut search = Search { unit, starts, claimed: SideTable::default() };
    let mut replaced = Vec::new();
    // The outermost destination comes last, and must be passed on first.
    for &op in ops.iter().rev() {
        let Some(model) = unit.model(op, ir)? else { continue };
        let Some(insertion) = model.insertion(ir) else { continue };
        let Some(start) = search.start(op, &insertion, ir)? else { continue };
        let Some((dest, hoisted)) = search.reach(op, &insertion, start.op, ir)? else { continue };
        let mut rw = Rewriter::before(ir, start.op);
        hoisted.into_iter().for_each(|op| _ = rw.move_op(op, InsertPoint::Before(start.op)));
        let (old, Some(target)) = (start.value(&rw), model.extract_target(&mut rw, dest)) else {
            continue;
        };
        if target.ty(&rw) == old.ty(&rw) {
            start.set(&mut rw, target);
        }
        replaced.extend([old, target]);
    }
    erase_unused(&mut Rewriter::before(ir, unit.op), replaced);
    Ok(())
}

struct Search<'a> {
    unit: &'a Unit,
    starts: Starts,
    /// The tensors that already have a destination.
    claimed: SideTable<Value, bool>,
}

impl Search<'_> {
    fn origin(&self, value: Value, ir: &Ir) -> Result<Option<(Box<dyn Bufferizable>, Origin)>> {
        let Definition::Result(op, index) = value.definition(ir) else { return Ok(None) };
        let model = if value.ty(ir).is_tensor() { self.unit.model(op, ir)? } else { None };
        Ok(model.map(|model| {
            let origin = model.origin(ir, index);
            (model, origin)
        }))
    }

    /// The operand in whose buffer `value` is computed, and whether it is overwritten.
    fn previous(&self, value: Value, ir: &Ir) -> Result<Option<(Use, bool)>> {
        let Definition::Result(op, index) = value.definition(ir) else { return Ok(None) };
        if let Some(branch) = self.unit.region_branch(op, ir) {
            let edge = branch.edges(ir, op).into_iter().find(|edge| edge.target.is_none());
            let operand =
                edge.and_then(|it| Some(it.first_operand + index.checked_sub(it.first_input)?));
            return Ok(operand
                .filter(|&it| it < op.operands(ir).len())
                .map(|index| (Use { op, index }, false)));
        }
        Ok(match self.origin(value, ir)? {
            Some((model, Origin::InPlace(index)))
                if !model.insertion(ir).is_some_and(|it| it.is_pinned) =>
            {
                Some((Use { op, index }, overwrites(model.access(ir, index))))
            }
            _ => None,
        })
    }

    /// The operand that starts the chain of updates whose end is inserted, unless that chain is
    /// already in its place.
    fn start(&mut self, op: Op, insertion: &Insertion, ir: &Ir) -> Result<Option<Use>> {
        let (block, dest) = (anchor(op, ir).parent_block(ir), op.operands(ir)[insertion.dest]);
        let mut value = op.operands(ir)[insertion.source];
        let (mut overwritten, mut first) = (None, None);
        while !self.claimed[value] && value != dest && value.parent_block(ir) == block {
            let Some((operand, is_overwritten)) = self.previous(value, ir)? else { break };
            // Such a tensor would be left in memory that the program goes on to use.
            if dest.ty(ir).is_memref() && value.single_use(ir).is_none() && overwritten.is_none() {
                return Ok(None);
            }
            self.claimed[value] = true;
            overwritten = overwritten.or(is_overwritten.then_some(operand));
            (first, value) = (Some(operand), operand.value(ir));
        }
        let is_empty = |origin: Option<(_, Origin)>| matches!(origin, Some((_, Origin::Empty)));
        let (is_settled, starts_empty) = match self.origin(value, ir)? {
            Some((model, Origin::View(source, view))) => {
                let source = model.op().operands(ir)[source];
                let is_target =
                    source == dest && insertion.slice.clone().map(View::Slice) == Some(view);
                (is_target, is_empty(self.origin(source, ir)?))
            }
            // The program chose that buffer itself.
            Some((_, Origin::Uninitialized)) => (true, false),
            origin => (value == dest && insertion.slice.is_none(), is_empty(origin)),
        };
        let overwritten = overwritten.filter(|_| self.starts == Starts::AnyOverwrite);
        Ok(overwritten.or(first.filter(|_| starts_empty)).filter(|_| !is_settled))
    }

    /// A version of the destination that can be had before `start`, and the ops to move there first.
    fn reach(
        &self,
        op: Op,
        insertion: &Insertion,
        start: Op,
        ir: &Ir,
    ) -> Result<Option<(Value, Vec<Op>)>> {
        let mut hoisted = Vec::new();
        for (index, &operand) in op.operands(ir).iter().enumerate() {
            if index != insertion.source
                && index != insertion.dest
                && !self.hoist(operand, start, ir, &mut hoisted, 0)?
            {
                return Ok(None);
            }
        }
        let mut dest = op.operands(ir)[insertion.dest];
        if dest.ty(ir).is_memref() && !leaves_memory_alone(start, op, ir) {
            return Ok(None);
        }
        for _ in 0..MOST_EARLIER_VERSIONS {
            let (before, origin) = (hoisted.len(), self.origin(dest, ir)?);
            if origin.as_ref().is_some_and(|(model, _)| model.memory_space(ir).is_some()) {
                break;
            }
            if self.hoist(dest, start, ir, &mut hoisted, 0)? {
                return Ok(Some((dest, hoisted)));
            }
            hoisted.truncate(before);
            // Another part of the destination is inserted in between.
            match origin {
                Some((model, Origin::InPlace(earlier)))
                    if model.insertion(ir).is_some_and(|it| it.slice.is_some()) =>
                {
                    dest = model.op().operands(ir)[earlier];
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// Whether `value` is defined before `start` once the ops that this adds to `hoisted` are.
    fn hoist(
        &self,
        value: Value,
        start: Op,
        ir: &Ir,
        hoisted: &mut Vec<Op>,
        depth: usize,
    ) -> Result<bool> {
        let late = value.defining_op(ir).filter(|&op| op == start || start.is_before(ir, op));
        let Some(op) = late.filter(|op| !hoisted.contains(op)) else { return Ok(true) };
        let is_movable = match self.origin(value, ir)? {
            Some((_, Origin::Empty | Origin::View(..) | Origin::Constant)) => op.is_effect_free(ir),
            Some((_, Origin::Buffer { is_restrict: true, .. })) => {
                leaves_memory_alone(start, op, ir)
            }
            Some((model, _)) => is_repeatable(&*model, ir),
            None => {
                (op.has_trait::<Pure>(ir) && op.is_effect_free(ir))
                    || self.asks_for_shape(op, ir)?
            }
        };
        if op == start || !is_movable || hoisted.len() + depth >= MOST_HOISTED {
            return Ok(false);
        }
        // What its regions use from outside is as much an input as its operands are.
        let is_outer =
            |value: &Value| !op.regions(ir).iter().any(|region| region.defines(ir, *value));
        let inputs: Vec<Value> =
            op.walk(ir).flat_map(|op| op.operands(ir)).copied().filter(is_outer).collect();
        for input in inputs {
            if !self.hoist(input, start, ir, hoisted, depth + 1)? {
                return Ok(false);
            }
        }
        hoisted.push(op);
        Ok(true)
    }

    fn asks_for_shape(&self, op: Op, ir: &Ir) -> Result<bool> {
        let is_query =
            op.operand_types(ir).next().is_some_and(Type::is_tensor) && op.is_effect_free(ir);
        Ok(is_query
            && self.unit.model(op, ir)?.is_some_and(|it| it.access(ir, 0) == Access::SHAPE_ONLY))
    }
}

/// Whether no op from `first` up to `end` touches memory, so that none notices an early write.
fn leaves_memory_alone(first: Op, end: Op, ir: &Ir) -> bool {
    let mut ops = std::iter::successors(Some(first), |op| op.next(ir)).take(MOST_CROSSED);
    ops.find(|&op| op == end || !op.is_effect_free(ir)) == Some(end)
}
