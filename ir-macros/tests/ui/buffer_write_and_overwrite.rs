use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Fill {
    #[operand(write, overwrite)]
    dest: Shaped,
}

fn main() {}
