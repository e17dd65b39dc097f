use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, evaluate = |inptu: i32| inptu)]
struct A {
    #[operand]
    input: I32,
    #[result]
    out: I32,
}

fn main() {}
