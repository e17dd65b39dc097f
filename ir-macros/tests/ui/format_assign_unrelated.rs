use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, format = "assign($xs, $inits) $body attr-dict")]
struct A {
    #[operand]
    inits: Vec<I32>,
    #[region]
    body: Region,
    #[argument]
    xs: Vec<I32>,
}

fn main() {}
