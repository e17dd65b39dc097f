use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "attr-dict")]
struct Source {
    #[result]
    results: Vec<I32>,
}

fn main() {}
