use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Repeat {
    #[attr(default = "twice")]
    count: i64,
}

fn main() {}
