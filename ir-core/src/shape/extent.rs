//! Arithmetic on sizes, strides and offsets that may be dynamic.

use std::{fmt, iter, ops};

use crate::data::types::DYNAMIC;

/// A size, stride or offset, which may be [`DYNAMIC`]. So is a sum or product that is unknown or
/// does not fit; but zero times anything is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent(pub i64);

impl Extent {
    /// The number, unless it is dynamic.
    pub fn known(self) -> Option<i64> {
        (self.0 != DYNAMIC).then_some(self.0)
    }

    /// Whether both could be one number at run time.
    pub fn may_equal(self, other: Self) -> bool {
        self.refines(other) || other.refines(self)
    }

    /// Whether this says all that `other` says.
    pub fn refines(self, other: Self) -> bool {
        self == other || other.0 == DYNAMIC
    }

    fn combine(self, other: Self, operation: fn(i64, i64) -> Option<i64>) -> Self {
        Self(self.known().zip(other.known()).and_then(|(a, b)| operation(a, b)).unwrap_or(DYNAMIC))
    }
}

impl ops::Add for Extent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, i64::checked_add)
    }
}

impl ops::Mul for Extent {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.0 == 0 || other.0 == 0 { Self(0) } else { self.combine(other, i64::checked_mul) }
    }
}

impl iter::Sum for Extent {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self(0), ops::Add::add)
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.known() {
            Some(number) => number.fmt(f),
            None => f.write_str("?"),
        }
    }
}
