use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo, format = "`<` $sizes `,` $width `>`")]
struct Grid {
    sizes: Vec<i64>,
    width: u32,
}

fn main() {}
