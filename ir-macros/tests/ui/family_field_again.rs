use ir_core::prelude::*;

#[dialect]
struct D;

#[family(dialect = D)]
struct F {
    #[operand]
    input: I32,
}

#[op(family = F)]
struct A {
    #[operand]
    input: I64,
}

fn main() {}
