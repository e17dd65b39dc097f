//! `arith.constant`, and the ways to make one.

use dialect_ub::Ub;
use ir_core::prelude::*;
use ir_core::{DenseResourceAttr, SparseElementsAttr};

use crate::Arith;

/// An integer, a float, or a vector, tensor or memref of known elements.
#[op(
    dialect = Arith,
    format = "attr-dict $value",
    traits(ConstantLike),
    verify = |op, ir| Constant::check(op.value(ir), op.result_type(ir)),
    names = Constant::name_result,
)]
pub struct Constant {
    #[attr]
    value: TypedAttr,
    #[result(same_type = value)]
    result: AnyType,
}

impl Constant {
    /// Describes the constant `value : index`.
    pub fn index(value: i64) -> ConstantBuilder {
        Self::build(IntegerAttr::index(value).into())
    }

    /// Describes the constant `true` or `false`.
    pub fn bool(value: bool) -> ConstantBuilder {
        Self::build(Attr::of::<bool>(value))
    }

    /// Describes an integer constant, wrapped to the width of `ty`.
    ///
    /// # Panics
    /// Unless `ty` is an integer type or `index`.
    pub fn int(ty: impl Into<Type>, value: i64) -> ConstantBuilder {
        Self::build(IntegerAttr::new(ty, value).into())
    }

    /// Describes the constant of type `ty` that is nearest to `value`.
    pub fn float(ty: FloatType, value: f64) -> ConstantBuilder {
        Self::build(FloatAttr::from_f64(ty, value).into())
    }

    /// Describes the constant whose every element is `value`, if `ty` is a signless integer, `index`
    /// or a float, or has a static shape of such.
    pub fn filled(ty: impl Into<Type>, value: i64) -> Option<ConstantBuilder> {
        let ty = ty.into();
        Self::try_build(Attr::filled_with_i64(ty, value)?, ty)
    }

    /// As [`filled`](Self::filled), with zero.
    pub fn zero(ty: impl Into<Type>) -> Option<ConstantBuilder> {
        Self::filled(ty, 0)
    }

    /// Describes the constant `value`, if that is a valid one of type `ty`.
    pub fn try_build(value: Attr, ty: Type) -> Option<ConstantBuilder> {
        (value.ty() == Some(ty) && Self::check(value, ty).is_ok()).then(|| Self::build(value))
    }

    /// The value that `mixed` is, or a new constant for it.
    pub fn materialize(rw: &mut Rewriter<'_>, mixed: Mixed) -> Value {
        match mixed {
            Mixed::Value(value) => value,
            Mixed::Attr(attr) => rw.value(Self::build(attr)),
        }
    }

    /// `value` as an entry of a list of constants and values. The number that marks a value there,
    /// [`DYNAMIC`], gets an op.
    pub fn mixed_index(rw: &mut Rewriter<'_>, value: i64) -> Mixed {
        if value == DYNAMIC { rw.value(Self::index(value)).into() } else { Mixed::index(value) }
    }

    fn check(value: Attr, ty: Type) -> Result {
        if value.is::<IntegerAttr>() || value.is::<FloatAttr>() {
            let is_signless = ty.cast::<IntegerType>().is_none_or(IntegerType::is_signless);
            ensure!(is_signless, "gives only signless integers, found {ty}");
            return Ok(());
        }
        let dense = value.cast::<DenseElementsAttr>();
        ensure!(
            dense.is_some() || value.is::<DenseResourceAttr>() || value.is::<SparseElementsAttr>(),
            "`value` must be an integer, a float or elements, found {value}"
        );
        let is_scalable = ty.cast::<VectorType>().is_some_and(VectorType::is_scalable);
        ensure!(
            !is_scalable || dense.is_some_and(DenseElementsAttr::is_splat),
            "the length of {ty} is not known, so `value` must be a splat"
        );
        Ok(())
    }

    fn name_result(self, ir: &Ir, names: &mut Names) {
        let result = self.result(ir);
        match self.value(ir).cast::<IntegerAttr>().map(|it| (it.value(), it.ty())) {
            Some((value, ty)) if ty.is_index() => names.set(result, format_args!("c{value}")),
            Some((value, _)) if value.width() == 1 => names.set(result, !value.is_zero()),
            Some((value, ty)) => names.set(result, format_args!("c{value}_{ty}")),
            None => names.set(result, "cst"),
        }
    }
}

#[model]
impl MaterializeConstant for Arith {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        Ub.materialize(rw, value, ty).or_else(|| Some(rw.value(Constant::try_build(value, ty)?)))
    }
}
