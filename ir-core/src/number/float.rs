//! A float as its exact bits: what they mean, and conversions to other formats and to integers.

use std::{fmt, ops};

use num_bigint::{BigInt, BigUint};

use super::format::Specials;
use super::round::Exact;
use super::{FloatFormat, Int, Rounding};

/// A value of any [`FloatFormat`].
///
/// `==` compares bits, as attributes do; [`compare`](Self::compare) compares values. The operators `+ - * / %` round
/// to nearest even, and both sides must have the same format. `Display` gives the literal of the IR.
///
/// ```
/// use ir_core::{Float, FloatFormat};
///
/// let half = |value| Float::from_f64(FloatFormat::F16, value);
/// assert_eq!(half(2048.0) + half(1.0), half(2048.0));
/// assert_eq!(half(0.5).to_string(), "5.000000e-01");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    format: FloatFormat,
    bits: u128,
}

/// What a float's bits mean, its sign aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Nan,
    Infinite,
    /// `significand * 2^exponent`.
    Finite {
        significand: u128,
        exponent: i32,
    },
}

const fn ones(count: u32) -> u128 {
    if count == 0 { 0 } else { u128::MAX >> (128 - count) }
}

/// Making floats.
impl Float {
    /// The float that the low bits of `bits` encode.
    pub const fn from_bits(format: FloatFormat, bits: u128) -> Self {
        Self { format, bits: bits & ones(format.width()) }
    }

    /// The float that the low bits of `bits` encode.
    pub fn from_int_bits(format: FloatFormat, bits: &Int) -> Self {
        Self::from_bits(format, bits.resize_unsigned(format.width()).to_u128().unwrap_or_default())
    }

    /// The value of `format` nearest to `value`.
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        Self::from(value).convert(format, Rounding::NearestEven)
    }

    /// The signed value of `int`, rounded.
    pub fn from_signed(format: FloatFormat, int: &Int, rounding: Rounding) -> Self {
        match (int.to_i64(), format, rounding) {
            (Some(small), FloatFormat::F32, Rounding::NearestEven) => (small as f32).into(),
            (Some(small), FloatFormat::F64, Rounding::NearestEven) => (small as f64).into(),
            _ => Exact::new(int.is_negative(), int.signed().into_parts().1, 0)
                .round(format, rounding),
        }
    }

    /// The unsigned value of `int`, rounded.
    pub fn from_unsigned(format: FloatFormat, int: &Int, rounding: Rounding) -> Self {
        Exact::new(false, int.unsigned(), 0).round(format, rounding)
    }

    /// Positive zero, or the smallest value of the format that has no zero.
    pub const fn zero(format: FloatFormat) -> Self {
        Self::from_bits(format, 0)
    }

    /// The value 1.
    pub fn one(format: FloatFormat) -> Self {
        Self::from_f64(format, 1.0)
    }

    /// The largest finite value.
    pub fn largest(format: FloatFormat) -> Self {
        let layout = format.layout();
        let all = ones(layout.exponent_bits + layout.fraction_bits);
        let bits = match layout.specials {
            Specials::Ieee => all - (1 << layout.fraction_bits),
            Specials::NanAllOnes => all - 1,
            Specials::NanNegativeZero | Specials::Finite => all,
        };
        Self::from_bits(format, bits)
    }

    /// Positive infinity, if the format has it.
    pub fn infinity(format: FloatFormat) -> Option<Self> {
        let layout = format.layout();
        let leading = u128::from(format.stores_leading_bit()) << (format.precision() - 1);
        let bits = ones(layout.exponent_bits) << layout.fraction_bits | leading;
        format.has_infinity().then_some(Self::from_bits(format, bits))
    }

    /// The quiet NaN without a payload, if the format has one.
    pub fn nan(format: FloatFormat) -> Option<Self> {
        let bits = match format.layout().specials {
            Specials::Ieee => Self::infinity(format)?.bits | 1 << (format.precision() - 2),
            Specials::NanAllOnes => !format.sign_mask(),
            Specials::NanNegativeZero => format.sign_mask(),
            Specials::Finite => return None,
        };
        Some(Self::from_bits(format, bits))
    }

    /// The result of an invalid operation. A format without NaN has no right answer and gets zero.
    pub(super) fn invalid(format: FloatFormat) -> Self {
        Self::nan(format).unwrap_or(Self::zero(format))
    }

    /// What stands for a value beyond every finite one.
    pub(super) fn unbounded(format: FloatFormat, negative: bool) -> Self {
        Self::infinity(format)
            .or(Self::nan(format))
            .unwrap_or(Self::largest(format))
            .with_sign(negative)
    }
}

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self::from_bits(FloatFormat::F32, value.to_bits().into())
    }
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Self::from_bits(FloatFormat::F64, value.to_bits().into())
    }
}

/// Reading floats.
impl Float {
    /// The encoding.
    pub const fn format(self) -> FloatFormat {
        self.format
    }

    /// The encoded bits.
    pub const fn to_bits(self) -> u128 {
        self.bits
    }

    /// The encoded bits, as an integer of the format's width.
    pub fn to_int_bits(self) -> Int {
        Int::from_u128(self.format.width(), self.bits)
    }

    pub(super) fn class(self) -> Class {
        let (format, layout) = (self.format, self.format.layout());
        let magnitude = self.bits & !format.sign_mask();
        let (biased, fraction) =
            (magnitude >> layout.fraction_bits, magnitude & ones(layout.fraction_bits));
        let leading = 1 << (format.precision() - 1);
        let is_normal = biased != 0 || !format.has_sign();
        match layout.specials {
            Specials::Ieee
                if is_normal && format.stores_leading_bit() && fraction & leading == 0 =>
            {
                Class::Nan
            }
            Specials::Ieee if biased == ones(layout.exponent_bits) => {
                if fraction & !leading == 0 {
                    Class::Infinite
                } else {
                    Class::Nan
                }
            }
            Specials::NanAllOnes
                if magnitude == ones(layout.exponent_bits + layout.fraction_bits) =>
            {
                Class::Nan
            }
            Specials::NanNegativeZero if self.bits == format.sign_mask() => Class::Nan,
            _ if is_normal => Class::Finite {
                significand: fraction | leading,
                exponent: biased as i32 - layout.bias - (format.precision() as i32 - 1),
            },
            _ => Class::Finite { significand: fraction, exponent: format.least_exponent() },
        }
    }

    /// The value, if it is finite.
    pub(super) fn exact(self) -> Option<Exact> {
        let Class::Finite { significand, exponent } = self.class() else { return None };
        Some(Exact::new(self.is_negative(), significand.into(), exponent.into()))
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> bool {
        self.class() == Class::Nan
    }

    /// Whether this is an infinity.
    pub fn is_infinite(self) -> bool {
        self.class() == Class::Infinite
    }

    /// Whether this is neither a NaN nor an infinity.
    pub fn is_finite(self) -> bool {
        matches!(self.class(), Class::Finite { .. })
    }

    /// Whether this is a zero of either sign.
    pub fn is_zero(self) -> bool {
        matches!(self.class(), Class::Finite { significand: 0, .. })
    }

    /// Whether this is finite, and neither zero nor subnormal.
    pub fn is_normal(self) -> bool {
        matches!(self.class(), Class::Finite { significand, .. } if significand >> (self.format.precision() - 1) != 0)
    }

    /// Whether the sign bit is set, as it is for negative zero too.
    pub fn is_negative(self) -> bool {
        self.bits & self.format.sign_mask() != 0
    }

    /// The same magnitude with the given sign, where the format has such a value.
    pub fn with_sign(self, negative: bool) -> Self {
        let sign = self.format.sign_mask();
        let magnitude = self.bits & !sign;
        if magnitude == 0 && self.format.layout().specials == Specials::NanNegativeZero {
            return self;
        }
        Self { bits: if negative { magnitude | sign } else { magnitude }, ..self }
    }

    /// The magnitude.
    pub fn abs(self) -> Self {
        self.with_sign(false)
    }
}

/// Conversions.
impl Float {
    /// Rounds to another format.
    ///
    /// Where that has no infinity, overflow gives its NaN, or failing that its largest value. A NaN keeps its sign
    /// and the high bits of its payload, and becomes quiet.
    pub fn convert(self, format: FloatFormat, rounding: Rounding) -> Self {
        if format == self.format {
            return self;
        }
        match (self.format, format, rounding) {
            _ if self.is_nan() => {}
            (FloatFormat::F32, FloatFormat::F64, _) => return f64::from(self.to_f32()).into(),
            (FloatFormat::F64, FloatFormat::F32, Rounding::NearestEven) => {
                return (self.to_f64() as f32).into();
            }
            _ => {}
        }
        match self.exact() {
            Some(exact) => exact.round(format, rounding),
            None if self.is_infinite() => Self::unbounded(format, self.is_negative()),
            None => self.quiet_nan(format),
        }
    }

    /// The same value in another format, if it has that value. Any NaN counts as the same.
    pub fn convert_exact(self, format: FloatFormat) -> Option<Self> {
        let converted = self.convert(format, Rounding::NearestEven);
        let same_value = converted.compare(self).is_some_and(|order| order.is_eq());
        let same = same_value && converted.is_negative() == self.is_negative();
        (same || self.is_nan() && converted.is_nan()).then_some(converted)
    }

    pub(super) fn quiet_nan(self, format: FloatFormat) -> Self {
        let mut nan = Self::invalid(format);
        if self.format.has_infinity() && format.has_infinity() {
            let (from, to) = (self.format.precision() - 1, format.precision() - 1);
            nan.bits |= self.bits << (128 - from) >> (128 - to);
        }
        nan.with_sign(self.is_negative())
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::F64, Rounding::NearestEven).bits as u64)
    }

    /// The nearest `f32`.
    pub fn to_f32(self) -> f32 {
        f32::from_bits(self.convert(FloatFormat::F32, Rounding::NearestEven).bits as u32)
    }

    /// The integer part, if a signed integer of `width` bits holds it.
    pub fn to_signed(self, width: u32) -> Option<Int> {
        let value = self.integer_part()?;
        Some(Int::from_big(width, value.clone())).filter(|int| int.signed() == value)
    }

    /// The integer part, if an unsigned integer of `width` bits holds it.
    pub fn to_unsigned(self, width: u32) -> Option<Int> {
        let value = BigUint::try_from(self.integer_part()?).ok()?;
        (value.bits() <= width.into()).then(|| Int::from_big(width, value.into()))
    }

    fn integer_part(self) -> Option<BigInt> {
        Some(self.exact()?.in_units_of(0, Rounding::TowardZero).signed_significand())
    }

    /// Rounds to an integral value of the same format.
    pub fn round_to_integral(self, rounding: Rounding) -> Self {
        match self.exact() {
            Some(exact) if exact.exponent < 0 => {
                exact.in_units_of(0, rounding).round(self.format, rounding)
            }
            _ => self,
        }
    }
}

impl ops::Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_sign(!self.is_negative())
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : {}", self.format)
    }
}
