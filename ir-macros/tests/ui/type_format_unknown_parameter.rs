use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo, format = "`<` $degre `>`")]
struct Poly {
    degree: u32,
}

fn degree() -> u32 {
    Poly::new(2).degree()
}

fn main() {}
