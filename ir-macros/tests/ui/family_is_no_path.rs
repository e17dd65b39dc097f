use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D)]
struct A {
    #[family]
    f: (I32, I32),
}

fn main() {}
