//! `--convert-arith-to-llvm`.

mod cast;
mod expand;

use dialect_arith::*;
use dialect_llvm::{self as llvm, FCmpPredicate, ICmpPredicate, Llvm, intr};
use ir_core::ConversionPattern;
use ir_core::prelude::*;

pub(crate) use self::cast::resize;
pub use self::expand::ArithExpand;
use crate::build::{extract, integer};
use crate::convert::{self, IndexBitwidth, patterns};
use crate::elementwise::{fast, for_all_ranks, no_wrap, unroll};
use crate::types::{checked_llvm_type, type_converter};

/// Lowers the arith dialect to the llvm dialect.
#[pass(creates(Llvm))]
#[non_exhaustive]
pub struct ConvertArithToLlvm {
    /// The width of an `index`.
    pub index_bitwidth: IndexBitwidth,
}

impl Pass for ConvertArithToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let has_folded = op.for_each_scope(ir, &fold_constants)?;
        // Folding may have made poison.
        let patterns = patterns![patterns, crate::ub::poison];
        let has_converted = convert::apply(type_converter(), patterns, op, ir)?;
        state.preserve_all_unless(has_folded || has_converted);
        Ok(())
    }
}

/// MLIR's conversions fold as they go, so a pipeline may lack the pass for an op that has only constants.
/// After this pass, that op would not know them.
fn fold_constants(scope: Op, ir: &mut Ir) -> Result<bool> {
    let mut changed = false;
    for op in Vec::from_iter(scope.ops_in_scope(ir)) {
        let is_known = |operand: &Value| operand.defined_by::<Constant>(ir).is_some();
        if !op.operands(ir).is_empty()
            && op.regions(ir).is_empty()
            && op.operands(ir).iter().all(is_known)
        {
            changed |= op.def(ir).dialect() != Some(Llvm::DEF)
                && Rewriter::before(ir, op).fold(op).is_some();
        }
    }
    Ok(changed)
}

pub(crate) fn patterns() -> Vec<ConversionPattern> {
    let rules = patterns![integers, floats, cast::rules, expand::rounded_divisions];
    patterns![constant, select, for_all_ranks::<Arith>(rules), cast::bitcast]
}

#[pattern]
fn constant(op: Constant, rw: &mut Converter) -> Option<()> {
    let (value, ty) = (op.value(rw), checked_llvm_type(op.result_type(rw))?);
    let scalar = value.cast::<IntegerAttr>().map(|it| IntegerAttr::from_int(ty, it.value()).into());
    rw.replace_with(op, llvm::Constant::build(scalar.unwrap_or(value), ty));
    Some(())
}

#[pattern]
fn select(op: Select, rw: &mut Converter) -> Option<()> {
    checked_llvm_type(op.result_type(rw))?;
    if unroll(*op, rw).is_none() {
        let [condition, yes, no] =
            [op.condition(rw), op.true_value(rw), op.false_value(rw)].map(|it| rw.converted(it));
        let choose = |(yes, no)| rw.value(llvm::Select::build(condition[0], yes, no));
        let values: Vec<Value> = yes.into_iter().zip(no).map(choose).collect();
        rw.replace_groups(op, &[values]);
    }
    Some(())
}

rules! {
    conversion = integers;

    add: AddI(a, b) { overflow_flags } => llvm::Add(a, b).overflow_flags(no_wrap(overflow_flags));
    subtract: SubI(a, b) { overflow_flags } => llvm::Sub(a, b).overflow_flags(no_wrap(overflow_flags));
    multiply: MulI(a, b) { overflow_flags } => llvm::Mul(a, b).overflow_flags(no_wrap(overflow_flags));
    shift_left: ShLI(a, b) { overflow_flags } => llvm::Shl(a, b).overflow_flags(no_wrap(overflow_flags));
    shift_signed: ShRSI(a, b) { is_exact } => llvm::AShr(a, b).is_exact(is_exact);
    shift_unsigned: ShRUI(a, b) { is_exact } => llvm::LShr(a, b).is_exact(is_exact);
    divide_signed: DivSI(a, b) { is_exact } => llvm::SDiv(a, b).is_exact(is_exact);
    divide_unsigned: DivUI(a, b) { is_exact } => llvm::UDiv(a, b).is_exact(is_exact);
    remainder_signed: RemSI(a, b) => llvm::SRem(a, b);
    remainder_unsigned: RemUI(a, b) => llvm::URem(a, b);
    and: AndI(a, b) => llvm::And(a, b);
    or: OrI(a, b) => llvm::Or(a, b);
    xor: XOrI(a, b) => llvm::XOr(a, b);
    max_signed: MaxSI(a, b) => intr::SMax(a, b);
    max_unsigned: MaxUI(a, b) => intr::UMax(a, b);
    min_signed: MinSI(a, b) => intr::SMin(a, b);
    min_unsigned: MinUI(a, b) => intr::UMin(a, b);
    compare_integers: CmpI(a, b) { predicate } => llvm::ICmp(integer_predicate(predicate), a, b);

    full_sum: AddUIExtended(a, b) => {
        let pair = rw.value(intr::UAddWithOverflow::build(a, b));
        [extract(rw, pair, &[0]), extract(rw, pair, &[1])]
    };
    full_product_signed: MulSIExtended(a, b) => full_product(rw, [a, b], true)?;
    full_product_unsigned: MulUIExtended(a, b) => full_product(rw, [a, b], false)?;
}

/// The low and the high half of a product.
fn full_product(rw: &mut Rewriter, factors: [Value; 2], is_signed: bool) -> Option<[Value; 2]> {
    let ty = factors[0].ty(rw);
    let width = ty.element_or_self().int_width()?;
    if (65..=128).contains(&width) {
        return Some(long_product(rw, factors, width, is_signed));
    }
    let wide =
        ty.with_element(IntegerType::try_new(2 * width, ir_core::Signedness::Signless).ok()?);
    let [a, b] = factors.map(|factor| resize(rw, factor, wide, is_signed));
    let product = rw.value(llvm::Mul::build(a, b));
    let high = llvm::LShr::build(product, integer(rw, width.into(), wide)).value(rw);
    Some([product, high].map(|half| resize(rw, half, ty, is_signed)))
}

/// [`full_product`] from the 64-bit digits of the factors, since `ir-run` has no integers above 128 bits.
fn long_product(rw: &mut Rewriter, factors: [Value; 2], width: u32, is_signed: bool) -> [Value; 2] {
    let ty = factors[0].ty(rw);
    let wide = ty.with_element(Type::integer(128));
    let [a, b] = factors.map(|factor| resize(rw, factor, wide, is_signed));
    let digits = |rw: &mut Rewriter, value| {
        let digit = integer(rw, 64, wide);
        let raised = rw.value(llvm::Shl::build(value, digit));
        [raised, value].map(|it| rw.value(llvm::LShr::build(it, digit)))
    };
    let product_plus = |rw: &mut Rewriter, x, y, addend| {
        llvm::Add::build(rw.value(llvm::Mul::build(x, y)), addend).value(rw)
    };
    let ([a0, a1], [b0, b1]) = (digits(rw, a), digits(rw, b));
    let lowest = rw.value(llvm::Mul::build(a0, b0));
    let [_, carry] = digits(rw, lowest);
    let first = product_plus(rw, a1, b0, carry);
    let [first, first_carry] = digits(rw, first);
    let second = product_plus(rw, a0, b1, first);
    let carry = llvm::Add::build(first_carry, digits(rw, second)[1]).value(rw);
    let mut high = product_plus(rw, a1, b1, carry);
    if is_signed {
        // A negative factor was read as 2^128 too large.
        for (factor, other) in [(a, b), (b, a)] {
            let sign = llvm::AShr::build(factor, integer(rw, 127, wide)).value(rw);
            high = product_plus(rw, sign, other, high);
        }
    }
    let low = rw.value(llvm::Mul::build(a, b));
    if width < 128 {
        let upper = llvm::Shl::build(high, integer(rw, (128 - width).into(), wide)).value(rw);
        let lower = llvm::LShr::build(low, integer(rw, width.into(), wide)).value(rw);
        high = rw.value(llvm::Or::build(upper, lower));
    }
    [low, high].map(|half| resize(rw, half, ty, is_signed))
}

rules! {
    conversion = floats;

    add_floats: AddF(a, b) { fastmath } => llvm::FAdd(a, b).fastmath(fast(fastmath));
    subtract_floats: SubF(a, b) { fastmath } => llvm::FSub(a, b).fastmath(fast(fastmath));
    multiply_floats: MulF(a, b) { fastmath } => llvm::FMul(a, b).fastmath(fast(fastmath));
    divide_floats: DivF(a, b) { fastmath } => llvm::FDiv(a, b).fastmath(fast(fastmath));
    remainder_floats: RemF(a, b) { fastmath } => llvm::FRem(a, b).fastmath(fast(fastmath));
    maximum: MaximumF(a, b) { fastmath } => intr::Maximum(a, b).fastmath(fast(fastmath));
    minimum: MinimumF(a, b) { fastmath } => intr::Minimum(a, b).fastmath(fast(fastmath));
    max_number: MaxNumF(a, b) { fastmath } => intr::MaxNum(a, b).fastmath(fast(fastmath));
    min_number: MinNumF(a, b) { fastmath } => intr::MinNum(a, b).fastmath(fast(fastmath));
    negate: NegF(a) { fastmath } => llvm::FNeg(a).fastmath(fast(fastmath));
    compare_floats: CmpF(a, b) { predicate, fastmath }
        => llvm::FCmp(float_predicate(predicate), a, b).fastmath(fast(fastmath));
}

/// Declares a function between two enums that have the same cases.
macro_rules! same_cases {
    ($vis:vis fn $name:ident($from:ident) -> $to:ident { $($case:ident)* }) => {
        $vis fn $name(predicate: $from) -> $to {
            match predicate { $($from::$case => $to::$case),* }
        }
    };
}

same_cases!(pub(crate) fn integer_predicate(CmpIPredicate) -> ICmpPredicate {
    Eq Ne Slt Sle Sgt Sge Ult Ule Ugt Uge
});
same_cases!(fn float_predicate(CmpFPredicate) -> FCmpPredicate {
    False Oeq Ogt Oge Olt Ole One Ord Ueq Ugt Uge Ult Ule Une Uno True
});
