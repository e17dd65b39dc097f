//! Ops.

use ir_core::prelude::*;

use super::{Shape, SignalType, Wave};

// TODO(Wave.td:29): Write what was C++: its verifier (`verify = ..`).
/// A periodic signal.
#[op(dialect = Wave, format = "$shape $hertz attr-dict `:` type($signal)", traits(Pure))]
pub struct Tone {
    #[attr]
    shape: Shape,
    #[attr]
    hertz: Positive<i32>,
    #[result]
    signal: SignalType,
}

// TODO(Wave.td:46): It keeps the generic form, since its syntax is C++.
/// Sends a signal to the speakers.
#[op(dialect = Wave, generic_syntax)]
pub struct Play {
    #[operand]
    signal: SignalType,
    #[attr(name = "repeatCount", default = 1)]
    repeat_count: i32,
}
