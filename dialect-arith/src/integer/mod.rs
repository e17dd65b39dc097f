//! Arithmetic on integers. An integer has no sign of its own: the op says how it reads the bits.

mod bitwise;
mod division;
mod extended;
mod extremum;
mod product;
mod shift;
mod sum;

use ir_core::eval::is_folding;
use ir_core::prelude::*;

pub use self::bitwise::*;
pub use self::division::*;
pub use self::extended::*;
pub use self::extremum::*;
pub use self::product::*;
pub use self::shift::*;
pub use self::sum::*;
use crate::{Binary, IntegerOverflowFlags, Overflow};

/// An op on two integers that wraps, unless its flags make that poison.
#[family(
    family = Binary<crate::IntegerLike>,
    format = "$lhs `,` $rhs $flags attr-dict `:` type($result)",
    traits(Pure),
)]
pub struct Wrapping {
    #[family]
    flags: Overflow,
}

/// What `compute` gives, or poison if it overflows in a way that `flags` rule out.
fn wrapping(
    lhs: Int,
    rhs: Int,
    flags: IntegerOverflowFlags,
    compute: impl Fn(&Int, &Int) -> Int,
) -> Option<Int> {
    let (result, wide) = (compute(&lhs, &rhs), 2 * lhs.width());
    let keeps_promise = flags
        .allow(|extend| compute(&extend(&lhs, wide), &extend(&rhs, wide)) == extend(&result, wide));
    promised(result, keeps_promise)
}

impl IntegerOverflowFlags {
    /// Whether a result `fits` in each reading that these flags name, given how that extends integers.
    pub(crate) fn allow(self, fits: impl Fn(fn(&Int, u32) -> Int) -> bool) -> bool {
        (!self.contains(Self::NSW) || fits(Int::resize_signed))
            && (!self.contains(Self::NUW) || fits(Int::resize_unsigned))
    }
}

/// `result`, or poison if the op breaks what its flags promise. Any value may stand for poison, so a
/// constant is folded either way.
pub(crate) fn promised(result: Int, keeps_promise: bool) -> Option<Int> {
    (keeps_promise || is_folding()).then_some(result)
}

/// Folds an op whose right operand is the constant `neutral`. Unlike a rule, a folder also serves
/// `folded_value`, with which index computations are built.
fn skip_neutral(op: impl AsOp, ir: &Ir, neutral: u64) -> Option<Value> {
    let op = op.op().cast::<Binary>(ir)?;
    (op.rhs(ir).constant_as::<u64>(ir)? == neutral).then(|| op.lhs(ir))
}
