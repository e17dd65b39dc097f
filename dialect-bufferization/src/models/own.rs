//! The models of this dialect's own ops.

use ir_core::bufferize::{Access, BufferRewriter, Insertion, Origin};
use ir_core::prelude::*;

use crate::one_shot::layouts::fits;
use crate::ops::tensor_of;
use crate::{AllocTensor, CopyReason, DeallocTensor, MaterializeInDestination, ToBuffer, ToTensor};

#[model]
impl Bufferizable for AllocTensor {
    fn origin(&self, ir: &Ir, _: usize) -> Origin {
        if self.copy(ir).is_some() { Origin::Alloc } else { Origin::Uninitialized }
    }

    fn memory_space(&self, ir: &Ir) -> Option<Attr> {
        AllocTensor::memory_space(*self, ir)
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (ty, sizes) = (rw.buffer_type(self.result(rw)), self.dynamic_sizes(rw).to_vec());
        let Some(source) = self.copy(rw) else { return Ok(vec![rw.allocate(ty, &sizes)?]) };
        let buffer = rw.allocate_like(ty, source)?;
        rw.copy(source, buffer).map(|()| vec![buffer])
    }
}

#[model]
impl ResultSizes for AllocTensor {
    fn result_size(&self, ir: &Ir, result: Value, dim: usize) -> Option<Mixed> {
        let position = result.ty(ir).cast::<RankedTensorType>()?.dynamic_dim_index(dim);
        self.dynamic_sizes(ir).get(position).map(|&size| size.into())
    }
}

#[model]
impl Bufferizable for DeallocTensor {
    fn access(&self, _: &Ir, _: usize) -> Access {
        Access::FREE
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (buffer, options) = (self.tensor(rw), rw.options());
        crate::buffers::deallocate::free(rw, buffer, options).map(|()| Vec::new())
    }
}

#[model]
impl Bufferizable for MaterializeInDestination {
    fn insertion(&self, ir: &Ir) -> Option<Insertion> {
        Some(Insertion::of(self.op(), ir, Self::SOURCE, Self::DEST).pinned())
    }

    fn extract_target(&self, rw: &mut Rewriter<'_>, dest: Value) -> Option<Value> {
        if dest.ty(rw).is_tensor() {
            return Some(dest);
        }
        let ty = tensor_of(dest.ty(rw)).ok().filter(|_| self.restrict(rw))?;
        Some(rw.value(ToTensor::build(dest, ty).restrict(true).writable(true)))
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (source, dest) = (self.source(rw), self.dest(rw));
        rw.copy(source, dest)?;
        Ok(self.result(rw).map(|_| dest).into_iter().collect())
    }
}

#[model]
impl Bufferizable for ToTensor {
    fn origin(&self, ir: &Ir, _: usize) -> Origin {
        Origin::Buffer {
            operand: Self::BUFFER.index(self.op(), ir),
            is_restrict: self.restrict(ir),
            is_writable: self.writable(ir),
        }
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        Ok(vec![self.buffer(rw)])
    }
}

#[model]
impl Bufferizable for ToBuffer {
    fn access(&self, ir: &Ir, _: usize) -> Access {
        if self.read_only(ir) { Access::READ } else { Access::READ.and(Access::WRITE) }
    }

    fn lets_escape(&self, _: &Ir, _: usize) -> bool {
        true
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (buffer, ty) = (self.tensor(rw), self.buffer(rw).ty(rw));
        if fits(buffer.ty(rw), ty) {
            return Ok(vec![rw.cast(buffer, ty)?]);
        }
        // The tensor stays, so its layout is not decided yet.
        if let Some(bridge) = buffer.defined_by::<ToBuffer>(rw).filter(|_| self.read_only(rw)) {
            let direct = ToBuffer::build(bridge.tensor(rw), ty).read_only(true);
            return Ok(vec![rw.value(direct)]);
        }
        let new = rw.allocate_like(crate::one_shot::layouts::allocatable(ty)?, buffer)?;
        let reason =
            CopyReason::new("the op asks for another layout or memory space", rw.location());
        rw.set_location(reason.into_location());
        rw.copy(buffer, new)?;
        Ok(vec![rw.cast(new, ty)?])
    }
}
