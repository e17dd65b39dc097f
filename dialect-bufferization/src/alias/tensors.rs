//! Which buffer a tensor would be in if every write were in place.

use ir_core::bufferize::Origin;
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use super::source::is_parallel;

/// How many values one question looks at. Past that, the answer is "unknown".
const MOST_STEPS: usize = 256;

/// The bufferization models of the ops of one function.
#[derive(Default)]
pub(crate) struct Models {
    /// The ops that stay on tensors because a filter says so.
    pub excluded: FxHashSet<Op>,
}

impl Models {
    pub fn allows(&self, op: Op) -> bool {
        !self.excluded.contains(&op)
    }

    /// The model of `op`, unless it is excluded.
    pub fn model(&self, op: Op, ir: &Ir) -> Result<Option<Box<dyn Bufferizable>>> {
        if self.allows(op) { <dyn Bufferizable>::of(op, ir) } else { Ok(None) }
    }

    /// The edges of `op`, if its regions run one at a time and need no model.
    pub fn region_branch(&self, op: Op, ir: &Ir) -> Option<Box<dyn RegionBranch>> {
        let edges = op.interface::<dyn RegionBranch>(ir)?;
        let has_tensors = op.result_types(ir).chain(op.operand_types(ir)).any(Type::is_tensor);
        let needs_model =
            has_tensors && (!self.allows(op) || op.implements::<dyn Bufferizable>(ir));
        (!needs_model && !is_parallel(op, ir)).then_some(edges)
    }

    /// Where `tensor` is stored, with the model that says so.
    pub fn origin(
        &self,
        tensor: Value,
        ir: &Ir,
    ) -> Result<Option<(Box<dyn Bufferizable>, Origin)>> {
        let Definition::Result(op, index) = tensor.definition(ir) else { return Ok(None) };
        if !tensor.ty(ir).is_tensor() {
            return Ok(None);
        }
        Ok(self.model(op, ir)?.map(|model| {
            let origin = model.origin(ir, index);
            (model, origin)
        }))
    }

    /// The origin of the tensor that `tensor` is, or is a view of; `None` if that is unknown.
    pub fn root(&self, mut tensor: Value, ir: &Ir) -> Result<Option<Origin>> {
        for _ in 0..MOST_STEPS {
            match self.origin(tensor, ir)? {
                Some((model, Origin::View(source, _))) => tensor = model.op().operands(ir)[source],
                found => return Ok(found.map(|it| it.1)),
            }
        }
        Ok(None)
    }

    /// Like [`root`](Self::root), but it also looks through updates in place.
    pub fn buffer_origin(&self, mut tensor: Value, ir: &Ir) -> Result<Option<Origin>> {
        for _ in 0..MOST_STEPS {
            match self.origin(tensor, ir)? {
                Some((model, Origin::View(source, _) | Origin::InPlace(source))) => {
                    tensor = model.op().operands(ir)[source]
                }
                found => return Ok(found.map(|it| it.1)),
            }
        }
        Ok(None)
    }

    /// The uses of `tensor` and of its views; `None` if it may also be reached in another way.
    pub fn uses_through_views(&self, tensor: Value, ir: &Ir) -> Result<Option<Vec<Use>>> {
        let (mut uses, mut worklist) = (Vec::new(), vec![tensor]);
        while let Some(tensor) = worklist.pop() {
            for at in tensor.uses(ir) {
                if uses.len() == MOST_STEPS || self.model(at.op, ir)?.is_none() {
                    return Ok(None);
                }
                uses.push(at);
                for &result in at.op.results(ir) {
                    match self.origin(result, ir)? {
                        Some((_, Origin::View(source, _))) if source == at.index => {
                            worklist.push(result)
                        }
                        Some((_, Origin::OneOf(_))) => return Ok(None),
                        None if super::may_hold_address(result.ty(ir)) => return Ok(None),
                        _ => {}
                    }
                }
            }
        }
        Ok(Some(uses))
    }

    /// The operands that flow into `phi`, an argument of a region or a result of `branch`.
    pub fn incoming(branch: &dyn RegionBranch, phi: Value, ir: &Ir) -> Vec<Use> {
        let op = branch.op();
        let mut incoming = Vec::new();
        for from in std::iter::once(op).chain(op.exits(ir)) {
            for edge in branch.edges(ir, from) {
                if let Some(slot) = edge.inputs(ir, op).iter().position(|&it| it == phi) {
                    incoming.push(Use { op: from, index: edge.first_operand + slot });
                }
            }
        }
        incoming
    }

    /// The operands of `branch` that its result `tensor` may be an update of, and whether it is
    /// always an update of one of them.
    pub fn initial_values(
        &self,
        branch: &dyn RegionBranch,
        tensor: Value,
        ir: &Ir,
    ) -> Result<(Vec<Use>, bool)> {
        let (outer, mut seen) = (branch.op(), FxHashSet::default());
        let (mut initial, mut is_complete, mut worklist) = (Vec::new(), true, vec![tensor]);
        while let Some(tensor) = worklist.pop() {
            if seen.len() == MOST_STEPS {
                return Ok((initial, false));
            } else if !seen.insert(tensor) {
                continue;
            }
            let owner = match tensor.definition(ir) {
                Definition::Result(op, _) => Some(op),
                Definition::Argument(block, _) if block.is_entry(ir) => block.parent_op(ir),
                Definition::Argument(..) => None,
            };
            let Some(owner) = owner.filter(|&op| outer.contains(ir, op)) else {
                is_complete = false;
                continue;
            };
            if let Some(branch) = self.region_branch(owner, ir) {
                let incoming = Self::incoming(&*branch, tensor, ir);
                is_complete &= !incoming.is_empty();
                for at in incoming {
                    if at.op != outer {
                        worklist.push(at.value(ir));
                    } else if !initial.contains(&at) {
                        initial.push(at);
                    }
                }
            } else if let Some((_, Origin::InPlace(dest))) = self.origin(tensor, ir)? {
                worklist.push(owner.operands(ir)[dest]);
            } else {
                is_complete = false;
            }
        }
        Ok((initial, is_complete))
    }
}
