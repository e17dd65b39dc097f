//! Views as a `memref.reinterpret_cast`, with their offset, sizes and strides computed by other ops.

use dialect_arith::{Arith, Constant, IndexCast};
use dialect_memref::{
    CollapseShape, ExpandShape, ExtractStridedMetadata, Load, ReinterpretCast, Reshape, SubView,
};
use ir_core::prelude::*;
use ir_core::{ConversionPattern, Extent};

use super::layout::{Change, Layout};
use crate::convert::{self, patterns};

/// Replaces each `subview`, `expand_shape` and `collapse_shape` with arithmetic on indices and a
/// `reinterpret_cast` of the base buffer.
#[pass(creates(Arith))]
pub struct ExpandStridedMetadata;

impl Pass for ExpandStridedMetadata {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let patterns = vec![
            ConversionPattern::new("expand_subview", expand_view::<SubView>),
            ConversionPattern::new("expand_expand_shape", expand_view::<ExpandShape>),
            ConversionPattern::new("expand_collapse_shape", expand_view::<CollapseShape>),
        ];
        convert::rewrite(patterns, op, ir, state)
    }
}

fn expand_view<T: AsOp>(op: T, rw: &mut Converter<'_>) -> Option<()> {
    let op = op.op();
    let change = Change::of(op, rw, |_, list| list)?;
    let source = op.operands(rw)[0];
    let source = rw.converted_one(source)?;
    let (base, Slice { offsets, sizes, strides }) = match source.defined_by::<ReinterpretCast>(rw) {
        Some(earlier) => (earlier.source(rw), earlier.slice(rw)),
        None => {
            let parts = rw.create(ExtractStridedMetadata::build(source));
            (parts.base_buffer(rw), parts.layout(rw))
        }
    };
    let layout = Layout { offset: offsets[0], sizes, strides }.changed(rw, change);
    replace(op, rw, base, layout)
}

/// Replaces `op` with the view of `base` that has this layout.
fn replace(op: Op, rw: &mut Converter<'_>, base: Value, layout: Layout<Mixed>) -> Option<()> {
    let ty = op.results(rw)[0].ty(rw).cast::<MemRefType>()?;
    let (strides, offset) = ty.strides_and_offset()?;
    // What the type states must be written as a constant.
    let mut pin = |list: &[Mixed], stated: &[i64]| {
        let pin = |(&found, &stated): (&Mixed, &i64)| match Extent(stated).known() {
            Some(number) => Mixed::index(number),
            None if found.to_static() < 0 => Constant::materialize(rw, found).into(),
            None => found,
        };
        list.iter().zip(stated).map(pin).collect()
    };
    let layout = Slice {
        offsets: pin(&[layout.offset], &[offset]),
        sizes: pin(&layout.sizes, ty.shape()),
        strides: pin(&layout.strides, strides),
    };
    rw.replace_with(op, ReinterpretCast::with_layout(base, &layout, ty));
    Some(())
}

/// Replaces each `memref.reshape` to a known rank with loads of the sizes and a `reinterpret_cast`.
#[pass(creates(Arith))]
pub struct MemrefExpand;

impl Pass for MemrefExpand {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        convert::rewrite(patterns![expand_reshape], op, ir, state)
    }
}

#[pattern]
fn expand_reshape(op: Reshape, rw: &mut Converter, source: Value, shape: Value) -> Option<()> {
    let stated = op.result_type(rw).shape()?;
    let size = |(dim, &stated)| {
        if stated != DYNAMIC {
            return Mixed::index(stated);
        }
        let size = Load::build(shape, &[Constant::index(dim).value(rw)]).value(rw);
        match size.ty(rw).is_index() {
            true => size.into(),
            false => IndexCast::build(size, Type::index()).value(rw).into(),
        }
    };
    let sizes = (0..).zip(stated).map(size).collect();
    let layout = Layout::dense(rw, sizes);
    replace(*op, rw, source, layout)
}
