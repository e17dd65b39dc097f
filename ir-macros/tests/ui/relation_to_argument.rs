use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D)]
struct A {
    #[operand(same_type = x)]
    start: AnyType,
    #[region]
    body: Region,
    #[argument]
    x: AnyType,
}

fn main() {}
