//! A dialect whose hook is a `macro_rules!`: each op states its latency, and the hook turns that
//! into a constant, a model and a trait.

use ir_core::prelude::*;

/// How long an op takes on the signal processor.
#[interface]
pub trait Latency {
    /// The number of clock cycles.
    fn cycles(&self) -> u32;
}

/// The hook of [`Dsp`](struct@crate::dsp::Dsp). Ops of other crates get it too.
#[macro_export]
macro_rules! dsp_hook {
    (op = $op:ident, args = [cycles = $cycles:literal], $($rest:tt)*) => {
        impl $op {
            /// How many clock cycles this op takes.
            pub const CYCLES: u32 = $cycles;
        }

        #[ir_core::model]
        impl $crate::dsp::Latency for $op {
            fn cycles(&self) -> u32 {
                Self::CYCLES
            }
        }

        ir_core::add_traits!($op: ir_core::traits::Pure);
    };
    (op = $op:ident, $($rest:tt)*) => {
        compile_error!(concat!("give `", stringify!($op), "` its latency: `hook(cycles = 1)`"));
    };
}

/// The instructions of a signal processor.
#[dialect(hook = dsp_hook)]
pub struct Dsp;

/// Clamps a sum to 16 bits.
#[op(dialect = Dsp, hook(cycles = 1))]
pub struct Saturate {
    #[operand]
    sum: I32,
    #[result]
    sample: I16,
}

/// Adds the product of two samples to a sum.
#[op(dialect = Dsp, name = "mac", hook(cycles = 3))]
pub struct MultiplyAccumulate {
    #[operand]
    sum: I32,
    #[operand]
    lhs: I16,
    #[operand]
    rhs: I16,
    #[result]
    result: I32,
}
