use ir_core::prelude::*;

#[pass(name = "unroll loops")]
struct Unroll;

impl Pass for Unroll {
    fn run(&self, _: Op, _: &mut Ir, _: &mut PassState) -> Result {
        Ok(())
    }
}

fn main() {}
