use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Fill {
    #[operand(write)]
    dest: Tensor,
    #[result(in_place_of = dest)]
    first: Tensor,
    #[result(in_place_of = dest)]
    second: Tensor,
}

fn main() {}
