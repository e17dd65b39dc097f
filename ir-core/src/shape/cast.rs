//! Which tensors and memrefs can be cast to which, and how static facts get past casts.

use ir_macros::family;

use crate::data::attrs::Attr;
use crate::data::types::{MemRefType, RankedTensorType, ShapedType, Type};
use crate::ensure;
use crate::eval::Datum;
use crate::ir::op::{AsOp, Folded, Mixed, OperandField};
use crate::ir::storage::{InsertPoint, Ir, Op, Rewriter, Value};
use crate::ir::traits::ShapeCast;
use crate::shape::Extent;

/// Gives a tensor or memref, which meets `T`, a type that says more or less about it. The new facts
/// must hold.
#[family(
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    traits(ShapeCast),
    verify = |op, ir| {
        let (source, dest) = (op.source_type(ir), op.dest_type(ir));
        ensure!(source.can_cast_to(dest), "cannot cast {source} to {dest}");
        Ok(())
    },
    speculatable = |op, ir| op.source_type(ir).refines(op.dest_type(ir)),
    evaluate = |source: Datum| source,
    fold = |op, ir| op.fold_shape_cast(ir),
)]
pub struct ShapeCasting<T> {
    #[operand]
    source: T,
    #[result(view_of = source, print_as = "cast")]
    dest: T,
}

impl MemRefType {
    /// Whether the layout is the identity as a map, which `strided<[1]>` is too.
    pub fn is_row_major(self) -> bool {
        self.has_identity_layout() || self.strides_and_offset() == Some((&[1], 0))
    }
}

impl Type {
    /// Whether a tensor or memref of this type could, at run time, have the type `other` too. Where
    /// the two types differ, this is what `tensor.cast` and `memref.cast` demand.
    pub fn can_cast_to(self, other: impl Into<Self>) -> bool {
        agree(self, other.into(), Extent::may_equal)
    }

    /// Whether this tensor or memref type says all that `other` says, so that a cast to `other`
    /// cannot fail.
    pub fn refines(self, other: impl Into<Self>) -> bool {
        let other = other.into();
        encoding(self) == encoding(other)
            && (self.rank().is_some() || other.rank().is_none())
            && agree(self, other, Extent::refines)
    }
}

fn agree(a: Type, b: Type, fits: fn(Extent, Extent) -> bool) -> bool {
    let all_fit = |a: &[i64], b: &[i64]| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| fits(Extent(a), Extent(b)))
    };
    let layouts_fit = |(a, b): (MemRefType, MemRefType)| {
        let strided = a.strides_and_offset().zip(b.strides_and_offset());
        match strided {
            Some((a, b)) if all_fit(a.0, b.0) && fits(Extent(a.1), Extent(b.1)) => true,
            _ => a.layout() == b.layout(),
        }
    };
    ((a.is_tensor() && b.is_tensor()) || (a.is_memref() && b.is_memref()))
        && a.element_or_self() == b.element_or_self()
        && a.memory_space() == b.memory_space()
        && a.shape().zip(b.shape()).is_none_or(|(a, b)| all_fit(a, b))
        && a.cast::<MemRefType>().zip(b.cast::<MemRefType>()).is_none_or(layouts_fit)
}

fn encoding(ty: Type) -> Option<Attr> {
    ty.cast::<RankedTensorType>()?.encoding()
}

impl Value {
    /// What this is a [`ShapeCast`] of, unless the cast changes an encoding.
    pub fn cast_source(self, ir: &Ir) -> Option<Value> {
        let cast = self.defining_op(ir).filter(|op| op.has_trait::<ShapeCast>(ir))?;
        let source = *cast.operands(ir).first()?;
        (source != self && encoding(source.ty(ir)) == encoding(self.ty(ir))).then_some(source)
    }

    /// The [`cast_source`](Self::cast_source), if the cast only forgets static facts.
    pub fn more_static(self, ir: &Ir) -> Option<Value> {
        self.cast_source(ir).filter(|source| source.ty(ir).refines(self.ty(ir)))
    }
}

impl Op {
    /// Makes the operands of `field` bypass casts from ranked types. This is the folder of an op that
    /// takes any shape and layout there.
    pub fn bypass_casts(self, ir: &mut Ir, field: OperandField) -> Option<Folded> {
        let mut folded = None;
        for index in field.range(self, ir) {
            let source = self.operands(ir)[index].cast_source(ir);
            if let Some(source) = source.filter(|source| source.ty(ir).rank().is_some()) {
                self.set_operand(ir, index, source);
                folded = Some(Folded::InPlace);
            }
        }
        folded
    }

    /// The folder of a [`ShapeCast`]: a cast to the same type is not needed, and two casts are one.
    pub fn fold_shape_cast(self, ir: &mut Ir) -> Option<Folded> {
        let (source, ty) = (*self.operands(ir).first()?, self.result_types(ir).next()?);
        if source.ty(ir) == ty {
            return Some(source.into());
        }
        let earlier = source.cast_source(ir).filter(|earlier| earlier.ty(ir).can_cast_to(ty))?;
        if earlier.ty(ir) == ty {
            return Some(earlier.into());
        }
        self.set_operand(ir, 0, earlier);
        Some(Folded::InPlace)
    }
}

/// Gives a value with another type, as `Cast::create` of the tensor and memref dialects does.
pub type CreateCast = fn(&mut Rewriter<'_>, Value, Type) -> Value;

impl Rewriter<'_> {
    /// Changes the type of `value`. Its users get a cast to the type that it had.
    pub fn retype(&mut self, value: Value, ty: impl Into<Type>, cast: CreateCast) {
        let (old, new) = (value.ty(self), ty.into());
        if old != new {
            value.set_type(self, new);
            let point = InsertPoint::after_definition(self, value);
            let restored = cast(&mut self.at(point), value, old);
            self.replace_uses_if(value, restored, |it, ir| Some(it.op) != restored.defining_op(ir));
        }
    }

    /// Replaces the one result of `op` with `value`, which is cast if it has another type. `None` if
    /// `value` is that result, as it can be in a graph region.
    pub fn replace_casting(&mut self, op: impl AsOp, value: Value, cast: CreateCast) -> Option<()> {
        let result = *op.op().results(self).first().filter(|&&result| result != value)?;
        let value = cast(self, value, result.ty(self));
        self.replace(op, [value]);
        Some(())
    }

    /// Moves the constants among `sizes`, which are the dynamic sizes of the one result of `op`, into
    /// its type. `None` if there are none.
    pub fn inline_constant_sizes(
        &mut self,
        op: impl AsOp,
        sizes: OperandField,
        cast: CreateCast,
    ) -> Option<()> {
        let (op, result) = (op.op(), *op.op().results(self).first()?);
        sizes.values(op, self).iter().find_map(|size| size.constant(self))?;
        let ty = result.ty(self).cast::<ShapedType>()?;
        let mut all = ty.sizes_with(sizes.values(op, self));
        Mixed::inline_constants(self, &mut all, 0).then_some(())?;
        let (shape, dynamic) = Mixed::split(&all);
        sizes.set(op, self, &dynamic);
        self.retype(result, ty.with_shape(&shape), cast);
        Some(())
    }
}
