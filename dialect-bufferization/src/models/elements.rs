//! The tensor ops that make tensors, or work on their single elements and sizes.

use dialect_arith::Constant;
use dialect_memref as memref;
use dialect_tensor::{Dim, Empty, Extract, FromElements, Insert, Rank};
use ir_core::bufferize::{BufferRewriter, Options, Origin};
use ir_core::eval::indices;
use ir_core::prelude::*;

#[model]
struct EmptyModel(Empty);

#[model]
impl Bufferizable for EmptyModel {
    fn origin(&self, _: &Ir, _: usize) -> Origin {
        Origin::Empty
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (ty, sizes) = (rw.buffer_type(self.result(rw)), self.dynamic_sizes(rw).to_vec());
        Ok(vec![rw.allocate(ty, &sizes)?])
    }
}

#[model]
struct FromElementsModel(FromElements);

#[model]
impl Bufferizable for FromElementsModel {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let ty = self.result_type(rw);
        let longest = ty.shape().iter().copied().max().filter(|_| !ty.has_no_elements());
        let mut tensor = rw.value(Empty::build(&[], ty));
        let constants: Vec<Value> =
            (0..longest.unwrap_or(0)).map(|it| rw.value(Constant::index(it))).collect();
        for (index, element) in indices(ty.shape()).zip(self.elements(rw).to_vec()) {
            let index: Vec<Value> = index.iter().map(|&it| constants[it as usize]).collect();
            tensor = rw.value(Insert::build(element, tensor, &index));
        }
        rw.replace(self.op(), [tensor]);
        Ok(())
    }
}

#[model]
struct ExtractModel(Extract);

#[model]
impl Bufferizable for ExtractModel {
    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        Ok(vec![memref::Load::build(self.tensor(rw), self.indices(rw)).value(rw)])
    }
}

#[model]
struct InsertModel(Insert);

#[model]
impl Bufferizable for InsertModel {
    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        memref::Store::build(self.scalar(rw), self.dest(rw), self.indices(rw)).create(rw);
        Ok(vec![self.dest(rw)])
    }
}

#[model]
struct DimModel(Dim);

#[model]
impl Bufferizable for DimModel {
    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (buffer, index) = (self.source(rw), self.index(rw));
        let dim = index.constant_int(rw).and_then(|dim| usize::try_from(dim).ok());
        let known = dim.and_then(|dim| rw.known_size(buffer, dim));
        Ok(vec![known.unwrap_or_else(|| rw.value(memref::Dim::build(buffer, index)))])
    }
}

#[model]
struct RankModel(Rank);

#[model]
impl Bufferizable for RankModel {
    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        Ok(vec![memref::Rank::build(self.tensor(rw)).value(rw)])
    }
}
