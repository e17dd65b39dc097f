use ir_core::prelude::*;

#[dialect(name = "3d")]
struct Demo;

fn main() {}
