use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Load {
    #[result(read)]
    result: I32,
}

fn main() {}
