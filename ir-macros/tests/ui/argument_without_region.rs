use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D)]
struct A {
    #[operand]
    y: I32,
    #[argument]
    x: I32,
    #[argument(of = y)]
    z: I32,
}

fn main() {}
