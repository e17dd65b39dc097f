use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, evaluate = |body| ())]
struct A {
    #[region]
    body: Region,
}

fn main() {}
