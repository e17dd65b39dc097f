use ir_core::prelude::*;

#[pass(unsupported = "factor=4 full")]
struct Unroll;

impl Pass for Unroll {
    fn run(&self, _: Op, _: &mut Ir, _: &mut PassState) -> Result {
        Ok(())
    }
}

fn main() {}
