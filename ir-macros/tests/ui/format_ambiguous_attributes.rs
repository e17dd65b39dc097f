use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$start $end attr-dict")]
struct Range {
    #[attr]
    start: Option<i64>,
    #[attr]
    end: i64,
}

fn main() {}
