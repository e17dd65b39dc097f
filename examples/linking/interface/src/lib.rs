//! An interface that knows no dialect.

use ir_core::prelude::*;

/// How long an op takes.
#[interface]
pub trait Latency {
    /// The number of cycles.
    fn cycles(&self, ir: &Ir) -> u32;
}

/// The cycles of all ops in `ir` that have a latency.
pub fn total(ir: &Ir) -> Result<u32> {
    let cycles = |op: Op| Ok(op.try_interface::<dyn Latency>(ir)?.map_or(0, |it| it.cycles(ir)));
    ir.root().walk(ir).map(cycles).sum()
}
