//! Forgets where ops came from.

use ir_macros::pass;

use crate::data::diagnostic::Result;
use crate::data::location::Location;
use crate::ir::storage::{Ir, Op, Value};
use crate::pass::{Pass, PassState};

/// Makes the location of each op and block argument unknown.
#[pass(name = "strip-debuginfo")]
pub struct StripDebugInfo;

impl Pass for StripDebugInfo {
    fn run(&self, root: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let mut arguments = Vec::new();
        for op in root.post_order(ir) {
            let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
            arguments.extend(blocks.flat_map(|block| block.arguments(ir)));
            if op != root {
                op.set_location(ir, Location::UNKNOWN);
            }
        }
        arguments.into_iter().for_each(|it: Value| it.set_location(ir, Location::UNKNOWN));
        // In a nested pipeline, the op itself belongs to the IR around it.
        ir.defer(move |ir| root.set_location(ir, Location::UNKNOWN));
        Ok(())
    }
}
