//! The tensor ops that give the same elements another shape.

use dialect_memref as memref;
use dialect_tensor::{Cast, CollapseShape, ExpandShape, Reshape};
use ir_core::bufferize::{BufferRewriter, Layout, Options, Origin, View};
use ir_core::prelude::*;

use crate::one_shot::layouts::{is_strided, recast};

fn regrouped(source: Type, infer: impl FnOnce(MemRefType) -> Option<MemRefType>) -> Result<Type> {
    let ty = source.cast::<MemRefType>().and_then(infer);
    ty.map(Type::from)
        .ok_or_else(|| Error::new(format!("cannot regroup the dimensions of {source}")))
}

/// A buffer of rank 0 is regrouped only with sizes that its type says are 1. This is `expanded` with such
/// sizes, if it needs them.
fn with_unit_sizes(
    expanded: RankedTensorType,
    collapsed: RankedTensorType,
) -> Result<Option<RankedTensorType>> {
    if collapsed.rank() > 0 || expanded.element_count() == Some(1) {
        return Ok(None);
    }
    let may_be_ones = expanded.shape().iter().all(|&size| size == 1 || size == DYNAMIC);
    ensure!(may_be_ones, "needs sizes of one to match {collapsed}, found {expanded}");
    Ok(Some(expanded.with_shape(&vec![1; expanded.rank()])))
}

#[model]
struct CastModel(Cast);

#[model]
impl Bufferizable for CastModel {
    fn origin(&self, ir: &Ir, _: usize) -> Origin {
        Origin::View(Cast::SOURCE.index(self.op(), ir), View::Whole)
    }

    /// A buffer that loses its rank is taken to be strided when it gets it back.
    fn accepts(&self, ir: &Ir, _: usize, buffer: Type) -> bool {
        self.dest(ir).ty(ir).rank().is_some() || is_strided(buffer)
    }

    fn view_type(&self, ir: &Ir, _: usize, source: Type) -> Result<Type> {
        recast(source, self.dest(ir).ty(ir))
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        Ok(vec![self.source(rw)])
    }
}

#[model]
struct ExpandShapeModel(ExpandShape);

#[model]
impl Bufferizable for ExpandShapeModel {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        self.check_sizes(rw)?;
        let (source, ty) = (self.src(rw), self.result_type(rw));
        if let Some(ones) = with_unit_sizes(ty, self.src_type(rw))? {
            let sizes = vec![Mixed::index(1); ones.rank()];
            let new = ExpandShape::build(source, self.reassociation(rw), ones, &sizes).value(rw);
            rw.replace_with(self.op(), Cast::build(new, ty));
        }
        Ok(())
    }

    fn origin(&self, ir: &Ir, _: usize) -> Origin {
        Origin::View(ExpandShape::SRC.index(self.op(), ir), View::Reshape)
    }

    fn accepts(&self, _: &Ir, _: usize, buffer: Type) -> bool {
        is_strided(buffer)
    }

    fn view_type(&self, ir: &Ir, _: usize, source: Type) -> Result<Type> {
        let (groups, shape) = (self.reassociation(ir), self.result_type(ir).shape());
        regrouped(source, |source| memref::ExpandShape::infer_type(source, groups, shape))
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (source, groups, sizes) = (self.src(rw), self.reassociation(rw), self.output_shape(rw));
        let Some(ty) = rw.buffer_type(self.result(rw)).cast::<MemRefType>() else {
            bail!("its buffer has no rank")
        };
        Ok(vec![memref::ExpandShape::with_sizes(source, groups, &sizes, ty).value(rw)])
    }
}

#[model]
struct CollapseShapeModel(CollapseShape);

#[model]
impl Bufferizable for CollapseShapeModel {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        if let Some(ones) = with_unit_sizes(self.src_type(rw), self.result_type(rw))? {
            let source = Cast::create(rw, self.src(rw), ones);
            self.set_src(rw, source);
        }
        Ok(())
    }

    fn origin(&self, ir: &Ir, _: usize) -> Origin {
        Origin::View(CollapseShape::SRC.index(self.op(), ir), View::Reshape)
    }

    fn accepts(&self, ir: &Ir, _: usize, buffer: Type) -> bool {
        let is_possible =
            |source| memref::CollapseShape::is_always_possible(source, self.reassociation(ir));
        is_strided(buffer) && buffer.cast::<MemRefType>().is_some_and(is_possible)
    }

    fn view_type(&self, ir: &Ir, _: usize, source: Type) -> Result<Type> {
        regrouped(source, |source| {
            memref::CollapseShape::infer_type(source, self.reassociation(ir))
        })
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let ty = rw.buffer_type(self.result(rw));
        Ok(vec![memref::CollapseShape::build(self.src(rw), self.reassociation(rw), ty).value(rw)])
    }
}

#[model]
struct ReshapeModel(Reshape);

#[model]
impl Bufferizable for ReshapeModel {
    fn origin(&self, ir: &Ir, _: usize) -> Origin {
        Origin::View(Reshape::SOURCE.index(self.op(), ir), View::Reshape)
    }

    /// A buffer with no rank may have any strides.
    fn accepts(&self, ir: &Ir, operand: usize, buffer: Type) -> bool {
        operand == Reshape::SHAPE.index(self.op(), ir)
            || buffer.cast::<MemRefType>().is_some_and(MemRefType::has_identity_layout)
    }

    fn view_type(&self, ir: &Ir, _: usize, source: Type) -> Result<Type> {
        Layout::Identity.buffer_type(self.result(ir).ty(ir), source.memory_space())
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let ty = rw.buffer_type(self.result(rw));
        Ok(vec![memref::Reshape::build(self.source(rw), self.shape(rw), ty).value(rw)])
    }
}
