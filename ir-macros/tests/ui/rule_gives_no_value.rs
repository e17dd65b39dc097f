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

rules! {
    a: Add(_, _) => 0;
}

fn main() {}
