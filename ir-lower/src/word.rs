//! Arithmetic on sizes, strides and offsets, which folds what is known.

use dialect_llvm as llvm;
use ir_core::prelude::*;

use crate::build::integer;

/// An `i64` of the llvm dialect, which needs no op while it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// A constant.
    Known(i64),
    /// A value of type `i64`.
    Value(Value),
}

impl From<i64> for Word {
    fn from(number: i64) -> Self {
        Self::Known(number)
    }
}

impl From<Value> for Word {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl Word {
    /// What an `index` or an `i64`, converted or not, or an integer attribute stands for.
    pub fn of(rw: &mut Converter<'_>, index: impl Into<Mixed>) -> Self {
        let index: Mixed = index.into();
        match (index.constant_int(rw), index.as_value()) {
            (Some(number), _) => Self::Known(number),
            (None, value) => {
                let value = rw.converted(value.expect("an attribute is an integer"))[0];
                value.constant_int(rw).map_or(Self::Value(value), Self::Known)
            }
        }
    }

    /// The words of a list of indices.
    pub fn all(
        rw: &mut Converter<'_>,
        indices: impl IntoIterator<Item = impl Into<Mixed>>,
    ) -> Vec<Self> {
        indices.into_iter().map(|index| Self::of(rw, index)).collect()
    }

    /// The word as a value.
    pub fn value(self, rw: &mut Rewriter<'_>) -> Value {
        match self {
            Self::Known(number) => integer(rw, number, Type::i64()),
            Self::Value(value) => value,
        }
    }

    /// The sum.
    #[must_use]
    pub fn plus(self, rw: &mut Rewriter<'_>, other: impl Into<Self>) -> Self {
        match (self, other.into()) {
            (Self::Known(a), Self::Known(b)) => Self::Known(a.wrapping_add(b)),
            (Self::Known(0), it) | (it, Self::Known(0)) => it,
            (a, b) => llvm::Add::build(a.value(rw), b.value(rw)).value(rw).into(),
        }
    }

    /// The product.
    #[must_use]
    pub fn times(self, rw: &mut Rewriter<'_>, other: impl Into<Self>) -> Self {
        match (self, other.into()) {
            (Self::Known(a), Self::Known(b)) => Self::Known(a.wrapping_mul(b)),
            (Self::Known(0), _) | (_, Self::Known(0)) => Self::Known(0),
            (Self::Known(1), it) | (it, Self::Known(1)) => it,
            (a, b) => llvm::Mul::build(a.value(rw), b.value(rw)).value(rw).into(),
        }
    }

    /// The product of all of `words`.
    pub fn product(rw: &mut Rewriter<'_>, words: &[Self]) -> Self {
        let (mut known, mut unknown) = (Self::Known(1), Self::Known(1));
        for &word in words {
            let part = if matches!(word, Self::Known(_)) { &mut known } else { &mut unknown };
            *part = part.times(rw, word);
        }
        unknown.times(rw, known)
    }
}
