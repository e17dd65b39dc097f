use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$result attr-dict")]
struct Source {
    #[result]
    result: I32,
}

fn main() {}
