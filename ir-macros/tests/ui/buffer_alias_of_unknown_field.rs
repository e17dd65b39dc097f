use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Fill {
    #[operand(overwrite)]
    dest: Shaped,
    #[result(in_place_of = dst)]
    result: Option<Tensor>,
}

fn main() {}
