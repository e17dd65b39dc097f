use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo, format = "(`<` $degree^ `>`)?")]
struct Poly {
    degree: u32,
}

fn main() {}
