use ir_core::prelude::*;

#[dialect]
struct D;

#[ty(dialect = D)]
struct A {
    name: String,
    #[param(recursive)]
    fields: Vec<Type>,
}

fn main() {}
