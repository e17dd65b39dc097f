use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, format = "$x $body attr-dict")]
struct A {
    #[region]
    body: Region,
    #[argument]
    x: I32,
    #[argument]
    y: I32,
}

fn main() {}
