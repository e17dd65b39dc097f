use ir_core::prelude::*;

#[dialect]
struct D;

#[family(dialect = D)]
struct F<T> {
    #[operand]
    input: T,
}

#[op(dialect = D, family = F)]
struct A;

fn main() {}
