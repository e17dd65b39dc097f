use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo)]
struct Record {
    names: Vec<String>,
}

fn main() {}
