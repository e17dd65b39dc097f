//! An external model: it joins an op and an interface that are both another crate's.

use ir_core::prelude::*;
use latency::Latency;

#[model]
struct WaitLatency(chip::Wait);

#[model]
impl Latency for WaitLatency {
    fn cycles(&self, ir: &Ir) -> u32 {
        self.ticks(ir).saturating_mul(4)
    }
}
