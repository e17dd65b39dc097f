use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D)]
struct Add {
    #[operand]
    lhs: I32,
    #[operand]
    rhs: I32,
    #[result]
    sum: I32,
}

#[op(dialect = D)]
struct Two {
    #[result]
    low: I32,
    #[result]
    high: I32,
}

rules! {
    a: Add(x, Two) => x;
}

fn main() {}
