//! Ops of other dialects that compute each element of a new tensor. Each becomes a structured op on
//! an empty tensor, which bufferization can place wherever suits.

use dialect_arith::Constant;
use dialect_arith::add_indices;
use dialect_tensor::{Empty, Generate, InsertSlice, Pad, Splat};
use ir_core::bufferize::Options;
use ir_core::prelude::*;

use crate::elementwise::replace_elementwise;
use crate::{Fill, Generic, Linalg};

ir_core::bufferization_options!(|options| {
    options.creates.push(Linalg::DEF);
    options.builders.elementwise = |rw, op, options| {
        replace_elementwise(rw, op, |rw, tensor, dim| options.tensor_size(rw, tensor, dim))
    };
    options.builders.fill = Some(|rw, buffer, element| {
        let element = Constant::materialize(rw, element);
        fill(rw, buffer, element).map(drop)
    });
});

fn fill(rw: &mut Rewriter<'_>, dest: Value, element: Value) -> Result<Op> {
    match element.ty(rw).is_int_or_index_or_float() {
        true => Ok(rw.create(Fill::build(&[element], &[dest])).op()),
        false => Ok(*Generic::pointwise(rw, &[], &[dest], |_, _| vec![element])?),
    }
}

/// Sets each element of `dest` to what `region` yields for its indices.
fn generate(rw: &mut Rewriter<'_>, dest: Value, region: Region) -> Result<Op> {
    let Some((block, end)) = region.entry(rw).zip(region.terminator(rw)) else {
        bail!("has no body")
    };
    let nest = Generic::pointwise(rw, &[], &[dest], |rw, _| {
        let dims = 0..block.arguments(rw).len() as i64;
        let indices: Vec<Value> = dims.map(|dim| rw.value(crate::Index::build(dim))).collect();
        rw.inline_block(block, rw.point(), &indices);
        let yielded = end.operands(rw).to_vec();
        rw.erase(end);
        yielded
    })?;
    Ok(*nest)
}

fn replace(rw: &mut Rewriter<'_>, old: Op, new: Op) {
    let results = new.results(rw).to_vec();
    rw.replace(old, results);
}

#[model]
struct SplatModel(Splat);

#[model]
impl Bufferizable for SplatModel {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let (empty, element) =
            (Empty::build(self.dynamic_sizes(rw), self.aggregate_type(rw)), self.input(rw));
        let empty = rw.value(empty);
        fill(rw, empty, element).map(|new| replace(rw, self.op(), new))
    }
}

#[model]
struct GenerateModel(Generate);

#[model]
impl Bufferizable for GenerateModel {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let (empty, body) =
            (Empty::build(self.dynamic_extents(rw), self.result_type(rw)), self.body(rw));
        let empty = rw.value(empty);
        generate(rw, empty, body).map(|new| replace(rw, self.op(), new))
    }
}

#[model]
struct PadModel(Pad);

#[model]
impl Bufferizable for PadModel {
    fn decompose(&self, rw: &mut Rewriter<'_>, options: &Options) -> Result {
        let (source, ty, [low, high]) = (self.source(rw), self.result_type(rw), self.padding(rw));
        let crops = |amount: &Mixed| amount.constant_int(rw).is_some_and(|amount| amount < 0);
        ensure!(
            !low.iter().chain(&high).any(crops),
            "it pads by less than zero; take a slice instead"
        );
        let sizes = (0..ty.rank())
            .map(|dim| options.tensor_size(rw, source, dim))
            .collect::<Result<Vec<_>>>()?;
        let padded_size = |dim: usize| {
            let size = [low[dim], high[dim]]
                .into_iter()
                .fold(sizes[dim], |sum, more| add_indices(rw, sum, more));
            Constant::materialize(rw, size)
        };
        let padded_sizes: Vec<Value> = ty.dynamic_dims().map(padded_size).collect();
        let (empty, region) = (rw.value(Empty::build(&padded_sizes, ty)), self.region(rw));
        let border = match self.padding_value(rw).filter(|_| self.op().is_effect_free(rw)) {
            Some(element) => {
                let inner = element.defining_op(rw).filter(|_| region.defines(rw, element));
                inner.into_iter().for_each(|constant| _ = rw.move_op(constant, rw.point()));
                fill(rw, empty, element)?
            }
            None => generate(rw, empty, region)?,
        };
        if source.ty(rw).has_no_elements() || ty.has_no_elements() {
            replace(rw, self.op(), border);
            return Ok(());
        }
        let insert =
            InsertSlice::of_slice(source, border.results(rw)[0], &Slice::dense(low, sizes));
        rw.replace_with(self.op(), insert);
        Ok(())
    }
}
