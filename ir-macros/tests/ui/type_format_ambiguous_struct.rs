use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo, format = "`<` struct($rows, $columns) `,` $element `>`")]
struct Matrix {
    rows: u32,
    columns: Option<u32>,
    element: Type,
}

fn main() {}
