//! Destination passing: an op whose result is going to be inserted somewhere is given that very place
//! to write to.
//!
//! ```text
//! %e = tensor.empty()                          %e = tensor.extract_slice %t[4] [4] [1]
//! %f = linalg.fill ins(%x) outs(%e)      =>    %f = linalg.fill ins(%x) outs(%e)
//! %r = tensor.insert_slice %f into %t[4]       %r = tensor.insert_slice %f into %t[4]
//! ```
//!
//! This only proposes the place. If it turns out to be in use, the analysis gives the op a new buffer.
//! The tensors keep their values, because an operand is replaced only if its contents do not matter,
//! and only if it is proved to have the size of the inserted tensor.

use ir_core::bufferize::{Access, Insertion, Origin, View};
use ir_core::prelude::*;
use ir_core::stack;

use super::erase_unused;
use super::producers::{is_repeatable, overwrites};
use crate::alias::Models;
use crate::one_shot::scope::{Unit, anchor};

/// Bounds on searches, which keep the whole linear.
const MOST_HOISTED: usize = 32;
const MOST_EARLIER_VERSIONS: usize = 64;
const MOST_CROSSED: usize = 256;

/// The operands that may be replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Replace {
    EmptyOnly,
    AnyOverwritten,
}

/// `ops` has the unit's insertions in order, perhaps among other ops.
pub(super) fn propose(ops: &[Op], unit: &Unit, ir: &mut Ir, replace: Replace) -> Result {
    let mut search = Search { models: &unit.models, replace, is_claimed: SideTable::default() };
    let mut replaced = Vec::new();
    // The outermost destination comes last, and must be passed on first.
    for &op in ops.iter().rev() {
        let Some(model) = unit.models.model(op, ir)? else { continue };
        let Some((insertion, block)) = model.insertion(ir).zip(anchor(op, ir).parent_block(ir))
        else {
            continue;
        };
        let goal = Goal { op, insertion: &insertion, dest: op.operands(ir)[insertion.dest] };
        let starts = search.starts(op.operands(ir)[insertion.source], block, goal, ir)?;
        let Some(first) = starts.first().and_then(|start| block.ancestor_of(ir, start.op)) else {
            continue;
        };
        let Some((dest, hoisted)) = search.dest_before(first, goal, ir)? else { continue };
        let mut rw = Rewriter::before(ir, first);
        hoisted.into_iter().for_each(|op| _ = rw.move_op(op, InsertPoint::Before(first)));
        let Some(target) = model.extract_target(&mut rw, dest) else { continue };
        for start in starts {
            replaced.push(start.value(&rw));
            if target.ty(&rw) == start.value(&rw).ty(&rw) {
                start.set(&mut rw, target);
            }
        }
        replaced.push(target);
    }
    erase_unused(&mut Rewriter::before(ir, unit.op), replaced);
    Ok(())
}

/// The insertion that a search starts from.
#[derive(Clone, Copy)]
struct Goal<'a> {
    op: Op,
    insertion: &'a Insertion,
    dest: Value,
}

/// Where the buffer of a tensor comes from. Each of these operands has the tensor's size.
enum Previous {
    Updated(Use),
    Overwritten(Use),
    /// What each arm of a branch yields.
    Arms(Vec<Use>),
    Unknown,
}

struct Search<'a> {
    models: &'a Models,
    replace: Replace,
    /// The tensors that already have a destination.
    is_claimed: SideTable<Value, bool>,
}

impl Search<'_> {
    fn previous(&self, tensor: Value, ir: &Ir) -> Result<Previous> {
        let Some(op) = tensor.defining_op(ir) else { return Ok(Previous::Unknown) };
        let Some(branch) = self.models.region_branch(op, ir) else {
            return Ok(match self.models.origin(tensor, ir)? {
                Some((model, _)) if model.insertion(ir).is_some_and(|it| it.is_pinned) => {
                    Previous::Unknown
                }
                Some((model, Origin::InPlace(index))) if overwrites(model.access(ir, index)) => {
                    Previous::Overwritten(Use { op, index })
                }
                Some((_, Origin::InPlace(index))) => Previous::Updated(Use { op, index }),
                _ => Previous::Unknown,
            });
        };
        let mut back_edges = op.exits(ir).flat_map(|exit| branch.edges(ir, exit));
        if !back_edges.any(|edge| edge.target.is_some()) {
            let yielded = Models::incoming(&*branch, tensor, ir);
            if yielded.iter().all(|it| it.op != op) {
                return Ok(Previous::Arms(yielded));
            }
        }
        // A loop may yield a tensor of another size than it started with.
        let (initial, is_always_updated) = self.models.initial_values(&*branch, tensor, ir)?;
        Ok(match initial[..] {
            [only] if is_always_updated || tensor.ty(ir).has_static_shape() => {
                Previous::Updated(only)
            }
            _ => Previous::Unknown,
        })
    }

    /// The operands that start the chains of updates which end in `tensor`, a value of `block`: one, or
    /// one in each arm of a branch. There are none if a chain is already in its place.
    fn starts(
        &mut self,
        mut tensor: Value,
        block: Block,
        goal: Goal<'_>,
        ir: &Ir,
    ) -> Result<Vec<Use>> {
        let (mut overwritten, mut first) = (None, None);
        while !self.is_claimed[tensor]
            && tensor != goal.dest
            && tensor.parent_block(ir) == Some(block)
        {
            // With other uses, it would be left in memory that the program goes on to write.
            if goal.dest.ty(ir).is_memref()
                && tensor.single_use(ir).is_none()
                && overwritten.is_none()
            {
                break;
            }
            let operand = match self.previous(tensor, ir)? {
                Previous::Updated(operand) => operand,
                Previous::Overwritten(operand) => {
                    overwritten = overwritten.or(Some(operand));
                    operand
                }
                Previous::Arms(yielded) if overwritten.is_none() => {
                    self.is_claimed[tensor] = true;
                    return stack::grow(|| self.starts_in_arms(&yielded, goal, ir));
                }
                Previous::Arms(_) | Previous::Unknown => break,
            };
            self.is_claimed[tensor] = true;
            (first, tensor) = (Some(operand), operand.value(ir));
        }
        let is_in_place = match self.models.origin(tensor, ir)? {
            Some((model, Origin::View(source, view))) => {
                model.op().operands(ir)[source] == goal.dest
                    && goal.insertion.slice.clone().map(View::Slice) == Some(view)
            }
            // The program chose that buffer itself.
            Some((_, Origin::Uninitialized)) => true,
            _ => tensor == goal.dest && goal.insertion.slice.is_none(),
        };
        let start = match overwritten {
            _ if is_in_place => None,
            Some(_) if self.replace == Replace::AnyOverwritten => overwritten,
            _ if self.models.root(tensor, ir)? == Some(Origin::Empty) => first,
            _ => None,
        };
        Ok(start.into_iter().collect())
    }

    /// If one arm gave its tensor elsewhere, the branch's result might overlap the destination without
    /// being it, which costs a second copy. So each arm must have a start.
    fn starts_in_arms(&mut self, yielded: &[Use], goal: Goal<'_>, ir: &Ir) -> Result<Vec<Use>> {
        let mut all = Vec::new();
        for at in yielded {
            let Some(block) = at.op.parent_block(ir) else { continue };
            match &self.starts(at.value(ir), block, goal, ir)?[..] {
                [] => return Ok(Vec::new()),
                starts => all.extend(starts),
            }
        }
        Ok(all)
    }

    /// A version of the destination that can be had before `start`, and the ops to move there first.
    fn dest_before(&self, start: Op, goal: Goal<'_>, ir: &Ir) -> Result<Option<(Value, Vec<Op>)>> {
        let (Goal { op, insertion, mut dest }, mut hoisted) = (goal, Vec::new());
        for (index, &operand) in op.operands(ir).iter().enumerate() {
            let is_index = index != insertion.source && index != insertion.dest;
            if is_index && !self.hoist(operand, start, ir, &mut hoisted, 0)? {
                return Ok(None);
            }
        }
        let is_memory = match self.models.buffer_origin(dest, ir)? {
            Some(origin) => matches!(origin, Origin::Buffer { .. }),
            None => insertion.is_pinned,
        };
        if is_memory && !self.leaves_memory_alone(start, anchor(op, ir), ir)? {
            return Ok(None);
        }
        for _ in 0..MOST_EARLIER_VERSIONS {
            let (before, origin) = (hoisted.len(), self.models.origin(dest, ir)?);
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
        let is_movable = match self.models.origin(value, ir)? {
            Some((_, Origin::Empty | Origin::View(..) | Origin::Constant)) => op.is_effect_free(ir),
            Some((_, Origin::Buffer { is_restrict: true, .. })) => {
                self.leaves_memory_alone(start, op, ir)?
            }
            Some((model, _)) => is_repeatable(&*model, ir),
            None => {
                let is_total =
                    op.has_trait::<Pure>(ir) || op.regions(ir).is_empty() && op.is_speculatable(ir);
                is_total && op.is_effect_free(ir) || self.asks_for_shape(op, ir)?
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
            && self.models.model(op, ir)?.is_some_and(|it| it.access(ir, 0) == Access::SHAPE_ONLY))
    }

    /// Whether no op from `first` up to `end` would notice a write to memory that comes early.
    fn leaves_memory_alone(&self, first: Op, end: Op, ir: &Ir) -> Result<bool> {
        for op in std::iter::successors(Some(first), |op| op.next(ir)).take(MOST_CROSSED) {
            if op == end {
                return Ok(true);
            } else if op.is_effect_free(ir) {
                continue;
            }
            // A `restrict` tensor is the destination itself, or is in other memory.
            let &[result] = op.results(ir) else { break };
            if !matches!(
                self.models.origin(result, ir)?,
                Some((_, Origin::Buffer { is_restrict: true, .. }))
            ) {
                break;
            }
        }
        Ok(false)
    }
}
