//! The one place where an exact value is rounded to a format. Every float operation ends here.

use num_bigint::{BigInt, BigUint, Sign};

use super::{Float, FloatFormat};

/// Which neighbour stands for a value that lies between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// The nearer one; on a tie, the even one.
    #[default]
    NearestEven,
    /// The nearer one; on a tie, the one farther from zero.
    NearestAway,
    /// The one nearer to zero.
    TowardZero,
    /// The greater one.
    Up,
    /// The lesser one.
    Down,
}

impl Rounding {
    /// Whether magnitudes of this sign are always rounded down.
    fn truncates(self, negative: bool) -> bool {
        self == Self::TowardZero || self == if negative { Self::Up } else { Self::Down }
    }
}

/// `significand * 2^exponent`, with a sign that zero has too.
pub(super) struct Exact {
    pub negative: bool,
    pub significand: BigUint,
    pub exponent: i64,
}

/// More bits than any format's precision and a rounding bit.
pub(super) const GUARDED_BITS: u64 = 120;

impl Exact {
    pub fn new(negative: bool, significand: BigUint, exponent: i64) -> Self {
        Self { negative, significand, exponent }
    }

    /// A value that rounds as any between `truncated` and its successor does, if `inexact`.
    /// `truncated` must then have at least [`GUARDED_BITS`].
    pub fn with_sticky_bit(
        negative: bool,
        truncated: BigUint,
        exponent: i64,
        inexact: bool,
    ) -> Self {
        Self::new(negative, (truncated << 1u8) + u8::from(inexact), exponent - 1)
    }

    /// A value that rounds as `self / divisor` does. The divisor is not zero.
    pub fn quotient(self, divisor: &Self) -> Self {
        let shift =
            (GUARDED_BITS + divisor.significand.bits()).saturating_sub(self.significand.bits());
        let dividend = self.significand << shift;
        let quotient = &dividend / &divisor.significand;
        let inexact = &quotient * &divisor.significand != dividend;
        let exponent = self.exponent - divisor.exponent - shift as i64;
        Self::with_sticky_bit(self.negative != divisor.negative, quotient, exponent, inexact)
    }

    pub fn signed_significand(self) -> BigInt {
        BigInt::from_biguint(if self.negative { Sign::Minus } else { Sign::Plus }, self.significand)
    }

    /// Rounds to a multiple of `2^unit`, which becomes the exponent.
    pub fn in_units_of(self, unit: i64, rounding: Rounding) -> Self {
        let dropped = unit.abs_diff(self.exponent);
        if unit <= self.exponent {
            return Self::new(self.negative, self.significand << dropped, unit);
        }
        let kept = &self.significand >> dropped;
        let half = self.significand.bit(dropped - 1);
        let rest = self.significand.trailing_zeros().is_some_and(|zeros| zeros < dropped - 1);
        let increment = match rounding {
            Rounding::NearestEven => half && (rest || kept.bit(0)),
            Rounding::NearestAway => half,
            _ => (half || rest) && !rounding.truncates(self.negative),
        };
        Self::new(self.negative, kept + u8::from(increment), unit)
    }

    pub fn round(self, format: FloatFormat, rounding: Rounding) -> Float {
        let negative = self.negative;
        if self.significand == BigUint::ZERO {
            return Float::zero(format).with_sign(negative);
        }
        if negative && !format.has_sign() {
            return Float::invalid(format);
        }
        let (precision, least) = (format.precision(), i64::from(format.least_exponent()));
        let unit = least.max(self.exponent + self.significand.bits() as i64 - i64::from(precision));
        let rounded =
            u128::try_from(self.in_units_of(unit, rounding).significand).unwrap_or(u128::MAX);
        // Rounding up may carry into one more bit.
        let carry = (rounded >> precision) as u32;
        let (significand, unit) = (rounded >> carry, unit + i64::from(carry));

        let layout = format.layout();
        let leading = 1 << (precision - 1);
        let biased = if significand < leading {
            0
        } else {
            (unit - least) as u128 + u128::from(format.has_sign())
        };
        let fraction =
            if format.stores_leading_bit() { significand } else { significand & !leading };
        let largest = Float::largest(format);
        let bits = biased << layout.fraction_bits | fraction;
        if biased >> layout.exponent_bits == 0 && bits <= largest.to_bits() {
            Float::from_bits(format, bits).with_sign(negative)
        } else if rounding.truncates(negative) {
            largest.with_sign(negative)
        } else {
            Float::unbounded(format, negative)
        }
    }
}
