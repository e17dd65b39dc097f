//! `cf.br`.

use ir_core::prelude::*;

use crate::Cf;

/// Goes on in another block, and hands it its arguments.
#[op(
    dialect = Cf,
    name = "br",
    format = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict",
    traits(Pure),
)]
pub struct Branch {
    #[operand(name = "destOperands")]
    dest_operands: Vec<AnyType>,
    #[successor(operands = dest_operands)]
    dest: Block,
}
