//! Casts between integer types, and `bitcast`.

use ir_core::prelude::*;

use super::{FixedWidthLike, KeepsShape, cast_types, element_width, verify_narrows, verify_widens};
use crate::{Arith, IntegerOverflowFlags};

type LikeOrMemRef<E> = Or<Like<E>, MemRef<E>>;
type IndexCastable = LikeOrMemRef<Or<SignlessInteger, Index>>;
type Bitcastable = LikeOrMemRef<Or<SignlessInteger, AnyFloat>>;

cast_ops! {
    /// Widens an integer with zeros.
    #[op(name = "extui", verify = verify_widens)]
    pub struct ExtUI(FixedWidthLike => FixedWidthLike);

    /// Widens an integer with copies of its sign bit.
    #[op(name = "extsi", verify = verify_widens)]
    pub struct ExtSI(FixedWidthLike => FixedWidthLike);

    /// Casts an integer to `index` or back, reading it as signed.
    #[op(name = "index_cast", verify = verify_one_index)]
    pub struct IndexCast(IndexCastable => IndexCastable);

    /// Casts an integer to `index` or back, reading it as unsigned.
    #[op(name = "index_castui", verify = verify_one_index)]
    pub struct IndexCastUI(IndexCastable => IndexCastable);

    /// Reads the same bits as another type of the same width.
    #[op(name = "bitcast", verify = Bitcast::verify_width)]
    pub struct Bitcast(Bitcastable => Bitcastable);
}

/// Keeps the low bits of an integer.
#[op(
    dialect = Arith,
    name = "trunci",
    format = "$input (`overflow` `` $overflow_flags^)? attr-dict `:` type($input) `to` type($out)",
    traits(Pure, Elementwise, KeepsShape),
    verify = verify_narrows,
)]
pub struct TruncI {
    #[operand(name = "in")]
    input: FixedWidthLike,
    #[attr(name = "overflowFlags", default = IntegerOverflowFlags::NONE)]
    overflow_flags: IntegerOverflowFlags,
    #[result]
    out: FixedWidthLike,
}

fn verify_one_index(op: impl AsOp, ir: &Ir) -> Result {
    let (from, to) = cast_types(op.op(), ir);
    ensure!(
        from.element_or_self().is_index() != to.element_or_self().is_index(),
        "casts between `index` and an integer, found {from} and {to}"
    );
    Ok(())
}

impl Bitcast {
    fn verify_width(self, ir: &Ir) -> Result {
        let (from, to) = cast_types(*self, ir);
        ensure!(
            element_width(from) == element_width(to),
            "must give a type as wide as {from}, found {to}"
        );
        Ok(())
    }
}
