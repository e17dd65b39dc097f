//! What bufferization cannot see from the annotations of vector ops.

use dialect_arith::AndI;
use ir_core::bufferize::{Access, Options};
use ir_core::prelude::*;

use crate::{Mask, TransferWrite};

#[model]
impl Bufferizable for TransferWrite {
    fn access(&self, ir: &Ir, _: usize) -> Access {
        if self.overwrites_all(ir) { Access::OVERWRITE } else { Access::WRITE }
    }
}

#[model]
impl Bufferizable for Mask {
    /// Nothing can stand beside the op in a mask, so a write takes the mask along and moves out.
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let Some(end) = self.mask_region(rw).terminator(rw) else { bail!("it has no body") };
        if let Some(masked) = self.masked_op(rw) {
            let Some(write) = masked.cast::<TransferWrite>(rw) else {
                bail!("only a `vector.transfer_write` can give a tensor under a mask");
            };
            let outer = self.mask(rw);
            let mask = write.mask(rw).map_or(outer, |own| rw.value(AndI::build(outer, own)));
            write.set_mask(rw, Some(mask));
            rw.move_op(write, rw.point());
        }
        let results = end.operands(rw).to_vec();
        rw.replace(self.op(), results);
        Ok(())
    }
}
