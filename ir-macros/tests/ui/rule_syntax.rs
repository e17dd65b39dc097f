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
    canonicalise = D;
    Add(x, 0) => x;
    b: add(x, 0) => x;
    c: Add(x, "0") => x;
    d: Add(x, 0).sum => x;
    e: Add(x, 0) => const();
}

fn main() {}
