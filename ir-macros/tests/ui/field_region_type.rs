use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Scope {
    #[region]
    body: Block,
}

fn main() {}
