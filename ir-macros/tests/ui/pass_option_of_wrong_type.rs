use ir_core::prelude::*;

#[pass]
struct Unroll {
    factors: (u32, u32),
}

impl Pass for Unroll {
    fn run(&self, _: Op, _: &mut Ir, _: &mut PassState) -> Result {
        Ok(())
    }
}

fn main() {}
