//! The ops with which deallocation hands buffers on and frees them.

use ir_core::prelude::*;

use crate::Bufferization;

/// A new buffer with the contents of another.
#[op(
    dialect = Bufferization,
    name = "clone",
    format = "$input attr-dict `:` type($input) `to` type($output)",
)]
pub struct CloneBuffer {
    #[operand(read)]
    input: AnyMemRef,
    #[result(alloc)]
    output: AnyMemRef,
}

/// Frees, once, each buffer whose condition holds and that shares its allocation with no retained
/// one. Each result tells whether a buffer was spared for the sake of that retained one.
#[op(
    dialect = Bufferization,
    format = "(` ` `` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?
              (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict",
    verify = Dealloc::verify_counts,
)]
pub struct Dealloc {
    #[operand]
    memrefs: Vec<AnyMemRef>,
    #[operand]
    conditions: Vec<I1>,
    #[operand]
    retained: Vec<AnyMemRef>,
    #[result(ty = flag_for_each(retained))]
    updated_conditions: Vec<I1>,
}

fn flag_for_each(retained: &[Type]) -> Vec<Type> {
    vec![Type::i1(); retained.len()]
}

impl Dealloc {
    fn verify_counts(self, ir: &Ir) -> Result {
        let (buffers, conditions) = (self.memrefs(ir).len(), self.conditions(ir).len());
        ensure!(buffers == conditions, "has {buffers} buffers, but {conditions} conditions");
        Ok(())
    }
}
