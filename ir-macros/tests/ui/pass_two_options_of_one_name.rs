use ir_core::prelude::*;

#[pass]
struct Unroll {
    factor: u32,
    #[option(name = "factor")]
    count: u32,
}

impl Pass for Unroll {
    fn run(&self, _: Op, _: &mut Ir, _: &mut PassState) -> Result {
        Ok(())
    }
}

fn main() {}
