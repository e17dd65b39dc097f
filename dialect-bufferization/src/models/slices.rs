//! The tensor ops that take and put slices.

use dialect_arith::{Constant, add_indices};
use dialect_memref::SubView;
use dialect_tensor::{Concat, Empty, ExtractSlice, InsertSlice, SliceInsertion};
use ir_core::bufferize::{BufferRewriter, Insertion, Options, Origin, View};
use ir_core::prelude::*;

use crate::one_shot::layouts::is_strided;

fn no_subview(buffer: Type) -> Error {
    Error::new(format!("cannot take this slice of {buffer}"))
}

#[model]
struct ExtractSliceModel(ExtractSlice);

#[model]
impl Bufferizable for ExtractSliceModel {
    /// A part of an empty tensor needs no buffer for the rest.
    fn decompose(&self, rw: &mut Rewriter<'_>, options: &Options) -> Result {
        let ty = self.result_type(rw);
        if let Some(whole) =
            self.source(rw).defined_by::<Empty>(rw).filter(|_| options.short_lifetimes)
        {
            let sizes = self.dynamic_sizes(rw).to_vec();
            if sizes.len() == ty.dynamic_dim_count() {
                rw.replace_with(self.op(), Empty::build(&sizes, ty));
            }
            if !whole.op().is_used(rw) {
                rw.erase(whole);
            }
        }
        Ok(())
    }

    fn origin(&self, ir: &Ir, _: usize) -> Origin {
        Origin::View(ExtractSlice::SOURCE.index(self.op(), ir), View::Slice(self.slice(ir)))
    }

    fn accepts(&self, _: &Ir, _: usize, buffer: Type) -> bool {
        is_strided(buffer)
    }

    fn view_type(&self, ir: &Ir, _: usize, source: Type) -> Result<Type> {
        let infer =
            |source| SubView::infer_type(source, &self.slice(ir), self.result_type(ir).shape());
        source
            .cast::<MemRefType>()
            .and_then(infer)
            .map(Type::from)
            .ok_or_else(|| no_subview(source))
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (source, slice) = (self.source(rw), self.slice(rw));
        let ty = rw
            .buffer_type(self.result(rw))
            .cast::<MemRefType>()
            .ok_or_else(|| no_subview(source.ty(rw)))?;
        let view = rw.value(SubView::of_slice(source, &slice, ty));
        rw.set_sizes(view, &Mixed::split(&slice.sizes).1);
        Ok(vec![view])
    }
}

#[model]
struct InsertionModel(SliceInsertion);

#[model]
impl Bufferizable for InsertionModel {
    fn insertion(&self, ir: &Ir) -> Option<Insertion> {
        let whole = Insertion::of(self.op(), ir, SliceInsertion::SOURCE, SliceInsertion::DEST);
        Some(whole.at(self.part().slice(ir)))
    }

    fn accepts(&self, ir: &Ir, operand: usize, buffer: Type) -> bool {
        operand == SliceInsertion::SOURCE.index(self.op(), ir) || is_strided(buffer)
    }

    fn extract_target(&self, rw: &mut Rewriter<'_>, dest: Value) -> Option<Value> {
        Some(ExtractSlice::of_slice(dest, &self.part().slice(rw), self.source_type(rw)).value(rw))
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (source, dest, slice) = (self.source(rw), self.dest(rw), self.part().slice(rw));
        let shape = source.ty(rw).shape().unwrap_or_default();
        let target = SubView::create(rw, dest, &slice, shape);
        rw.copy(source, target.ok_or_else(|| no_subview(dest.ty(rw)))?)?;
        Ok(vec![dest; self.op().results(rw).len()])
    }
}

#[model]
struct ConcatModel(Concat);

#[model]
impl Bufferizable for ConcatModel {
    fn decompose(&self, rw: &mut Rewriter<'_>, options: &Options) -> Result {
        let (ty, axis) = (self.result_type(rw), self.dim(rw) as usize);
        let (mut parts, mut end) = (Vec::new(), Mixed::index(0));
        for input in self.inputs(rw).to_vec() {
            let sizes = (0..ty.rank())
                .map(|dim| options.tensor_size(rw, input, dim))
                .collect::<Result<Vec<_>>>()?;
            let mut slice = Slice::leading(sizes);
            slice.offsets[axis] = end;
            end = add_indices(rw, end, slice.sizes[axis]);
            parts.push((input, slice));
        }
        let Some((_, first)) = parts.first() else { bail!("joins no tensors") };
        let size =
            |dim| Constant::materialize(rw, if dim == axis { end } else { first.sizes[dim] });
        let sizes: Vec<Value> = ty.dynamic_dims().map(size).collect();
        let empty = rw.value(Empty::build(&sizes, ty));
        // No slice may start at the end of a dimension, as an empty one would.
        parts.retain(|(input, _)| !input.ty(rw).has_no_elements() && !ty.has_no_elements());
        let joined = parts.iter().fold(empty, |dest, (input, slice)| {
            rw.value(InsertSlice::of_slice(*input, dest, slice))
        });
        rw.replace(self.op(), [joined]);
        Ok(())
    }
}
