//! A dialect whose hook is a procedural macro, from `examples/hook-macro`: each gate states a
//! formula over its operands, and the hook makes functions of it.

use ir_core::prelude::*;

/// Gates on single bits.
#[dialect(hook = ir_example_hook::gate)]
pub struct Logic;

/// False only if both inputs are true.
#[op(dialect = Logic, hook(!(a && b)))]
pub struct Nand {
    #[operand]
    a: I1,
    #[operand]
    b: I1,
    #[result]
    out: I1,
}

/// One of two inputs.
#[op(dialect = Logic, hook(if select { high } else { low }))]
pub struct Mux {
    #[operand]
    select: I1,
    #[operand]
    high: I1,
    #[operand]
    low: I1,
    #[result]
    out: I1,
}
