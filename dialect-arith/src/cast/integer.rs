//! Casts between integer types.

use ir_core::prelude::*;

use super::{FixedWidthLike, LikeOrMemRef, check_narrows, check_widens, width};
use crate::integer::promised;
use crate::{Arith, Cast, MulI, MulSIExtended, MulUIExtended, Overflow, ShRSI, ShRUI};

/// A cast to a wider integer.
#[family(
    family = Cast<FixedWidthLike, FixedWidthLike>,
    verify = |op, ir| check_widens(op.input_type(ir), op.out_type(ir)),
)]
pub struct Extension;

/// Widens an integer with zeros.
#[op(family = Extension, name = "extui", evaluate = |input: Int, out| input.resize_unsigned(width(out)))]
pub struct ExtUI;

/// Widens an integer with copies of its sign bit.
#[op(family = Extension, name = "extsi", evaluate = |input: Int, out| input.resize_signed(width(out)))]
pub struct ExtSI;

/// Keeps the low bits of an integer.
#[op(
    family = Cast<FixedWidthLike, FixedWidthLike>,
    name = "trunci",
    format = "$input $flags attr-dict `:` type($input) `to` type($out)",
    verify = |op, ir| check_narrows(op.input_type(ir), op.out_type(ir)),
    evaluate = |input: Int, overflow_flags, out| {
        let low = input.resize_signed(width(out));
        let keeps_promise = overflow_flags.allow(|extend| extend(&low, input.width()) == input);
        promised(low, keeps_promise)
    },
)]
pub struct TruncI {
    #[family]
    flags: Overflow,
}

type IndexCastable = LikeOrMemRef<Or<SignlessInteger, Index>>;

/// A cast of an integer to `index`, or back.
#[family(family = Cast<IndexCastable, IndexCastable>, verify = |op, ir| {
    let (from, to) = (op.input_type(ir), op.out_type(ir));
    ensure!(
        from.element_or_self().is_index() != to.element_or_self().is_index(),
        "casts between `index` and an integer, found {from} and {to}"
    );
    Ok(())
})]
pub struct IndexConversion;

/// Casts an integer to `index` or back, reading it as signed.
#[op(family = IndexConversion, evaluate = |input: Int, out| input.resize_signed(width(out)))]
pub struct IndexCast;

/// Casts an integer to `index` or back, reading it as unsigned.
#[op(
    family = IndexConversion,
    name = "index_castui",
    evaluate = |input: Int, out| input.resize_unsigned(width(out)),
)]
pub struct IndexCastUI;

// A new `trunci` has no overflow flags, since those of the old one speak of other bits.
rules! {
    canonicalize = Arith;

    extui_twice: ExtUI(ExtUI(x)) => ExtUI(x, _);
    extsi_twice: ExtSI(ExtSI(x)) => ExtSI(x, _);
    /// After `extui` the sign bit is zero.
    extsi_extui: ExtSI(ExtUI(x)) => ExtUI(x, _);

    index_cast_extsi: IndexCast(ExtSI(x)) => IndexCast(x, _);
    index_castui_extui: IndexCastUI(ExtUI(x)) => IndexCastUI(x, _);
    /// A cast there and back changes nothing, unless the type between is narrower.
    index_cast_back: IndexCast(IndexConversion(x) { input_type: ty, out_type }) { out_type: ty }
        if width(out_type) >= width(ty) => x;
    index_castui_back: IndexCastUI(IndexConversion(x) { input_type: ty, out_type }) { out_type: ty }
        if width(out_type) >= width(ty) => x;

    truncate_twice: TruncI(TruncI(x)) => TruncI(x, _);
    truncate_back: TruncI(Extension(x) { input_type: ty }) { out_type: ty } => x;
    truncate_further: TruncI(Extension(x) { input_type }) { out_type }
        if width(input_type) > width(out_type) => TruncI(x, _);
    truncate_extui: TruncI(ExtUI(x) { input_type }) { out_type }
        if width(input_type) < width(out_type) => ExtUI(x, _);
    truncate_extsi: TruncI(ExtSI(x) { input_type }) { out_type }
        if width(input_type) < width(out_type) => ExtSI(x, _);

    /// What a shift fills in does not matter if all of that is cut off.
    truncate_shift: op @ TruncI(ShRSI(x, by @ const(amount: u32)) { is_exact })
        if amount == op.dropped_bits(ir) => TruncI(ShRUI(x, by).is_exact(is_exact), _);
    unsigned_high_half: op @ TruncI(ShRUI(MulI(ExtUI(x), ExtUI(y)), const(amount: u32)))
        if op.is_high_half(ir, [x, y], amount) => MulUIExtended(x, y).high;
    signed_high_half: op @ TruncI(ShRUI(MulI(ExtSI(x), ExtSI(y)), const(amount: u32)))
        if op.is_high_half(ir, [x, y], amount) => MulSIExtended(x, y).high;
}

impl TruncI {
    fn dropped_bits(self, ir: &Ir) -> u32 {
        width(self.input_type(ir)) - width(self.out_type(ir))
    }

    /// Whether it keeps the high half of the product of `factors`, after a shift by `amount`.
    fn is_high_half(self, ir: &Ir, factors: [Value; 2], amount: u32) -> bool {
        let ty = self.out_type(ir);
        factors.map(|it| it.ty(ir)) == [ty; 2] && [width(ty), self.dropped_bits(ir)] == [amount; 2]
    }
}
