//! And, or and exclusive or.

use ir_core::prelude::*;

use crate::{Arith, Binary, CmpI, ExtSI, ExtUI, IntegerLike};

/// An op that combines each bit of one integer with that of another.
#[family(family = Binary<IntegerLike>, traits(Pure, Commutative))]
pub struct Bitwise;

/// The bits that are set in both integers.
#[op(family = Bitwise, name = "andi", traits(Idempotent), evaluate = |lhs: Int, rhs: Int| lhs & rhs)]
pub struct AndI;

/// The bits that are set in either integer.
#[op(family = Bitwise, name = "ori", traits(Idempotent), evaluate = |lhs: Int, rhs: Int| lhs | rhs)]
pub struct OrI;

/// The bits in which two integers differ.
#[op(family = Bitwise, name = "xori", evaluate = |lhs: Int, rhs: Int| lhs ^ rhs)]
pub struct XOrI;

rules! {
    canonicalize = Arith;

    and_zero: AndI(_, zero @ 0) => zero;
    and_ones: AndI(x, -1) => x;
    and_complement: AndI(x, XOrI(x, -1)) => const(0);
    and_again: AndI(x, both @ AndI(x, _)) => both;
    and_extui: AndI(ExtUI(x) { input_type }, ExtUI(y) { input_type }) => ExtUI(AndI(x, y), _);
    and_extsi: AndI(ExtSI(x) { input_type }, ExtSI(y) { input_type }) => ExtSI(AndI(x, y), _);

    or_zero: OrI(x, 0) => x;
    or_ones: OrI(_, ones @ -1) => ones;
    or_complement: OrI(x, XOrI(x, ones @ -1)) => ones;
    or_again: OrI(x, either @ OrI(x, _)) => either;
    or_extui: OrI(ExtUI(x) { input_type }, ExtUI(y) { input_type }) => ExtUI(OrI(x, y), _);
    or_extsi: OrI(ExtSI(x) { input_type }, ExtSI(y) { input_type }) => ExtSI(OrI(x, y), _);

    xor_zero: XOrI(x, 0) => x;
    xor_itself: XOrI(x, x) => const(0);
    xor_again: XOrI(XOrI(x, y), y) => x;
    xor_extui: XOrI(ExtUI(x) { input_type }, ExtUI(y) { input_type }) => ExtUI(XOrI(x, y), _);
    xor_extsi: XOrI(ExtSI(x) { input_type }, ExtSI(y) { input_type }) => ExtSI(XOrI(x, y), _);
    invert_comparison: XOrI(CmpI(x, y) { predicate }, true) => CmpI(predicate.inverted(), x, y);
}
