use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D)]
struct A {
    #[operand]
    size: Mixed,
    #[operand(statics = "s")]
    sizes: Vec<Index>,
}

fn main() {}
