//! Correctly rounded float arithmetic and comparison: the result is computed exactly, then rounded once.

use std::cmp::Ordering;
use std::ops;

use num_bigint::{BigInt, Sign};

use super::round::{Exact, GUARDED_BITS};
use super::{Float, FloatFormat, Rounding};

impl Exact {
    /// Both significands with their signs, scaled to the lesser exponent, and that exponent.
    fn aligned(self, other: Self) -> (BigInt, BigInt, i64) {
        let unit = self.exponent.min(other.exponent);
        let scaled =
            |exact: Self| exact.in_units_of(unit, Rounding::TowardZero).signed_significand();
        (scaled(self), scaled(other), unit)
    }

    fn sum(self, other: Self) -> Self {
        let both_negative = self.negative && other.negative;
        let (a, b, exponent) = self.aligned(other);
        let (sign, magnitude) = (a + b).into_parts();
        Self::new(both_negative || sign == Sign::Minus, magnitude, exponent)
    }

    fn product(self, other: Self) -> Self {
        Self::new(
            self.negative != other.negative,
            self.significand * other.significand,
            self.exponent + other.exponent,
        )
    }
}

impl Float {
    /// Compares values, of any two formats. Zeros are equal, and a NaN is unordered.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        if self.is_native() && other.is_native() {
            return self.to_f64().partial_cmp(&other.to_f64());
        } else if self.is_nan() || other.is_nan() {
            return None;
        }
        let rank =
            |value: Self| i8::from(value.is_infinite()) * if value.is_negative() { -1 } else { 1 };
        Some(match (self.exact(), other.exact()) {
            (Some(a), Some(b)) => {
                let (a, b, _) = a.aligned(b);
                a.cmp(&b)
            }
            _ => rank(self).cmp(&rank(other)),
        })
    }

    /// The greater value, or NaN if either is. Positive zero is greater than negative zero.
    pub fn maximum(self, other: Self) -> Self {
        self.first_nan(other).unwrap_or(if self.is_below(other) { other } else { self })
    }

    /// The lesser value, or NaN if either is. Negative zero is less than positive zero.
    pub fn minimum(self, other: Self) -> Self {
        self.first_nan(other).unwrap_or(if other.is_below(self) { other } else { self })
    }

    /// As [`maximum`](Self::maximum), but a single NaN gives the other value.
    pub fn max_number(self, other: Self) -> Self {
        self.only_number(other).unwrap_or_else(|| self.maximum(other))
    }

    /// As [`minimum`](Self::minimum), but a single NaN gives the other value.
    pub fn min_number(self, other: Self) -> Self {
        self.only_number(other).unwrap_or_else(|| self.minimum(other))
    }

    /// `self * factor + addend`, rounded once.
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        let native = match self.format() {
            FloatFormat::F32 => {
                Some(self.to_f32().mul_add(factor.to_f32(), addend.to_f32()).into())
            }
            FloatFormat::F64 => {
                Some(self.to_f64().mul_add(factor.to_f64(), addend.to_f64()).into())
            }
            _ => None,
        };
        if let Some(result) = native.filter(|result: &Self| !result.is_nan()) {
            return result;
        }
        match (self.exact(), factor.exact(), addend.exact()) {
            (Some(a), Some(b), Some(c)) => self.rounded(a.product(b).sum(c)),
            (Some(_), Some(_), None) => self.first_nan(addend).unwrap_or(addend),
            _ => self * factor + addend,
        }
    }

    /// The square root, correctly rounded.
    pub fn sqrt(self) -> Self {
        // `f64` has more than twice the precision of `f32`, so rounding twice does no harm.
        if self.is_native() && self.to_f64() > 0.0 {
            return Self::from_f64(self.format(), self.to_f64().sqrt());
        }
        match self.exact() {
            _ if self.is_zero() => self,
            _ if self.is_nan() => self.quiet_nan(self.format()),
            _ if self.is_negative() => Self::invalid(self.format()),
            None => self,
            Some(exact) => {
                let half_unit = exact.exponent.div_euclid(2) - GUARDED_BITS as i64;
                let square = exact.in_units_of(2 * half_unit, Rounding::TowardZero).significand;
                let root = square.sqrt();
                let inexact = &root * &root != square;
                self.rounded(Exact::with_sticky_bit(false, root, half_unit, inexact))
            }
        }
    }

    /// Whether the hardware computes in its format.
    fn is_native(self) -> bool {
        matches!(self.format(), FloatFormat::F32 | FloatFormat::F64)
    }

    fn is_below(self, other: Self) -> bool {
        self.is_negative() && !other.is_negative() || self.compare(other) == Some(Ordering::Less)
    }

    fn first_nan(self, other: Self) -> Option<Self> {
        debug_assert_eq!(self.format(), other.format(), "floats of different formats");
        [self, other]
            .into_iter()
            .find(|value| value.is_nan())
            .map(|nan| nan.quiet_nan(nan.format()))
    }

    fn only_number(self, other: Self) -> Option<Self> {
        (self.is_nan() != other.is_nan()).then_some(if self.is_nan() { other } else { self })
    }

    fn rounded(self, exact: Exact) -> Self {
        exact.round(self.format(), Rounding::NearestEven)
    }

    fn add_numbers(self, rhs: Self) -> Self {
        self.add_signed(rhs, rhs.is_negative())
    }

    fn sub_numbers(self, rhs: Self) -> Self {
        self.add_signed(rhs, !rhs.is_negative())
    }

    /// Adds the magnitude of `rhs` with a sign that its format may not be able to hold.
    fn add_signed(self, rhs: Self, negative: bool) -> Self {
        match (self.exact(), rhs.exact()) {
            (Some(a), Some(b)) => self.rounded(a.sum(Exact { negative, ..b })),
            (Some(_), None) => rhs.with_sign(negative),
            (None, None) if self.is_negative() != negative => Self::invalid(self.format()),
            (None, _) => self,
        }
    }

    fn mul_numbers(self, rhs: Self) -> Self {
        match (self.exact(), rhs.exact()) {
            (Some(a), Some(b)) => self.rounded(a.product(b)),
            _ if self.is_zero() || rhs.is_zero() => Self::invalid(self.format()),
            _ => Self::unbounded(self.format(), self.is_negative() != rhs.is_negative()),
        }
    }

    fn div_numbers(self, rhs: Self) -> Self {
        let (format, negative) = (self.format(), self.is_negative() != rhs.is_negative());
        match (self.exact(), rhs.exact()) {
            (Some(a), Some(b)) if !rhs.is_zero() => self.rounded(a.quotient(&b)),
            (Some(_), None) => Self::zero(format).with_sign(negative),
            (None, None) => Self::invalid(format),
            _ if self.is_zero() => Self::invalid(format),
            _ => Self::unbounded(format, negative),
        }
    }

    /// The remainder of the truncated quotient, as C's `fmod`.
    fn rem_numbers(self, rhs: Self) -> Self {
        match (self.exact(), rhs.exact()) {
            (Some(a), Some(b)) if !rhs.is_zero() => {
                let (a, b, exponent) = a.aligned(b);
                self.rounded(Exact::new(self.is_negative(), (a % b).into_parts().1, exponent))
            }
            (Some(_), None) => self,
            _ => Self::invalid(self.format()),
        }
    }
}

/// The hardware computes `f32` and `f64`, except for NaNs, whose bits differ between machines.
macro_rules! operators {
    ($($name:ident $method:ident $on_numbers:ident,)*) => {$(
        impl ops::$name for Float {
            type Output = Self;

            fn $method(self, rhs: Self) -> Self {
                let native = match self.format() {
                    FloatFormat::F32 => Some(Self::from(ops::$name::$method(self.to_f32(), rhs.to_f32()))),
                    FloatFormat::F64 => Some(Self::from(ops::$name::$method(self.to_f64(), rhs.to_f64()))),
                    _ => None,
                };
                let result = native.filter(|result| !result.is_nan()).or_else(|| self.first_nan(rhs));
                result.unwrap_or_else(|| self.$on_numbers(rhs))
            }
        }
    )*};
}

operators!(Add add add_numbers, Sub sub sub_numbers, Mul mul mul_numbers, Div div div_numbers, Rem rem rem_numbers,);
