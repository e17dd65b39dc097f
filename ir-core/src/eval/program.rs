//! What the machine works out once for each block: how each op is run, and which tensors die at it.
//!
//! A tensor is dropped after its last use, and handed to that op outright where it can be. An op
//! that updates a tensor then finds nothing else that can see it, and needs no copy.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Evaluate, Execute};
use crate::data::attrs::Attr;
use crate::ir::control::CallLike;
use crate::ir::storage::{Block, Ir, Op, Value};

pub(super) enum Action {
    Execute(Box<dyn Execute>),
    Evaluate(Box<dyn Evaluate>),
    Constant(Attr),
    Call(Box<dyn CallLike>),
    /// It goes to its one successor.
    Branch,
    /// It ends its region, and hands its operands to the op around it.
    Exit,
    /// It only defines a symbol.
    Nothing,
    Unknown,
}

pub(super) struct Step {
    pub op: Op,
    pub action: Action,
    /// The tensors and vectors of this block that are not used after this op.
    pub dying: SmallVec<[Value; 2]>,
    /// Those of them that it uses just once, as an operand.
    pub owned: SmallVec<[Value; 2]>,
    pub restores_stack: bool,
}

impl Action {
    fn of(op: Op, ir: &Ir) -> Self {
        if let Some(model) = op.interface::<dyn Execute>(ir) {
            Self::Execute(model)
        } else if let Some(model) = op.interface::<dyn Evaluate>(ir) {
            Self::Evaluate(model)
        } else if let Some(attr) = op.constant(ir) {
            Self::Constant(attr)
        } else if let Some(model) = op.interface::<dyn CallLike>(ir) {
            Self::Call(model)
        } else {
            match op.successors(ir) {
                [_] => Self::Branch,
                [] if op.def(ir).layout().is_terminator => Self::Exit,
                [] if op.symbol_name(ir).is_some() && op.results(ir).is_empty() => Self::Nothing,
                _ => Self::Unknown,
            }
        }
    }
}

pub(super) fn steps(block: Block, ir: &Ir) -> Vec<Step> {
    let step = |op: Op| Step {
        op,
        action: Action::of(op, ir),
        dying: SmallVec::new(),
        owned: SmallVec::new(),
        restores_stack: op.restores_stack(ir),
    };
    let mut steps: Vec<Step> = block.ops(ir).map(step).collect();
    let positions: FxHashMap<Op, usize> = block.ops(ir).zip(0..).collect();
    let defined = block.arguments(ir).iter().chain(block.ops(ir).flat_map(|op| op.results(ir)));
    for &value in defined.filter(|value| value.ty(ir).is_tensor() || value.ty(ir).is_vector()) {
        let users =
            value.users(ir).map(|user| Some((positions[&block.ancestor_of(ir, user)?], user)));
        // A use in another block may come at any time.
        let Some(users) = users.collect::<Option<Vec<_>>>() else { continue };
        let Some(last) = users.iter().map(|&(position, _)| position).max() else { continue };
        let step = &mut steps[last];
        step.dying.push(value);
        if users.iter().filter(|&&(position, _)| position == last).map(|it| it.1).eq([step.op]) {
            step.owned.push(value);
        }
    }
    steps
}
