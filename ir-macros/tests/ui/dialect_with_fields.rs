use ir_core::prelude::*;

#[dialect]
struct Demo {
    version: u32,
}

fn main() {}
