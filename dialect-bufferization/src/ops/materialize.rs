//! The op that says where a tensor must end up.

use ir_core::prelude::*;

use crate::Bufferization;

/// Puts a tensor into a buffer, or into the buffer of another tensor.
#[op(
    dialect = Bufferization,
    format = "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest
              attr-dict `:` functional-type(operands, results)",
    verify = MaterializeInDestination::verify_destination,
    evaluate = |source: Elements, dest: Elements| dest.copy_from(&source),
)]
pub struct MaterializeInDestination {
    #[operand(read)]
    source: Tensor,
    #[operand(overwrite, same_element = source)]
    dest: Or<Tensor, AnyMemRef>,
    /// No other tensor is made from the buffer's memory, so the source may be computed there.
    #[attr]
    restrict: Unit,
    /// The buffer may be written, as it must.
    #[attr]
    writable: Unit,
    #[result(in_place_of = dest)]
    result: Option<Tensor>,
}

impl MaterializeInDestination {
    fn verify_destination(self, ir: &Ir) -> Result {
        let (source, dest) = (self.source(ir).ty(ir), self.dest(ir).ty(ir));
        if dest.is_tensor() {
            let has_flag = self.restrict(ir) || self.writable(ir);
            ensure!(!has_flag, "can be `restrict` or `writable` only where it writes to a memref");
        } else {
            ensure!(self.writable(ir), "writes to a memref, so must be `writable`");
        }
        ensure!(
            source.rank() == dest.rank() && source.has_compatible_shape(dest),
            "cannot put {source} into {dest}, whose shape differs"
        );
        Ok(())
    }
}
