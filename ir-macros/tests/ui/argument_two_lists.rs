use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D)]
struct A {
    #[region]
    body: Region,
    #[argument]
    xs: Vec<I32>,
    #[argument]
    ys: Vec<I32>,
    #[argument]
    z: Option<I32>,
}

fn main() {}
