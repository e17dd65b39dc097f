//! `scf.forall`, whose iterations write to the buffers of its outputs.

use dialect_scf::Forall;
use ir_core::bufferize::{Access, BufferRewriter, Origin};
use ir_core::prelude::*;

#[model]
struct ForallModel(Forall);

#[model]
impl Bufferizable for ForallModel {
    fn access(&self, _: &Ir, _: usize) -> Access {
        Access::WRITE
    }

    fn origin(&self, ir: &Ir, result: usize) -> Origin {
        Origin::InPlace(Forall::OUTPUTS.index(self.op(), ir) + result)
    }

    fn accepts(&self, _: &Ir, _: usize, buffer: Type) -> bool {
        crate::one_shot::layouts::is_strided(buffer)
    }

    fn shared_argument(&self, ir: &Ir, operand: usize) -> Option<Value> {
        self.shared_outs(ir)
            .get(operand.checked_sub(Forall::OUTPUTS.index(self.op(), ir))?)
            .copied()
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (buffers, rank) = (self.outputs(rw).to_vec(), self.rank(rw));
        for (shared, &buffer) in self.shared_outs(rw).to_vec().into_iter().zip(&buffers) {
            rw.replace_uses(shared, buffer);
        }
        self.body(rw).erase_arguments(rw, |index| index >= rank);
        Forall::OUTPUTS.set(self.op(), rw, &[]);
        let (state, old) = (OpState::like(self.op(), rw).results([]), self.region(rw));
        let new = rw.create(state).regions(rw)[0];
        rw.move_blocks(old, new, None);
        Ok(buffers)
    }
}
