//! What the machine works out once for each block: how each op is run, and which tensors die at it.

use super::lifetimes::{LastUses, Lifetimes};
use super::{Evaluate, Execute};
use crate::data::attrs::Attr;
use crate::ir::control::CallLike;
use crate::ir::storage::{Block, Ir, Op};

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
    pub last_uses: LastUses,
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
                [] if op.layout(ir).is_terminator => Self::Exit,
                [] if op.symbol_name(ir).is_some() && op.results(ir).is_empty() => Self::Nothing,
                _ => Self::Unknown,
            }
        }
    }
}

pub(super) fn steps(block: Block, ir: &Ir, lifetimes: &mut Lifetimes) -> Vec<Step> {
    lifetimes.add(block, ir);
    let step = |op: Op| Step {
        op,
        action: Action::of(op, ir),
        last_uses: lifetimes.last_uses.get(&op).cloned().unwrap_or_default(),
        restores_stack: op.restores_stack(ir),
    };
    block.ops(ir).map(step).collect()
}
