use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Slice {
    #[operand]
    source: Tensor,
    #[result(view_of = source, alloc)]
    result: Tensor,
}

fn main() {}
