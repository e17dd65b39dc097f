//! The ops of the class `Wave_EffectOp`.

use ir_core::prelude::*;

use super::{SignalType, Wave};

/// What the ops of the class `Wave_EffectOp` have in common.
#[family(dialect = Wave, format = "$input attr-dict `:` type($input)", traits(Pure))]
pub struct EffectFamily {
    #[operand]
    input: SignalType,
    #[result(same_type = input)]
    output: SignalType,
}

/// The signal backwards.
#[op(family = EffectFamily)]
pub struct Reverse;

/// The signal upside down.
#[op(family = EffectFamily)]
pub struct Invert;
