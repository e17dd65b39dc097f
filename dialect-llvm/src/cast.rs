//! Conversions between types.

use ir_core::Rounding::NearestEven;
use ir_core::prelude::*;

use crate::{
    FloatLike, IntegerLike, Llvm, LlvmType, Overflow, PointerLike, PointerType, check_same_lanes,
};

/// An op that gives its operand as another type.
#[family(dialect = crate::Llvm, format = "$input attr-dict `:` type($input) `to` type($result)", traits(Pure))]
pub struct Cast<From, To> {
    #[operand]
    input: From,
    #[result]
    result: To,
}

/// A cast of each element by itself.
#[family(
    family = Cast<From, To>,
    traits(Elementwise),
    verify = |op, ir| check_same_lanes(op.input(ir).ty(ir), op.result(ir).ty(ir)),
)]
pub struct Convert<From, To>;

/// Drops the high bits of an integer.
#[op(
    family = Convert<IntegerLike, IntegerLike>,
    format = "$input $overflow attr-dict `:` type($input) `to` type($result)",
    verify = |op, ir| check_narrower(op.result_type(ir), op.input_type(ir)),
    evaluate = |input: Int, result| input.resize_unsigned(width(result)),
)]
pub struct Trunc {
    #[family]
    overflow: Overflow,
}

/// A cast of an unsigned integer.
#[family(family = Convert<crate::IntegerLike, To>, format = "(`nneg` $non_neg^)? $convert")]
pub struct FromUnsigned<To> {
    /// Whether the result is poison if the highest bit is set.
    #[attr(name = "nonNeg")]
    non_neg: Unit,
}

/// Widens an integer with zeros.
#[op(family = FromUnsigned<IntegerLike>, name = "zext", verify = |op, ir| check_narrower(op.input_type(ir), op.result_type(ir)), evaluate = |input: Int, result| input.resize_unsigned(width(result)))]
pub struct ZExt;

/// Widens an integer with copies of its sign bit.
#[op(family = Convert<IntegerLike, IntegerLike>, name = "sext", verify = |op, ir| check_narrower(op.input_type(ir), op.result_type(ir)), evaluate = |input: Int, result| input.resize_signed(width(result)))]
pub struct SExt;

/// The float that is nearest to an unsigned integer.
#[op(family = FromUnsigned<FloatLike>, name = "uitofp", evaluate = |input: Int, result: FloatType| Float::from_unsigned(result.format(), &input, NearestEven))]
pub struct UIToFP;

/// The float that is nearest to a signed integer.
#[op(family = Convert<IntegerLike, FloatLike>, name = "sitofp", evaluate = |input: Int, result: FloatType| Float::from_signed(result.format(), &input, NearestEven))]
pub struct SIToFP;

/// The integer part of a float, as an unsigned integer; poison if it does not fit.
#[op(family = Convert<FloatLike, IntegerLike>, name = "fptoui", evaluate = |input: Float, result| input.to_unsigned(width(result)))]
pub struct FPToUI;

/// The integer part of a float, as a signed integer; poison if it does not fit.
#[op(family = Convert<FloatLike, IntegerLike>, name = "fptosi", evaluate = |input: Float, result| input.to_signed(width(result)))]
pub struct FPToSI;

/// The same float in a wider format.
#[op(family = Convert<FloatLike, FloatLike>, name = "fpext", verify = |op, ir| check_narrower(op.input_type(ir), op.result_type(ir)), evaluate = |input: Float, result: FloatType| input.convert(result.format(), NearestEven))]
pub struct FPExt;

/// The nearest float of a narrower format.
#[op(family = Convert<FloatLike, FloatLike>, name = "fptrunc", verify = |op, ir| check_narrower(op.result_type(ir), op.input_type(ir)), evaluate = |input: Float, result: FloatType| input.convert(result.format(), NearestEven))]
pub struct FPTrunc;

/// An address as an integer.
#[op(family = Convert<PointerLike, IntegerLike>, name = "ptrtoint")]
pub struct PtrToInt;

/// An integer as an address.
#[op(
    family = Convert<IntegerLike, PointerLike>,
    name = "inttoptr",
    format = "$input (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($input) `to` type($result)",
)]
pub struct IntToPtr {
    #[attr]
    dereferenceable: Option<crate::Dereferenceable>,
}

/// The same place, in another address space.
#[op(family = Convert<PointerLike, PointerLike>, name = "addrspacecast")]
pub struct AddrSpaceCast;

/// Reads the same bits as another type.
#[op(family = Cast<LlvmType, LlvmType>, verify = Bitcast::check)]
pub struct Bitcast;

impl Bitcast {
    fn check(self, ir: &Ir) -> Result {
        let (from, to) = (self.input_type(ir), self.result_type(ir));
        let fits = match [from, to].map(|ty| ty.element_or_self().cast::<PointerType>()) {
            [None, None] => {
                let is_aggregate = from.is::<crate::Aggregate>() || to.is::<crate::Aggregate>();
                !is_aggregate && bits(from).zip(bits(to)).is_none_or(|(from, to)| from == to)
            }
            _ => from == to,
        };
        ensure!(fits, "cannot read the bits of {from} as {to}");
        Ok(())
    }
}

/// Its operand, with some fixed value in the place of poison or `undef`.
#[op(dialect = Llvm, format = "$input attr-dict `:` type($input)", traits(NoMemoryEffect))]
pub struct Freeze {
    #[operand]
    input: LlvmType,
    #[result(same_type = input)]
    result: LlvmType,
}

/// The bits of a number, or of each one in a vector.
fn width(ty: Type) -> u32 {
    ty.element_or_self().bit_width().unwrap_or(0)
}

/// The bits of a number or a whole vector, and whether they are a multiple of `vscale`.
fn bits(ty: Type) -> Option<(i128, bool)> {
    let (lanes, is_scalable) =
        ty.cast::<VectorType>().and_then(|it| it.dims().next()).unwrap_or((1, false));
    Some((i128::from(lanes) * i128::from(ty.element_or_self().bit_width()?), is_scalable))
}

fn check_narrower(narrow: Type, wide: Type) -> Result {
    ensure!(width(narrow) < width(wide), "needs {narrow} to be narrower than {wide}");
    Ok(())
}
