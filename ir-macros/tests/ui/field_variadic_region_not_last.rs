use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Switch {
    #[region]
    cases: Vec<Region>,
    #[region]
    fallback: Region,
}

fn main() {}
