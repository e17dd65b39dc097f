//! Floats in decimal: reading with a single rounding, and printing with MLIR's choice of digits.

use std::fmt::{self, Write};

use num_bigint::BigUint;

use super::float::Class;
use super::round::Exact;
use super::{Float, FloatFormat, Rounding};

/// No tie between two values of any format has this many significant digits, so later ones only break ties.
const DECIDING_DIGITS: usize = 12_000;

/// Ten to this power overflows every format, and its reciprocal underflows every one.
const BEYOND_RANGE: i64 = 5_000;

/// The digits of the short form, as in `1.500000e+00`.
const SHORT_DIGITS: usize = 6;

/// The long form switches to an exponent rather than pad with more zeros than this.
const MOST_PADDING: i32 = 3;

impl Float {
    /// The value nearest to an unsigned decimal such as `12`, `1.` or `2.5e-3`.
    pub fn from_decimal(format: FloatFormat, text: &str) -> Option<Self> {
        if !text.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        // The standard library rounds correctly, but it clips exponents that a very long mantissa could offset.
        match format {
            FloatFormat::F32 if text.len() < DECIDING_DIGITS => {
                text.parse::<f32>().ok().map(Self::from)
            }
            FloatFormat::F64 if text.len() < DECIDING_DIGITS => {
                text.parse::<f64>().ok().map(Self::from)
            }
            _ => Some(read_exact(text)?.round(format, Rounding::NearestEven)),
        }
    }

    /// The decimal literal that the IR uses for this value, or `None` where it writes the bits in hexadecimal.
    pub fn to_decimal(self) -> Option<String> {
        let Class::Finite { significand, exponent } = self.class() else { return None };
        let format = self.format();
        let mut text = String::with_capacity(24);
        if self.is_negative() {
            text.push('-');
        }
        let start = text.len();
        let reads_back =
            |text: &str| Self::from_decimal(format, &text[start..]) == Some(self.abs());

        Digits::new(significand, exponent, SHORT_DIGITS).write_short(&mut text).ok()?;
        if reads_back(&text) {
            return Some(text);
        }
        text.truncate(start);
        let count = 2 + format.precision() as usize * 59 / 196;
        Digits::new(significand, exponent, count).write_long(&mut text, count)?;
        // Only `f80` has two encodings of some values.
        (!format.stores_leading_bit() || reads_back(&text)).then_some(text)
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_decimal() {
            Some(text) => f.write_str(&text),
            None => write!(f, "0x{:X}", self.to_bits()),
        }
    }
}

/// A value that rounds as the decimal `text` does.
fn read_exact(text: &str) -> Option<Exact> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let power = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    if power.is_empty()
        || ![whole, fraction, power]
            .iter()
            .all(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
    {
        return None;
    }
    let power = i64::from(power.parse().unwrap_or(u32::MAX))
        * if exponent.starts_with('-') { -1 } else { 1 };

    let mut digits: Vec<u8> =
        whole.bytes().chain(fraction.bytes()).skip_while(|&digit| digit == b'0').collect();
    let magnitude =
        (power - fraction.len() as i64 + digits.len() as i64).clamp(-BEYOND_RANGE, BEYOND_RANGE);
    digits.truncate(digits.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1));
    if digits.len() > DECIDING_DIGITS {
        digits.truncate(DECIDING_DIGITS);
        digits.push(b'1');
    }
    let power = magnitude - digits.len() as i64;
    let significand = BigUint::parse_bytes(&digits, 10).unwrap_or_default();
    let fives = BigUint::from(5u8).pow(power.unsigned_abs() as u32);
    Some(if power >= 0 {
        Exact::new(false, significand * fives, power)
    } else {
        Exact::new(false, significand, power).quotient(&Exact::new(false, fives, 0))
    })
}

/// `value * 10^exponent`, where `value` does not end in zero unless it is zero.
struct Digits {
    value: u128,
    exponent: i32,
}

impl Digits {
    /// At most `count` digits of `significand * 2^exponent`.
    ///
    /// They are not always the nearest: MLIR's text comes from cutting the exact digits off at a place estimated
    /// from their length in bits, and rounding only what is left. 196/59 is its estimate of bits per digit.
    fn new(significand: u128, exponent: i32, count: usize) -> Self {
        if significand == 0 {
            return Self { value: 0, exponent: 0 };
        }
        let zeros = significand.trailing_zeros();
        let (odd, exponent) = (significand >> zeros, exponent + zeros as i32);
        let (base, power) = (if exponent < 0 { 5u128 } else { 2 }, exponent.unsigned_abs());
        let surplus =
            |bits: u64| (bits.saturating_sub((count as u64 * 196).div_ceil(59)) * 59 / 196) as u32;

        let (mut value, mut dropped) =
            match base.checked_pow(power).and_then(|scale| scale.checked_mul(odd)) {
                Some(exact) => {
                    let dropped = surplus(u64::from(exact.ilog2() + 1));
                    (exact / 10u128.pow(dropped), dropped)
                }
                None => {
                    let exact = BigUint::from(base).pow(power) * odd;
                    let dropped = surplus(exact.bits());
                    // At most `count + 2` digits are left, and `count` is at most 36.
                    (
                        (exact / BigUint::from(10u8).pow(dropped)).try_into().unwrap_or(u128::MAX),
                        dropped,
                    )
                }
            };
        if let Some(excess) =
            (value.ilog10() + 1).checked_sub(count as u32).filter(|&excess| excess > 0)
        {
            value = (value / 10u128.pow(excess - 1) + 5) / 10;
            dropped += excess;
        }
        while value % 10 == 0 {
            value /= 10;
            dropped += 1;
        }
        Self { value, exponent: exponent.min(0) + dropped as i32 }
    }

    fn write_short(&self, out: &mut String) -> fmt::Result {
        let mut buffer = itoa::Buffer::new();
        let (first, rest) = buffer.format(self.value).split_at(1);
        write!(out, "{first}.{rest:0<SHORT_DIGITS$}e{:+03}", self.exponent + rest.len() as i32)
    }

    /// Fails for an integer that would be written without a point, which would not read back as a float.
    fn write_long(&self, out: &mut String, count: usize) -> Option<()> {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.value);
        let whole = self.exponent + digits.len() as i32;
        let written =
            if self.exponent > MOST_PADDING || whole > count as i32 || whole <= -MOST_PADDING {
                let (first, rest) = digits.split_at(1);
                write!(out, "{first}.{rest:0<1}E{:+}", whole - 1)
            } else if self.exponent >= 0 {
                return None;
            } else if whole > 0 {
                let (whole, fraction) = digits.split_at(whole as usize);
                write!(out, "{whole}.{fraction}")
            } else {
                write!(out, "0.{digits:0>0$}", self.exponent.unsigned_abs() as usize)
            };
        written.ok()
    }
}
