//! The float formats, as a table of their layouts.

use std::fmt;

/// How a format spends bit patterns on values that are not finite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Specials {
    /// The highest exponent holds the infinities and NaNs.
    Ieee,
    /// No infinity; NaN has every exponent and fraction bit set.
    NanAllOnes,
    /// No infinity; NaN takes the place of negative zero.
    NanNegativeZero,
    /// Every pattern is finite.
    Finite,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    name: &'static str,
    pub exponent_bits: u32,
    /// The stored bits of the significand.
    pub fraction_bits: u32,
    pub bias: i32,
    pub specials: Specials,
}

macro_rules! formats {
    ($($variant:ident $name:literal $exponent:literal $fraction:literal $bias:literal $specials:ident,)*) => {
        /// The encoding of a float type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum FloatFormat {
            $(
                #[doc = concat!("`", $name, "`: ", $exponent, " exponent and ", $fraction, " significand bits.")]
                $variant,
            )*
        }

        impl FloatFormat {
            /// Every format, narrowest first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The format of the type spelled `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub(super) const fn layout(self) -> &'static Layout {
                match self {
                    $(Self::$variant => &Layout {
                        name: $name,
                        exponent_bits: $exponent,
                        fraction_bits: $fraction,
                        bias: $bias,
                        specials: Specials::$specials,
                    },)*
                }
            }
        }
    };
}

formats! {
    F4E2M1FN "f4E2M1FN" 2 1 1 Finite,
    F6E2M3FN "f6E2M3FN" 2 3 1 Finite,
    F6E3M2FN "f6E3M2FN" 3 2 3 Finite,
    F8E5M2 "f8E5M2" 5 2 15 Ieee,
    F8E4M3 "f8E4M3" 4 3 7 Ieee,
    F8E4M3FN "f8E4M3FN" 4 3 7 NanAllOnes,
    F8E5M2FNUZ "f8E5M2FNUZ" 5 2 16 NanNegativeZero,
    F8E4M3FNUZ "f8E4M3FNUZ" 4 3 8 NanNegativeZero,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 4 3 11 NanNegativeZero,
    F8E3M4 "f8E3M4" 3 4 3 Ieee,
    F8E8M0FNU "f8E8M0FNU" 8 0 127 NanAllOnes,
    BF16 "bf16" 8 7 127 Ieee,
    F16 "f16" 5 10 15 Ieee,
    TF32 "tf32" 8 10 127 Ieee,
    F32 "f32" 8 23 127 Ieee,
    F64 "f64" 11 52 1023 Ieee,
    F80 "f80" 15 64 16383 Ieee,
    F128 "f128" 15 112 16383 Ieee,
}

impl FloatFormat {
    /// The spelling of the type.
    pub const fn name(self) -> &'static str {
        self.layout().name
    }

    /// The number of bits in a value.
    pub const fn width(self) -> u32 {
        self.has_sign() as u32 + self.layout().exponent_bits + self.layout().fraction_bits
    }

    /// The number of significant bits, the leading one included.
    pub const fn precision(self) -> u32 {
        self.layout().fraction_bits + !self.stores_leading_bit() as u32
    }

    /// Whether there are infinities.
    pub const fn has_infinity(self) -> bool {
        matches!(self.layout().specials, Specials::Ieee)
    }

    /// Whether there is a NaN.
    pub const fn has_nan(self) -> bool {
        !matches!(self.layout().specials, Specials::Finite)
    }

    /// Whether there are negative values. The one format without them has no zero either.
    pub const fn has_sign(self) -> bool {
        !matches!(self, Self::F8E8M0FNU)
    }

    /// Whether every finite value of `other` is also one of this format.
    pub fn holds(self, other: Self) -> bool {
        let largest = super::Float::largest(other);
        self.precision() >= other.precision()
            && self.least_exponent() <= other.least_exponent()
            && (self.has_sign() || !other.has_sign())
            && largest.convert_exact(self).is_some()
    }

    pub(super) const fn stores_leading_bit(self) -> bool {
        matches!(self, Self::F80)
    }

    /// The sign bit, or zero if there is none.
    pub(super) const fn sign_mask(self) -> u128 {
        (self.has_sign() as u128) << (self.width() - 1)
    }

    /// The power of two that the smallest positive value is.
    pub(super) const fn least_exponent(self) -> i32 {
        self.has_sign() as i32 - self.layout().bias - (self.precision() as i32 - 1)
    }
}

impl fmt::Display for FloatFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
