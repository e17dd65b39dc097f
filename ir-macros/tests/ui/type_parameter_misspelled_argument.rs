use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo)]
struct Poly {
    #[param(defualt = 1)]
    degree: u32,
}

fn main() {}
