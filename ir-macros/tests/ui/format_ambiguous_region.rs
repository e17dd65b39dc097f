use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "attr-dict $body")]
struct Scope {
    #[region]
    body: Region,
}

fn main() {}
