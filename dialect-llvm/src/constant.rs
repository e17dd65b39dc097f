//! Constants, which are ops here and operands in LLVM.

use ir_core::eval::{Data, unsupported};
use ir_core::prelude::*;
use ir_core::{DenseResourceAttr, SparseElementsAttr};

use crate::{ArrayType, Llvm, LlvmType, PointerType, StructType};

/// A number, a string, or a vector, array or struct of known elements.
///
/// An integer is extended or truncated to the result's width, so `1 : index` can be an `i32`,
/// and a float can stand for the integer with its bits.
#[op(
    dialect = Llvm,
    name = "mlir.constant",
    format = "`(` $value `)` attr-dict `:` type($result)",
    traits(ConstantLike),
    verify = |op, ir| check_constant(op.value(ir), op.result_type(ir)),
    evaluate = Constant::datum(value, result),
)]
pub struct Constant {
    #[attr]
    value: Attr,
    #[result]
    result: LlvmType,
}

impl Constant {
    /// Describes an integer constant, wrapped to the width of `ty`.
    ///
    /// # Panics
    /// Unless `ty` is an integer type.
    pub fn int(ty: impl Into<Type>, value: i64) -> ConstantBuilder {
        let ty = ty.into();
        Self::build(IntegerAttr::new(ty, value).into(), ty)
    }

    /// Describes the constant of type `ty` that is nearest to `value`.
    pub fn float(ty: FloatType, value: f64) -> ConstantBuilder {
        Self::build(FloatAttr::from_f64(ty, value).into(), ty)
    }

    fn datum(value: Attr, ty: Type) -> Result<Datum> {
        let integer = ty.cast::<IntegerType>().and_then(|ty| integer_value(value, ty));
        match (integer, value.cast::<FloatAttr>()) {
            (Some(integer), _) => integer.into_datum(ty),
            (_, Some(float)) => float.value().into_datum(ty),
            _ => Err(unsupported("it is no number")),
        }
    }
}

/// Zero, as a member of a constant.
#[attribute(dialect = Llvm)]
pub struct ZeroAttr;

/// `undef`, as a member of a constant.
#[attribute(dialect = Llvm)]
pub struct UndefAttr;

/// Poison, as a member of a constant.
#[attribute(dialect = Llvm)]
pub struct PoisonAttr;

/// A constant that any type has.
#[family(dialect = crate::Llvm, format = "attr-dict `:` type($result)", traits(Pure))]
pub struct Uniform {
    #[result]
    result: crate::LlvmType,
}

/// The value whose bits are all zero, such as a null pointer.
#[op(family = Uniform, name = "mlir.zero")]
pub struct Zero;

/// A value that may have other bits at each use.
#[op(family = Uniform, name = "mlir.undef")]
pub struct Undef;

/// A value that nothing may depend on.
#[op(family = Uniform, name = "mlir.poison")]
pub struct Poison;

/// The token that stands for none.
#[op(family = Uniform, name = "mlir.none")]
pub struct NoneToken;

#[model]
impl MaterializeConstant for Llvm {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        let is_valid = ty.is::<LlvmType>() && check_constant(value, ty).is_ok();
        is_valid.then(|| rw.value(Constant::build(value, ty)))
    }
}

/// The integer of type `ty` that the number `value` stands for in a constant.
pub fn integer_value(value: Attr, ty: IntegerType) -> Option<Int> {
    let Some(integer) = value.cast::<IntegerAttr>() else {
        return Some(value.cast::<FloatAttr>()?.value().to_int_bits());
    };
    let is_unsigned =
        integer.ty().cast::<IntegerType>().is_some_and(|it| it.is_unsigned() || it.width() == 1);
    let resize = if is_unsigned { Int::resize_unsigned } else { Int::resize_signed };
    Some(resize(&integer.value(), ty.width()))
}

/// The type and the number of the innermost elements of nested arrays and vectors.
pub fn flattened(ty: Type) -> Option<(Type, u64)> {
    if let Some(array) = ty.cast::<ArrayType>() {
        let (element, count) = flattened(array.element())?;
        return Some((element, count.checked_mul(array.count())?));
    }
    let lanes = ty.cast::<VectorType>().map_or(Some(1), |it| it.element_count())?;
    Some((ty.element_or_self(), lanes.cast_unsigned()))
}

/// Checks that `value` spells a value of type `ty`.
pub(crate) fn check_constant(value: Attr, ty: Type) -> Result {
    let has_elements = value.is::<DenseElementsAttr>()
        || value.is::<DenseResourceAttr>()
        || value.is::<SparseElementsAttr>();
    let fits = if let Some(members) = value.cast::<ArrayAttr>() {
        return check_members(members, ty);
    } else if let Some(text) = value.cast::<StringAttr>() {
        ty == *ArrayType::new(Type::i8(), text.as_bytes().len() as u64)
    } else if let Some(shaped) = value.ty().filter(|_| has_elements) {
        let is_splat = value.cast::<DenseElementsAttr>().is_some_and(DenseElementsAttr::is_splat);
        let is_scalable = ty.cast::<VectorType>().is_some_and(VectorType::is_scalable);
        ensure!(
            is_splat || !is_scalable,
            "the length of {ty} is not known, so its value must be a splat"
        );
        flattened(ty).is_some_and(|(element, count)| {
            shaped.element_count() == i64::try_from(count).ok()
                && stands_for(shaped.element_or_self(), element)
        })
    } else if value.is::<IntegerAttr>() || value.is::<FloatAttr>() {
        value.ty().is_some_and(|number| stands_for(number, ty))
    } else if value.is::<FlatSymbolRef>() {
        ty.is::<PointerType>()
    } else {
        value.is::<ZeroAttr>() || value.is::<UndefAttr>() || value.is::<PoisonAttr>()
    };
    match value.ty() {
        _ if fits => Ok(()),
        Some(found) if has_elements => bail!("the elements of {found} are no value of type {ty}"),
        _ => bail!("{value} is no value of type {ty}"),
    }
}

fn check_members(members: ArrayAttr, ty: Type) -> Result {
    let count = match ty.cast::<ArrayType>() {
        Some(array) => Some(array.count()),
        None => ty.cast::<StructType>().and_then(StructType::body).map(|it| it.len() as u64),
    };
    ensure!(
        count == Some(members.len() as u64),
        "a list of {} members is no value of type {ty}",
        members.len()
    );
    (0..)
        .zip(members.iter())
        .try_for_each(|(index, it)| check_constant(it, crate::member_type(ty, &[index])?))
}

/// Whether a number of type `number` spells a value of type `ty`.
fn stands_for(number: Type, ty: Type) -> bool {
    match (number.cast::<ComplexType>(), ty.cast::<StructType>().map(StructType::fields)) {
        (Some(complex), Some(&[real, imaginary])) => {
            real == imaginary && stands_for(complex.element(), real)
        }
        _ if number.is_float() => {
            number == ty || (ty.is_integer() && ty.bit_width() == number.bit_width())
        }
        _ => number.is_int_or_index() && ty.is_integer(),
    }
}
