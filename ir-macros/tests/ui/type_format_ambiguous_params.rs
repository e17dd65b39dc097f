use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo, format = "`<` params `>`")]
struct Range {
    start: Option<i64>,
    end: i64,
}

fn main() {}
