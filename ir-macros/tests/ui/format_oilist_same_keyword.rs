use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "oilist(`at` $start | `at` $end) attr-dict")]
struct Range {
    #[attr]
    start: Option<i64>,
    #[attr]
    end: Option<i64>,
}

fn main() {}
