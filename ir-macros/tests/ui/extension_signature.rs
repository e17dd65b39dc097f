use ir_core::prelude::*;

#[dialect]
struct Demo;

#[extension(requires(Demo))]
fn extend() {}

fn main() {}
