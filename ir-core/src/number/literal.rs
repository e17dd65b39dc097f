//! Numeric literals: integers in both directions, and floats given by their bits.

use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};

use super::{Float, FloatFormat, Int};

/// The most digits that a decimal integer literal may have, since converting them takes quadratic time.
/// Hexadecimal literals have no limit, and longer integers print as such.
pub const MAX_DECIMAL_DIGITS: usize = 20_000;

/// Every integer of this many bits has at most [`MAX_DECIMAL_DIGITS`] digits.
const MAX_DECIMAL_BITS: u64 = MAX_DECIMAL_DIGITS as u64 * 3321 / 1000;

/// Why a literal has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LiteralError {
    /// The text is not a number of the kind asked for.
    #[error("this is not a well-formed number")]
    Malformed,
    /// The type cannot hold the value.
    #[error("this number is out of range for its type")]
    OutOfRange,
    /// There are more than [`MAX_DECIMAL_DIGITS`] digits.
    #[error(
        "a decimal integer may have at most {MAX_DECIMAL_DIGITS} digits; write it in hexadecimal"
    )]
    TooLong,
    /// A float was written as a decimal integer.
    #[error("a float needs a decimal point, as in `1.0`, or its bits in hexadecimal")]
    IntegerAsFloat,
    /// A float's bits have a minus sign.
    #[error("a float given by its bits cannot have a minus sign")]
    NegatedBits,
}

impl Int {
    /// Reads a decimal or `0x` literal, whose minus sign is given apart.
    ///
    /// A literal without a minus may set the highest bit unless `signed`: 255 is a valid `i8` but no `si8`.
    pub fn from_literal(
        digits: &str,
        negative: bool,
        width: u32,
        signed: bool,
    ) -> Result<Self, LiteralError> {
        let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |hex| (hex, 16));
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return Err(LiteralError::Malformed);
        }
        let (bits, magnitude) = if let Ok(small) = u64::from_str_radix(digits, radix) {
            (u64::from(64 - small.leading_zeros()), Self::from_u64(width, small))
        } else {
            let digits = digits.trim_start_matches('0');
            if digits.len() - 1 > width as usize / 3 {
                return Err(LiteralError::OutOfRange);
            }
            if radix == 10 && digits.len() > MAX_DECIMAL_DIGITS {
                return Err(LiteralError::TooLong);
            }
            let big =
                BigInt::parse_bytes(digits.as_bytes(), radix).ok_or(LiteralError::Malformed)?;
            (big.bits(), Self::from_big(width, big))
        };
        let value = if negative { -&magnitude } else { magnitude };
        let keeps_sign =
            if negative { value.is_negative() } else { !signed || !value.is_negative() };
        if bits <= width.into() && keeps_sign { Ok(value) } else { Err(LiteralError::OutOfRange) }
    }

    /// Shows the unsigned value, where `Display` shows the signed one.
    pub fn display_unsigned(&self) -> impl fmt::Display {
        fmt::from_fn(|f| match self.to_u64() {
            Some(value) => f.write_str(itoa::Buffer::new().format(value)),
            None => write_magnitude(f, &self.unsigned()),
        })
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(value) = self.to_i64() {
            return f.write_str(itoa::Buffer::new().format(value));
        }
        let (sign, magnitude) = self.signed().into_parts();
        if sign == Sign::Minus {
            f.write_str("-")?;
        }
        write_magnitude(f, &magnitude)
    }
}

fn write_magnitude(f: &mut fmt::Formatter<'_>, magnitude: &BigUint) -> fmt::Result {
    if magnitude.bits() > MAX_DECIMAL_BITS {
        write!(f, "0x{magnitude:X}")
    } else {
        write!(f, "{magnitude}")
    }
}

impl Float {
    /// Reads a literal of the IR, whose minus sign is given apart: a decimal with a point, or bits after `0x`.
    pub fn from_literal(
        text: &str,
        negative: bool,
        format: FloatFormat,
    ) -> Result<Self, LiteralError> {
        if text.starts_with("0x") {
            if negative {
                return Err(LiteralError::NegatedBits);
            }
            return Ok(Self::from_int_bits(
                format,
                &Int::from_literal(text, false, format.width(), false)?,
            ));
        }
        if !text.contains('.') {
            return Err(LiteralError::IntegerAsFloat);
        }
        let magnitude = Self::from_decimal(format, text).ok_or(LiteralError::Malformed)?;
        let is_zero =
            || !text.chars().take_while(|c| !c.is_alphabetic()).any(|c| matches!(c, '1'..='9'));
        match negative {
            true if format.has_sign() => Ok(-magnitude),
            true if !is_zero() => Err(LiteralError::OutOfRange),
            _ => Ok(magnitude),
        }
    }
}
