//! Two's complement integers of any width.
//!
//! An integer is kept as its signed value, so a small value is small at any width. It is boxed exactly when it
//! does not fit an `i64`, which makes the derived equality and hash right.

use std::cmp::{Ordering, max_by, min_by};
use std::ops;

use num_bigint::{BigInt, BigUint, Sign};

/// A bit pattern of a fixed width. As in the IR, operations say whether they read it as signed or unsigned.
///
/// The operators `+ - * & | ^ !` wrap, and work on values and on references. Both sides must have the same width.
///
/// ```
/// use ir_core::Int;
///
/// let sum = Int::new(8, 200) + Int::new(8, 50);
/// assert_eq!((sum.to_u64(), sum.to_i64()), (Some(250), Some(-6)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    value: Signed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Signed {
    Small(i64),
    Big(Box<BigInt>),
}

/// Computes `$body` on the signed values without overflow, then wraps to the width.
macro_rules! on_signed {
    ($lhs:expr, $rhs:expr, |$a:ident, $b:ident| $body:expr) => {{
        debug_assert_eq!($lhs.width, $rhs.width, "integers of different widths");
        if let (Signed::Small(a), Signed::Small(b)) = (&$lhs.value, &$rhs.value) {
            let ($a, $b) = (i128::from(*a), i128::from(*b));
            Int::from_i128($lhs.width, $body)
        } else {
            let ($a, $b) = ($lhs.signed(), $rhs.signed());
            Int::from_big($lhs.width, $body)
        }
    }};
}

/// Making integers.
impl Int {
    /// The widest integer type.
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;

    /// `value`, truncated or sign-extended to `width` bits.
    pub fn new(width: u32, value: i64) -> Self {
        let value = match width {
            0 => 0,
            1..64 => value << (64 - width) >> (64 - width),
            _ => value,
        };
        Self { width, value: Signed::Small(value) }
    }

    /// `value`, truncated or zero-extended to `width` bits.
    pub fn from_u64(width: u32, value: u64) -> Self {
        Self::from_i128(width, value.into())
    }

    /// `value`, truncated or sign-extended to `width` bits.
    pub fn from_i128(width: u32, value: i128) -> Self {
        if width <= 64 || i64::try_from(value).is_ok() {
            Self::new(width, value as i64)
        } else {
            Self::from_big(width, value.into())
        }
    }

    /// `value`, truncated or zero-extended to `width` bits.
    pub fn from_u128(width: u32, value: u128) -> Self {
        Self::from_le_bytes(width, &value.to_le_bytes())
    }

    /// Little-endian bytes, truncated or zero-extended to `width` bits.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        if width > 64 {
            return Self::from_big(width, BigInt::from_bytes_le(Sign::Plus, bytes));
        }
        let low = bytes.iter().take(8).rev().fold(0, |word, &byte| word << 8 | i64::from(byte));
        Self::new(width, low)
    }

    pub(super) fn from_big(width: u32, mut value: BigInt) -> Self {
        if value.bits() >= width.into() {
            let modulus = BigInt::from(1) << width;
            value &= &modulus - 1;
            if width > 0 && value.bit((width - 1).into()) {
                value -= modulus;
            }
        }
        let value =
            i64::try_from(&value).map_or_else(|_| Signed::Big(Box::new(value)), Signed::Small);
        Self { width, value }
    }

    /// No bit set.
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    /// Only the lowest bit set.
    pub fn one(width: u32) -> Self {
        Self::new(width, 1)
    }

    /// Every bit set: -1, or the largest unsigned value.
    pub fn all_ones(width: u32) -> Self {
        Self::new(width, -1)
    }

    /// Only the highest bit set.
    pub fn signed_min(width: u32) -> Self {
        Self::all_ones(width).shift_left(width.saturating_sub(1))
    }

    /// Every bit set but the highest.
    pub fn signed_max(width: u32) -> Self {
        !&Self::signed_min(width)
    }
}

impl From<bool> for Int {
    fn from(value: bool) -> Self {
        Self::new(1, value.into())
    }
}

/// Reading integers.
impl Int {
    /// The number of bits.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.value {
            Signed::Small(value) => Some(value),
            Signed::Big(_) => None,
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        match &self.value {
            Signed::Small(value) => Some((*value).into()),
            Signed::Big(value) => (&**value).try_into().ok(),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match self.value {
            _ if self.is_negative() && self.width > 128 => None,
            Signed::Small(value @ 0..) => Some(value as u128),
            Signed::Small(value) => Some(value as u128 & u128::MAX >> (128 - self.width)),
            Signed::Big(_) => self.unsigned().try_into().ok(),
        }
    }

    /// Appends the bits as little-endian bytes, the last one padded with zeros.
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.width.div_ceil(8) as usize;
        match self.to_u128() {
            Some(bits) => out.extend(bits.to_le_bytes()),
            None => out.extend(self.unsigned().to_bytes_le()),
        }
        out.resize(end, 0);
    }

    pub(super) fn signed(&self) -> BigInt {
        match &self.value {
            Signed::Small(value) => (*value).into(),
            Signed::Big(value) => (**value).clone(),
        }
    }

    pub(super) fn unsigned(&self) -> BigUint {
        let (sign, magnitude) = self.signed().into_parts();
        if sign == Sign::Minus { (BigUint::from(1u8) << self.width) - magnitude } else { magnitude }
    }

    /// Whether no bit is set.
    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// Whether only the lowest bit is set.
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set.
    pub fn is_all_ones(&self) -> bool {
        *self == Self::all_ones(self.width)
    }

    /// Whether the highest bit is set.
    pub fn is_negative(&self) -> bool {
        match &self.value {
            Signed::Small(value) => *value < 0,
            Signed::Big(value) => value.sign() == Sign::Minus,
        }
    }

    /// Whether only the highest bit is set.
    pub fn is_signed_min(&self) -> bool {
        self.is_negative() && self.trailing_zeros() + 1 == self.width
    }

    /// Whether every bit is set but the highest.
    pub fn is_signed_max(&self) -> bool {
        (!self).is_signed_min()
    }

    /// The number of zeros above the highest set bit.
    pub fn leading_zeros(&self) -> u32 {
        if self.is_negative() { 0 } else { self.width - self.signed().bits() as u32 }
    }

    /// The number of zeros below the lowest set bit.
    pub fn trailing_zeros(&self) -> u32 {
        self.signed().trailing_zeros().map_or(self.width, |count| count as u32)
    }

    /// The number of set bits.
    pub fn count_ones(&self) -> u32 {
        if self.is_negative() {
            self.width - (!self).count_ones()
        } else {
            self.unsigned().count_ones() as u32
        }
    }

    /// Compares the signed values.
    pub fn cmp_signed(&self, other: &Self) -> Ordering {
        match (self.to_i64(), other.to_i64()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.signed().cmp(&other.signed()),
        }
    }

    /// Compares the unsigned values.
    pub fn cmp_unsigned(&self, other: &Self) -> Ordering {
        self.is_negative().cmp(&other.is_negative()).then_with(|| self.cmp_signed(other))
    }
}

/// Changing the width, and shifting.
impl Int {
    /// Truncates or sign-extends to `width` bits.
    pub fn resize_signed(&self, width: u32) -> Self {
        match self.to_i64() {
            Some(value) => Self::new(width, value),
            None => Self::from_big(width, self.signed()),
        }
    }

    /// Truncates or zero-extends to `width` bits.
    pub fn resize_unsigned(&self, width: u32) -> Self {
        if width <= self.width || !self.is_negative() {
            return self.resize_signed(width);
        }
        match self.to_u64() {
            Some(value) => Self::from_u64(width, value),
            None => Self::from_big(width, self.unsigned().into()),
        }
    }

    /// The unsigned value as the amount of a shift, if it is less than the width.
    pub fn to_shift_amount(&self) -> Option<u32> {
        u32::try_from(self.to_u64()?).ok().filter(|&amount| amount < self.width)
    }

    /// Shifts towards the highest bit. Bits shifted out are lost.
    pub fn shift_left(&self, amount: u32) -> Self {
        match self.to_i64() {
            Some(value) if amount < 64 => Self::from_i128(self.width, i128::from(value) << amount),
            _ => Self::from_big(self.width, self.signed() << amount.min(self.width)),
        }
    }

    /// Shifts towards the lowest bit, filling with the sign.
    pub fn shift_right_signed(&self, amount: u32) -> Self {
        match self.to_i64() {
            Some(value) => Self::new(self.width, value >> amount.min(63)),
            None => Self::from_big(self.width, self.signed() >> amount),
        }
    }

    /// Shifts towards the lowest bit, filling with zeros.
    pub fn shift_right_unsigned(&self, amount: u32) -> Self {
        self.resize_unsigned(self.width + 1).shift_right_signed(amount).resize_signed(self.width)
    }
}

/// Arithmetic beyond the operators. Divisions give `None` for a zero divisor and for a quotient that overflows.
impl Int {
    /// The magnitude of the signed value. The minimum stays as it is.
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The greater of two signed values.
    pub fn max_signed(self, rhs: Self) -> Self {
        max_by(self, rhs, Self::cmp_signed)
    }

    /// The greater of two unsigned values.
    pub fn max_unsigned(self, rhs: Self) -> Self {
        max_by(self, rhs, Self::cmp_unsigned)
    }

    /// The lesser of two signed values.
    pub fn min_signed(self, rhs: Self) -> Self {
        min_by(self, rhs, Self::cmp_signed)
    }

    /// The lesser of two unsigned values.
    pub fn min_unsigned(self, rhs: Self) -> Self {
        min_by(self, rhs, Self::cmp_unsigned)
    }

    /// The signed quotient, rounded towards zero.
    pub fn div_signed(&self, rhs: &Self) -> Option<Self> {
        let overflows = rhs.is_all_ones() && self.is_signed_min();
        (!rhs.is_zero() && !overflows).then(|| on_signed!(self, rhs, |a, b| a / b))
    }

    /// The signed remainder, which has the sign of `self`.
    pub fn rem_signed(&self, rhs: &Self) -> Option<Self> {
        (!rhs.is_zero()).then(|| on_signed!(self, rhs, |a, b| a % b))
    }

    /// The signed quotient, rounded down.
    pub fn floor_div_signed(&self, rhs: &Self) -> Option<Self> {
        let (quotient, remainder) = (self.div_signed(rhs)?, self.rem_signed(rhs)?);
        let rounded_up = !remainder.is_zero() && self.is_negative() != rhs.is_negative();
        Some(&quotient - &Self::new(self.width, rounded_up.into()))
    }

    /// The signed quotient, rounded up.
    pub fn ceil_div_signed(&self, rhs: &Self) -> Option<Self> {
        let inexact = !self.rem_signed(rhs)?.is_zero();
        Some(&self.floor_div_signed(rhs)? + &Self::new(self.width, inexact.into()))
    }

    /// The unsigned quotient, rounded down.
    pub fn div_unsigned(&self, rhs: &Self) -> Option<Self> {
        self.as_unsigned(rhs, Self::div_signed)
    }

    /// The unsigned remainder.
    pub fn rem_unsigned(&self, rhs: &Self) -> Option<Self> {
        self.as_unsigned(rhs, Self::rem_signed)
    }

    /// The unsigned quotient, rounded up.
    pub fn ceil_div_unsigned(&self, rhs: &Self) -> Option<Self> {
        self.as_unsigned(rhs, Self::ceil_div_signed)
    }

    /// With one more bit, the signed values are the unsigned ones.
    fn as_unsigned(&self, rhs: &Self, signed: fn(&Self, &Self) -> Option<Self>) -> Option<Self> {
        let wider = self.width + 1;
        Some(
            signed(&self.resize_unsigned(wider), &rhs.resize_unsigned(wider))?
                .resize_signed(self.width),
        )
    }

    /// The high half of the signed product.
    pub fn mul_high_signed(&self, rhs: &Self) -> Self {
        self.mul_high(rhs, Self::resize_signed)
    }

    /// The high half of the unsigned product.
    pub fn mul_high_unsigned(&self, rhs: &Self) -> Self {
        self.mul_high(rhs, Self::resize_unsigned)
    }

    fn mul_high(&self, rhs: &Self, extend: fn(&Self, u32) -> Self) -> Self {
        let product = &extend(self, 2 * self.width) * &extend(rhs, 2 * self.width);
        product.shift_right_signed(self.width).resize_signed(self.width)
    }
}

macro_rules! wrapping_operators {
    ($($name:ident $method:ident,)*) => {$(
        impl ops::$name for &Int {
            type Output = Int;

            fn $method(self, rhs: Self) -> Int {
                on_signed!(self, rhs, |a, b| ops::$name::$method(a, b))
            }
        }

        impl ops::$name for Int {
            type Output = Self;

            fn $method(self, rhs: Self) -> Self {
                ops::$name::$method(&self, &rhs)
            }
        }
    )*};
}

wrapping_operators!(Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor,);

impl ops::Neg for &Int {
    type Output = Int;

    fn neg(self) -> Int {
        &Int::zero(self.width) - self
    }
}

impl ops::Not for Int {
    type Output = Self;

    fn not(self) -> Self {
        !&self
    }
}

impl ops::Not for &Int {
    type Output = Int;

    fn not(self) -> Int {
        self ^ &Int::all_ones(self.width)
    }
}
