use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo, format = "`<` $rows `>`")]
struct Matrix {
    rows: u32,
    columns: u32,
}

fn main() {}
