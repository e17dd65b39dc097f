//! Reading and replacing one element.

use ir_core::prelude::*;

/// Gives one element.
#[op(
    dialect = crate::TensorDialect,
    format = "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
    traits(NoMemoryEffect),
    verify = |op, ir| check_indices(op.tensor(ir).ty(ir), op.indices(ir)),
)]
pub struct Extract {
    #[operand(read)]
    tensor: RankedTensor,
    #[operand]
    indices: Vec<Index>,
    #[result(element_of = tensor, print_as = "extracted")]
    result: AnyType,
}

/// Gives `dest` with one element replaced.
#[op(
    dialect = crate::TensorDialect,
    format = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
    traits(NoMemoryEffect),
    verify = |op, ir| check_indices(op.dest(ir).ty(ir), op.indices(ir)),
)]
pub struct Insert {
    #[operand(element_of = dest)]
    scalar: AnyType,
    #[operand(write)]
    dest: RankedTensor,
    #[operand]
    indices: Vec<Index>,
    #[result(in_place_of = dest, print_as = "inserted")]
    result: RankedTensor,
}
