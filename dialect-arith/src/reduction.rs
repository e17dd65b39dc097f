//! What a reduction of some [kind](AtomicRmwKind) starts from, and the op for each of its steps.

use ir_core::prelude::*;

use crate::{AddF, MaxNumF, MaximumF, MinNumF, MinimumF, MulF};
use crate::{AddI, AndI, AtomicRmwKind, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, XOrI};

impl AtomicRmwKind {
    /// The number of type `ty` that a reduction starts from, if there is one.
    pub fn identity(self, ty: Type) -> Option<Attr> {
        let int = |make: fn(u32) -> Int| make(ty.int_width()?).to_attr(ty);
        let format = ty.cast::<FloatType>().map(FloatType::format);
        let greatest = format.map(|it| Float::infinity(it).unwrap_or_else(|| Float::largest(it)));
        match self {
            Self::Assign => None,
            Self::Addi | Self::Ori | Self::Xori | Self::Maxu => int(Int::zero),
            Self::Muli => int(Int::one),
            Self::Andi | Self::Minu => int(Int::all_ones),
            Self::Maxs => int(Int::signed_min),
            Self::Mins => int(Int::signed_max),
            Self::Addf => Float::zero(format?).to_attr(ty),
            Self::Mulf => Float::one(format?).to_attr(ty),
            Self::Maximumf => greatest?.with_sign(true).to_attr(ty),
            Self::Minimumf => greatest?.to_attr(ty),
            Self::Maxnumf | Self::Minnumf => Float::nan(format?)?.to_attr(ty),
        }
    }

    /// Creates the op that combines `old` with `new`.
    pub fn create(self, rw: &mut Rewriter<'_>, old: Value, new: Value) -> Value {
        match self {
            Self::Assign => new,
            Self::Addf => AddF::build(old, new).value(rw),
            Self::Mulf => MulF::build(old, new).value(rw),
            Self::Maximumf => MaximumF::build(old, new).value(rw),
            Self::Minimumf => MinimumF::build(old, new).value(rw),
            Self::Maxnumf => MaxNumF::build(old, new).value(rw),
            Self::Minnumf => MinNumF::build(old, new).value(rw),
            Self::Addi => AddI::build(old, new).value(rw),
            Self::Muli => MulI::build(old, new).value(rw),
            Self::Andi => AndI::build(old, new).value(rw),
            Self::Ori => OrI::build(old, new).value(rw),
            Self::Xori => XOrI::build(old, new).value(rw),
            Self::Maxs => MaxSI::build(old, new).value(rw),
            Self::Maxu => MaxUI::build(old, new).value(rw),
            Self::Mins => MinSI::build(old, new).value(rw),
            Self::Minu => MinUI::build(old, new).value(rw),
        }
    }
}
