//! `--convert-math-to-llvm`.

pub(crate) mod libm;
pub(crate) mod power;

use dialect_llvm::FCmpPredicate::{Oeq, Olt, Uno};
use dialect_llvm::{self as llvm, Llvm, intr};
use dialect_math::*;
use ir_core::ConversionPattern;
use ir_core::prelude::*;

pub use self::libm::ConvertMathToLibm;
use crate::arith::resize;
use crate::build::{float, integer};
use crate::convert::{self, patterns};
use crate::elementwise::{fast, for_all_ranks};

/// Lowers the ops of the math dialect that LLVM has intrinsics for.
#[pass(creates(Llvm))]
#[non_exhaustive]
pub struct ConvertMathToLlvm {
    /// Computes `log1p(x)` as `log(1 + x)`, and does not leave it to `--convert-math-to-libm`.
    #[option(default = true)]
    pub approximate_log1p: bool,
}

impl Pass for ConvertMathToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let rules =
            if self.approximate_log1p { patterns() } else { for_all_ranks::<Math>(rules()) };
        convert::to_llvm(rules, op, ir, state)
    }
}

pub(crate) fn patterns() -> Vec<ConversionPattern> {
    for_all_ranks::<Math>(patterns![rules, approximations])
}

/// The bits of `llvm.intr.is.fpclass` for the normal numbers of both signs.
const NORMAL: i32 = 1 << 3 | 1 << 8;

rules! {
    conversion = rules;

    absolute: AbsF(x) { fastmath } => intr::FAbs(x).fastmath(fast(fastmath));
    ceil: Ceil(x) { fastmath } => intr::Ceil(x).fastmath(fast(fastmath));
    floor: Floor(x) { fastmath } => intr::Floor(x).fastmath(fast(fastmath));
    round: Round(x) { fastmath } => intr::Round(x).fastmath(fast(fastmath));
    round_even: RoundEven(x) { fastmath } => intr::RoundEven(x).fastmath(fast(fastmath));
    truncate: Trunc(x) { fastmath } => intr::FTrunc(x).fastmath(fast(fastmath));
    sqrt: Sqrt(x) { fastmath } => intr::Sqrt(x).fastmath(fast(fastmath));
    exp: Exp(x) { fastmath } => intr::Exp(x).fastmath(fast(fastmath));
    exp2: Exp2(x) { fastmath } => intr::Exp2(x).fastmath(fast(fastmath));
    log: Log(x) { fastmath } => intr::Log(x).fastmath(fast(fastmath));
    log2: Log2(x) { fastmath } => intr::Log2(x).fastmath(fast(fastmath));
    log10: Log10(x) { fastmath } => intr::Log10(x).fastmath(fast(fastmath));
    sin: Sin(x) { fastmath } => intr::Sin(x).fastmath(fast(fastmath));
    cos: Cos(x) { fastmath } => intr::Cos(x).fastmath(fast(fastmath));
    tan: Tan(x) { fastmath } => intr::Tan(x).fastmath(fast(fastmath));
    asin: Asin(x) { fastmath } => intr::Asin(x).fastmath(fast(fastmath));
    acos: Acos(x) { fastmath } => intr::Acos(x).fastmath(fast(fastmath));
    atan: Atan(x) { fastmath } => intr::Atan(x).fastmath(fast(fastmath));
    sinh: Sinh(x) { fastmath } => intr::Sinh(x).fastmath(fast(fastmath));
    cosh: Cosh(x) { fastmath } => intr::Cosh(x).fastmath(fast(fastmath));
    tanh: Tanh(x) { fastmath } => intr::Tanh(x).fastmath(fast(fastmath));
    atan2: Atan2(a, b) { fastmath } => intr::Atan2(a, b).fastmath(fast(fastmath));
    power: PowF(a, b) { fastmath } => intr::Pow(a, b).fastmath(fast(fastmath));
    copy_sign: CopySign(a, b) { fastmath } => intr::CopySign(a, b).fastmath(fast(fastmath));
    fma: Fma(a, b, c) { fastmath } => intr::Fma(a, b, c).fastmath(fast(fastmath));
    sincos: Sincos(x) { fastmath } => [intr::Sin(x).fastmath(fast(fastmath)), intr::Cos(x).fastmath(fast(fastmath))];
    expm1: ExpM1(x) { fastmath }
        => llvm::FSub(intr::Exp(x).fastmath(fast(fastmath)), like(rw, x, 1.0)).fastmath(fast(fastmath));
    rsqrt: Rsqrt(x) { fastmath }
        => llvm::FDiv(like(rw, x, 1.0), intr::Sqrt(x).fastmath(fast(fastmath))).fastmath(fast(fastmath));
    clamp: ClampF(x, min, max) => intr::Maximum(intr::Minimum(x, max), min);

    // LLVM takes one exponent for all lanes, and only as a C `int`.
    constant_power: FPowI(x, const(n: i64)) { fastmath } if i32::try_from(n).is_ok()
        => intr::PowI(x, integer(rw, n, Type::i32())).fastmath(fast(fastmath));
    integer_power: FPowI(x, n) { fastmath, rhs_type } if power::is_c_int(rhs_type)
        => intr::PowI(x, resize(rw, n, Type::i32(), true)).fastmath(fast(fastmath));

    is_nan: IsNaN(x) => llvm::FCmp(Uno, x, x);
    is_infinite: IsInf(x) => llvm::FCmp(Oeq, intr::FAbs(x), like(rw, x, f64::INFINITY));
    is_finite: IsFinite(x) => llvm::FCmp(Olt, intr::FAbs(x), like(rw, x, f64::INFINITY));
    is_normal: IsNormal(x) => intr::IsFPClass(x, NORMAL);

    absolute_integer: AbsI(x) => intr::Abs(x, false);
    leading_zeros: CountLeadingZeros(x) => intr::Ctlz(x, false);
    trailing_zeros: CountTrailingZeros(x) => intr::Cttz(x, false);
    count_ones: CtPop(x) => intr::CtPop(x);
}

rules! {
    conversion = approximations;

    log1p: Log1p(x) { fastmath }
        => intr::Log(llvm::FAdd(like(rw, x, 1.0), x).fastmath(fast(fastmath))).fastmath(fast(fastmath));
}

/// The constant `number`, with the type of `other`.
fn like(rw: &mut Rewriter, other: Value, number: f64) -> Value {
    let ty = other.ty(rw);
    float(rw, number, ty)
}
