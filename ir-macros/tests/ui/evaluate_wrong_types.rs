use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, evaluate = |input: String| 1)]
struct A {
    #[operand]
    input: I32,
    #[result]
    out: I32,
}

#[op(dialect = D, evaluate = || "one")]
struct B {
    #[result]
    out: I32,
}

fn main() {}
