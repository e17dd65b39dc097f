//! `cf.cond_br`.

use dialect_arith::{Constant, Select};
use dialect_ub::Unreachable;
use ir_core::Conditional;
use ir_core::prelude::*;

use crate::Cf;
use crate::edge::{Edge, only_entrance, skip_forwarding_blocks};

/// Goes on in one of two blocks.
#[op(
    dialect = Cf,
    name = "cond_br",
    format = "$condition (`weights` `(` $branch_weights^ `)`)? `,` \
              $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,` \
              $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict",
    traits(Pure),
    verify = CondBranch::verify_weights,
    canonicalize(
        take_known_edge,
        skip_forwarding_blocks::<CondBranch>,
        join_edges,
        propagate_condition,
    ),
)]
pub struct CondBranch {
    #[operand]
    condition: I1,
    #[operand(name = "trueDestOperands")]
    true_dest_operands: Vec<AnyType>,
    #[operand(name = "falseDestOperands")]
    false_dest_operands: Vec<AnyType>,
    /// How often each block is taken, relative to the other.
    #[attr]
    branch_weights: Option<Vec<i32>>,
    #[successor(name = "trueDest", operands = true_dest_operands)]
    true_dest: Block,
    #[successor(name = "falseDest", operands = false_dest_operands)]
    false_dest: Block,
}

impl CondBranch {
    fn verify_weights(self, ir: &Ir) -> Result {
        match self.branch_weights(ir).unwrap_or_default() {
            [0, 0] => bail!("`branch_weights` cannot both be zero"),
            [] | [_, _] => Ok(()),
            all => bail!("`branch_weights` must have 2 entries, found {}", all.len()),
        }
    }

    fn edge(self, ir: &Ir, condition: bool) -> Edge {
        Edge::of(ir, *self, usize::from(!condition))
    }
}

#[model]
impl Conditional for CondBranch {}

#[model]
impl Execute for CondBranch {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let holds: bool = machine.get(self.condition(machine.ir()))?;
        machine.branch(usize::from(!holds))
    }
}

/// Takes the edge that a constant chooses, or else the one that does not end in `ub.unreachable`.
#[pattern]
fn take_known_edge(op: CondBranch, rw: &mut Rewriter) -> Option<()> {
    let is_dead_end = |block: Block| block.first_op(rw).is_some_and(|it| it.is::<Unreachable>(rw));
    let condition = match op.condition(rw).constant_of::<bool>(rw) {
        Some(condition) => condition,
        None if is_dead_end(op.true_dest(rw)) => false,
        None if is_dead_end(op.false_dest(rw)) => true,
        None => return None,
    };
    op.edge(rw, condition).take(rw, op)
}

/// Two edges to one block become one. Operands that differ are selected, if the block can then be
/// merged with this one.
#[pattern]
fn join_edges(op: CondBranch, rw: &mut Rewriter) -> Option<()> {
    let block = Some(op.true_dest(rw)).filter(|&block| block == op.false_dest(rw))?;
    let (condition, mut yes, no) = (op.condition(rw), op.edge(rw, true), op.edge(rw, false));
    if yes != no && block.branches(rw).len() > 2 {
        return None;
    }
    for (yes, &no) in yes.operands.iter_mut().zip(&no.operands).filter(|(yes, no)| *yes != *no) {
        *yes = rw.value(Select::build(condition, *yes, no));
    }
    yes.take(rw, op)
}

/// In a block that only one edge leads to, the condition is known.
#[pattern]
fn propagate_condition(op: CondBranch, rw: &mut Rewriter) -> Option<()> {
    let (condition, mut changed) = (op.condition(rw), None);
    for (block, known) in [(op.true_dest(rw), true), (op.false_dest(rw), false)] {
        if only_entrance(rw, block).is_none() {
            continue;
        }
        // One flag may have uses all over a function, so this looks at the block and not at those.
        let users: Vec<Op> =
            block.ops(rw).filter(|user| user.operands(rw).contains(&condition)).collect();
        if users.is_empty() {
            continue;
        }
        let known = rw.value(Constant::bool(known));
        for user in users {
            while let Some(index) = user.operands(rw).iter().position(|&it| it == condition) {
                user.set_operand(rw, index, known);
            }
        }
        changed = Some(());
    }
    changed
}
