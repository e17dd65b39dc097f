use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Fill {
    #[operand(overwite)]
    dest: Shaped,
    #[result(in_place_of = dest)]
    result: Option<Tensor>,
}

fn main() {}
