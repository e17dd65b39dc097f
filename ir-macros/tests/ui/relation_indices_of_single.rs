use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D)]
struct A {
    #[operand]
    base: MemRef,
    #[operand(indices_of = base)]
    index: Index,
}

fn main() {}
