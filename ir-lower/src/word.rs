//! Arithmetic on sizes, strides and offsets, which folds what is known.

use dialect_llvm as llvm;
use ir_core::prelude::*;

use crate::build::integer;

/// How many uses of a value are searched for an op that is about to be made again.
const MAX_USES_SEARCHED: usize = 8;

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
            (a, b) => shared(rw, [a, b], llvm::Add::build),
        }
    }

    /// The product.
    #[must_use]
    pub fn times(self, rw: &mut Rewriter<'_>, other: impl Into<Self>) -> Self {
        match (self, other.into()) {
            (Self::Known(a), Self::Known(b)) => Self::Known(a.wrapping_mul(b)),
            (Self::Known(0), _) | (_, Self::Known(0)) => Self::Known(0),
            (Self::Known(1), it) | (it, Self::Known(1)) => it,
            (a, b) => shared(rw, [a, b], llvm::Mul::build),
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

/// The result of the commutative op that `build` describes. Accesses in one block mostly share a part of
/// their address, so that op may be there already.
fn shared<B: BuildOp<Handle: OpHandle>>(
    rw: &mut Rewriter<'_>,
    operands: [Word; 2],
    build: fn(Value, Value) -> B,
) -> Word {
    let (a, b) = match operands {
        [Word::Value(a), b] => (a, b),
        [a, b] => (b.value(rw), a),
    };
    let is_same = |op: &Op| {
        let is_plain = op
            .cast::<llvm::Wrapping>(rw)
            .is_some_and(|it| it.overflow_flags(rw) == llvm::OverflowFlags::NONE);
        let is_earlier = matches!(rw.point(), InsertPoint::Before(next) if !next.is_erased(rw) && op.is_before(rw, next));
        is_earlier
            && is_plain
            && op.def(rw) == B::Handle::DEF
            && match (op.operands(rw), b) {
                (&[lhs, rhs], Word::Known(number)) => {
                    lhs == a && rhs.constant_int(rw) == Some(number)
                }
                (pair, Word::Value(b)) => pair == [a, b],
                _ => false,
            }
    };
    let known = a.users(rw).take(MAX_USES_SEARCHED).find(is_same);
    Word::Value(match known {
        Some(op) => op.results(rw)[0],
        None => build(a, b.value(rw)).value(rw),
    })
}
