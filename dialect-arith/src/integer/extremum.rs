//! The greater or lesser of two integers.

use ir_core::prelude::*;

use crate::{Arith, Binary, IntegerLike};

/// An op that gives one of two integers.
#[family(family = Binary<IntegerLike>, traits(Pure, Commutative, Idempotent))]
pub struct Extremum;

/// The greater of two signed integers.
#[op(family = Extremum, name = "maxsi", evaluate = Int::max_signed)]
pub struct MaxSI;

/// The greater of two unsigned integers.
#[op(family = Extremum, name = "maxui", evaluate = Int::max_unsigned)]
pub struct MaxUI;

/// The lesser of two signed integers.
#[op(family = Extremum, name = "minsi", evaluate = Int::min_signed)]
pub struct MinSI;

/// The lesser of two unsigned integers.
#[op(family = Extremum, name = "minui", evaluate = Int::min_unsigned)]
pub struct MinUI;

rules! {
    canonicalize = Arith;

    maxsi_least: MaxSI(x, const(bound: Int)) if bound.is_signed_min() => x;
    maxsi_greatest: MaxSI(_, y @ const(bound: Int)) if bound.is_signed_max() => y;
    maxui_least: MaxUI(x, 0) => x;
    maxui_greatest: MaxUI(_, y @ -1) => y;
    minsi_least: MinSI(_, y @ const(bound: Int)) if bound.is_signed_min() => y;
    minsi_greatest: MinSI(x, const(bound: Int)) if bound.is_signed_max() => x;
    minui_least: MinUI(_, y @ 0) => y;
    minui_greatest: MinUI(x, -1) => x;
}
