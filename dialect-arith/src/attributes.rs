//! The flags and modes that arithmetic ops carry.

use ir_core::Rounding;
use ir_core::prelude::*;

use crate::Arith;

/// What a float op may assume, and how it may depart from IEEE 754.
#[attribute(dialect = Arith, name = "fastmath", flags, separator = ",")]
pub enum FastMathFlags {
    /// The op is exact.
    None = 0,
    /// Operations may be regrouped.
    Reassoc = 1,
    /// No operand or result is a NaN.
    Nnan = 2,
    /// No operand or result is infinite.
    Ninf = 4,
    /// The sign of a zero does not matter.
    Nsz = 8,
    /// A division may become a product with the reciprocal.
    Arcp = 16,
    /// Operations may be fused, and so round less often.
    Contract = 32,
    /// Functions may be approximated.
    Afn = 64,
    /// All of these.
    Fast = 127,
}

/// The fast-math flags of an op. They let rewrites change its result; `evaluate` gives the exact one.
#[family(format = "(`fastmath` `` $fastmath^)?")]
pub struct FastMath {
    #[attr(default = crate::FastMathFlags::NONE)]
    fastmath: crate::FastMathFlags,
}

/// The overflows that make an integer op give poison instead of wrapping.
#[attribute(dialect = Arith, name = "overflow", flags, separator = ", ")]
pub enum IntegerOverflowFlags {
    /// The op wraps.
    None = 0,
    /// Signed overflow.
    Nsw = 1,
    /// Unsigned overflow.
    Nuw = 2,
}

/// The overflow flags of an op.
#[family(format = "(`overflow` `` $overflow_flags^)?")]
pub struct Overflow {
    #[attr(name = "overflowFlags", default = crate::IntegerOverflowFlags::NONE)]
    overflow_flags: crate::IntegerOverflowFlags,
}

/// The keyword `exact` of an op that drops a remainder.
#[family(format = "(`exact` $is_exact^)?")]
pub struct Exact {
    /// Whether the result is poison if there is a remainder.
    #[attr(name = "isExact")]
    is_exact: Unit,
}

/// How a float is rounded to a narrower format.
#[attribute(integer = I32)]
pub enum RoundingMode {
    /// To the nearer neighbour; on a tie, to the even one.
    ToNearestEven,
    /// To the lesser neighbour.
    Downward,
    /// To the greater neighbour.
    Upward,
    /// To the neighbour that is nearer to zero.
    TowardZero,
    /// To the nearer neighbour; on a tie, away from zero.
    ToNearestAway,
}

impl From<RoundingMode> for Rounding {
    fn from(mode: RoundingMode) -> Self {
        match mode {
            RoundingMode::ToNearestEven => Self::NearestEven,
            RoundingMode::Downward => Self::Down,
            RoundingMode::Upward => Self::Up,
            RoundingMode::TowardZero => Self::TowardZero,
            RoundingMode::ToNearestAway => Self::NearestAway,
        }
    }
}

/// How an atomic update or a reduction combines two values.
#[attribute(integer = I64)]
pub enum AtomicRmwKind {
    /// The sum of floats.
    Addf,
    /// The sum of integers.
    Addi,
    /// Bitwise and.
    Andi,
    /// The new value.
    Assign,
    /// The greater float, or NaN if either is.
    Maximumf,
    /// The greater float that is a number.
    Maxnumf,
    /// The greater signed integer.
    Maxs,
    /// The greater unsigned integer.
    Maxu,
    /// The lesser float, or NaN if either is.
    Minimumf,
    /// The lesser float that is a number.
    Minnumf,
    /// The lesser signed integer.
    Mins,
    /// The lesser unsigned integer.
    Minu,
    /// The product of floats.
    Mulf,
    /// The product of integers.
    Muli,
    /// Bitwise or.
    Ori,
    /// Bitwise exclusive or.
    Xori,
}

impl AtomicRmwKind {
    /// What `old` becomes when it is combined with `new`. That is poison if either is no such number.
    pub fn combine(self, old: Datum, new: Datum) -> Datum {
        use Datum::{Float as F, Int as I};
        match (self, old, new) {
            (Self::Assign, _, new) => new,
            (Self::Addf, F(a), F(b)) => F(a + b),
            (Self::Mulf, F(a), F(b)) => F(a * b),
            (Self::Maximumf, F(a), F(b)) => F(a.maximum(b)),
            (Self::Minimumf, F(a), F(b)) => F(a.minimum(b)),
            (Self::Maxnumf, F(a), F(b)) => F(a.max_number(b)),
            (Self::Minnumf, F(a), F(b)) => F(a.min_number(b)),
            (Self::Addi, I(a), I(b)) => I(a + b),
            (Self::Muli, I(a), I(b)) => I(a * b),
            (Self::Andi, I(a), I(b)) => I(a & b),
            (Self::Ori, I(a), I(b)) => I(a | b),
            (Self::Xori, I(a), I(b)) => I(a ^ b),
            (Self::Maxs, I(a), I(b)) => I(a.max_signed(b)),
            (Self::Maxu, I(a), I(b)) => I(a.max_unsigned(b)),
            (Self::Mins, I(a), I(b)) => I(a.min_signed(b)),
            (Self::Minu, I(a), I(b)) => I(a.min_unsigned(b)),
            (_, poison @ Datum::Poison(_), _) | (_, _, poison @ Datum::Poison(_)) => poison,
            _ => Datum::POISON,
        }
    }
}
