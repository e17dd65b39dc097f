//! `cf.cond_br`.

use ir_core::prelude::*;

use crate::Cf;

/// Goes on in one of two blocks.
#[op(
    dialect = Cf,
    name = "cond_br",
    format = "$condition (`weights` `(` $branch_weights^ `)`)? `,` \
              $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,` \
              $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict",
    traits(Pure),
    verify = CondBranch::verify_weights,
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
}
