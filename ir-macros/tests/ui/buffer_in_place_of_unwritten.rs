use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Peek {
    #[operand(read)]
    source: Tensor,
    #[result(in_place_of = source)]
    result: Tensor,
}

fn main() {}
